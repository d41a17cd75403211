"""The text layer of a PDF."""

import re
import sys
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

from chemid_spacy.formats.article import article_from
from chemid_spacy.formats.pdf_layout import passages_of_pages
from chemid_spacy.formats.records import InputError, Records, check_length, checked

# PDFium's stand-ins for a hyphen at the end of a line, and characters that print nothing.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")
_UNPRINTED = re.compile("[\x00-\x08\x0b-\x1f\uffff]")
_JOINT = re.compile(r"(?<=.)\r\n(?=.)|(?<=[^\W\d_])(?=[^\W\d_])")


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
    from pypdfium2.raw import FPDFText_GetUnicode

    indexes = range(page.count_chars())
    codes = (FPDFText_GetUnicode(page.raw, index) for index in indexes)
    text = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    boxes = [_Box(*page.get_charbox(index, loose=True)) for index in indexes]
    text = _JOINT.sub(lambda at: _separator(boxes[at.start() - 1], boxes[at.end()], at[0]), text)
    # Characters past U+FFFF may come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _UNPRINTED.sub("", _LINE_END_HYPHEN.sub("-\n", text))


def _separator(before: _Box, after: _Box, line_end: str) -> str:
    """PDFium misses narrow spaces and may end a line at a subscript, so measure the gap."""
    heights = before.top - before.bottom, after.top - after.bottom
    height, gap = max(heights), after.left - before.right
    is_beside = min(before.top, after.top) > max(before.bottom, after.bottom) and abs(gap) < height
    if not line_end:
        return " " if is_beside and gap > 0.1 * height else ""
    if is_beside:
        return "" if gap < 0.15 * height and min(heights) < 0.9 * height else " "
    return "\n\n" if before.bottom - after.top > 1.5 * height else "\n"
