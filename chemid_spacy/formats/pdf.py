"""The text layer of a PDF."""

import re
from dataclasses import replace
from typing import Any, BinaryIO

from chemid_spacy.formats.article import article_from
from chemid_spacy.formats.pdf_layout import passages_of_pages
from chemid_spacy.formats.records import InputError, Records, check_length, checked

# PDFium's stand-ins for a hyphen at the end of a line, and characters that print nothing.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")
_UNPRINTED = re.compile("[\x00-\x08\x0b-\x1f\uffff]")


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

    codes = (FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    text = re.sub(r"(?<=.)\r\n(?=.)", lambda match: _separator(page, *match.span()), text)
    # Characters past U+FFFF may come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _UNPRINTED.sub("", _LINE_END_HYPHEN.sub("-\n", text))


def _separator(page: Any, start: int, end: int) -> str:
    """PDFium also ends a line at a subscript, as in H₂O, so look at where the characters are."""
    _, bottom, right, top = page.get_charbox(start - 1, loose=True)
    next_left, next_bottom, _, next_top = page.get_charbox(end, loose=True)
    height = max(top - bottom, next_top - next_bottom)
    if min(top, next_top) > max(bottom, next_bottom) and -height < next_left - right < height:
        return "" if next_left - right < 0.15 * height else " "
    return "\n\n" if bottom - next_top > 1.5 * height else "\n"
