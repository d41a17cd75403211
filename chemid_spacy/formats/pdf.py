"""The text layer of a PDF."""

import re
import sys
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

from chemid_spacy.formats.article import article_from
from chemid_spacy.formats.pdf_layout import CELL_BREAK, passages_of_pages
from chemid_spacy.formats.records import InputError, Records, check_length, checked

_LINE_END_HYPHEN = "\ufffe"
_UNPRINTED = re.compile("[\x00-\x08\x0b-\x1f\uffff]")
_JOINT = re.compile(r"(?<=\S)[ \t]*\r\n(?=.)|(?<=\S)[ \t]+(?=\S)|(?<=[^\W_])(?=[^\W_])")
# Word sets Greek letters in the Symbol font, which has them at these private code points.
_SYMBOL_FONT = dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0xF061)) | {0xF044: "Δ", 0xF0A2: "′"}
_CELL_GAP = 1.5


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def read_pdf(file: BinaryIO, name: str) -> Records:
    try:
        import pypdfium2
    except ImportError:
        raise InputError("reading a PDF needs the extra: pip install 'en_chemid[pdf]'") from None
    pages, length = [], 0
    try:
        with pypdfium2.PdfDocument(file.read()) as document:
            for page in document:
                text_page = page.get_textpage()
                length += text_page.count_chars()
                check_length(length)
                pages.append(_page_text(text_page))
                page.close()
    except pypdfium2.PdfiumError as error:
        raise InputError(f"not a readable PDF: {error}") from None
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise InputError("a scan with no text layer; run OCR on it first")
    warnings = (f"no text layer on page {', '.join(blank)}",) if blank else ()
    yield checked(replace(article_from(name, passages_of_pages(pages)), warnings=warnings))


def _page_text(page: Any) -> str:
    indexes = range(page.count_chars())
    text = "".join(_character(page, index) for index in indexes)
    boxes = [_Box(*page.get_charbox(index, loose=True)) for index in indexes]
    text = _JOINT.sub(lambda at: _separator(boxes[at.start() - 1], boxes[at.end()], at[0]), text)
    # Characters past U+FFFF may come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _UNPRINTED.sub("", text.replace(_LINE_END_HYPHEN, "-\n")).translate(_SYMBOL_FONT)


def _character(page: Any, index: int) -> str:
    from pypdfium2.raw import FPDFText_GetUnicode, FPDFText_IsHyphen

    code = FPDFText_GetUnicode(page.raw, index)
    # A symbol that its font does not name can have the same code as the hyphen.
    if code == 2 and FPDFText_IsHyphen(page.raw, index):
        return _LINE_END_HYPHEN
    return chr(code) if code <= sys.maxunicode else "\ufffd"


def _separator(before: _Box, after: _Box, found: str) -> str:
    """PDFium misses narrow spaces and may end a line at a subscript, so measure the gap."""
    heights = before.top - before.bottom, after.top - after.bottom
    height, gap = max(heights), after.left - before.right
    is_level = min(before.top, after.top) > max(before.bottom, after.bottom)
    is_beside, is_script = is_level and abs(gap) < height, min(heights) < 0.9 * height
    if is_level and gap > _CELL_GAP * height:
        return CELL_BREAK
    if not found:
        return " " if is_beside and gap > (0.15 if is_script else 0.075) * height else ""
    if "\n" not in found:
        return " "
    if is_beside:
        return "" if gap < 0.15 * height and is_script and found == "\r\n" else " "
    return "\n\n" if before.bottom - after.top > 1.5 * height else "\n"
