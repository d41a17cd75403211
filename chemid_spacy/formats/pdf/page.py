"""The lines of a PDF's page, from its characters, their fonts and their places."""

import ctypes
import re
import sys
from itertools import groupby
from statistics import median
from string import ascii_letters
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from chemid_spacy.formats.pdf.layout import CELL_BREAK, TITLE_MARK
from chemid_spacy.formats.sections import section_of
from chemid_spacy.formats.symbol_font import PASTED, SHIFTED, SYMBOLS

_LINE_END_HYPHEN = "\ufffe"
_UNPRINTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\uffff]")
_UNNAMED = "\uffff"
# TeX's fonts often leave the prime unnamed, and 3′-deoxy is not 3-deoxy.
_UNNAMED_PRIME = re.compile(rf"(?<=[\dN]){_UNNAMED}(?=\s*(?:-[^\W\d_]|,[\dN]|{_LINE_END_HYPHEN}))")
_JOINT = re.compile(r"(?<=\S)[ \t]*\r\n(?=.)|(?<=\S)[ \t]+(?=\S)|(?<=[^\W_])(?=[^\W_])")
_WORD_END = re.compile(r"(?<=[a-z]{4})\s*[^\W_]")
# PDFium decodes the signs of a well-made font, so `®` is itself. The font has no Latin letters.
_IN_SYMBOL_FONT = SHIFTED | {code: SYMBOLS[code] for code in (*ascii_letters.encode(), 0xA2)}
_SYMBOL_FONT = re.compile(rb"(?:[A-Z]{6}\+)?(?:MT-)?Symbol(?:MT)?(?:[,-].*)?")
_CELL_GAP = 1.5
_TITLE_WORDS = range(3, 60)


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom


def page_text(page: PdfTextPage, is_first: bool) -> str:
    """The text in the form that `passages_of_pages` takes."""
    indexes = range(page.count_chars())
    text = _UNNAMED_PRIME.sub("′", "".join(_character(page, index) for index in indexes))
    boxes = [_Box(*page.get_charbox(index, loose=True)) for index in indexes]

    def lines(start: int, end: int) -> str:
        return _JOINT.sub(lambda joint: _separator(joint, boxes, start), text[start:end])

    if is_first and (title := _title(text, boxes)):
        parts = lines(0, title.start), TITLE_MARK + lines(title.start, title.stop)
        text = "\n\n".join(part.strip() for part in (*parts, lines(title.stop, len(text))))
    else:
        text = lines(0, len(text))
    # Characters past U+FFFF may come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace(_LINE_END_HYPHEN, "-\n").replace(_UNNAMED, "").replace("\r", "")


def _character(page: PdfTextPage, index: int) -> str:
    code = raw.FPDFText_GetUnicode(page.raw, index)
    # A symbol that its font does not name can have the same code as the hyphen.
    if code == 2 and raw.FPDFText_IsHyphen(page.raw, index):
        return _LINE_END_HYPHEN
    if code in PASTED or (code in _IN_SYMBOL_FONT and _is_symbol_font(page, index)):
        return _IN_SYMBOL_FONT[code]
    character = chr(code) if code <= sys.maxunicode else "\ufffd"
    return _UNNAMED if _UNPRINTED.match(character) else character


def _is_symbol_font(page: PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(64)
    raw.FPDFText_GetFontInfo(page.raw, index, name, len(name), None)
    return bool(_SYMBOL_FONT.fullmatch(name.value))


def _separator(joint: re.Match[str], boxes: list[_Box], shift: int) -> str:
    """PDFium misses narrow spaces and may end a line at a subscript, so measure the gap."""
    found, before, after = joint[0], boxes[shift + joint.start() - 1], boxes[shift + joint.end()]
    height, gap = max(before.height, after.height), after.left - before.right
    is_level = min(before.top, after.top) > max(before.bottom, after.bottom)
    is_beside = is_level and abs(gap) < height
    is_script = min(before.height, after.height) < 0.9 * height
    if is_level and gap > _CELL_GAP * height:
        return CELL_BREAK
    if is_beside and _is_raised(before, after) and _WORD_END.match(joint.string, joint.start()):
        # A citation's number or a footnote's letter.
        return " "
    if not found:
        return " " if is_beside and gap > (0.15 if is_script else 0.075) * height else ""
    if "\n" not in found:
        return " "
    if is_beside:
        return "" if gap < 0.15 * height and is_script and found == "\r\n" else " "
    return "\n\n" if before.bottom - after.top > 1.5 * height else "\n"


def _is_raised(before: _Box, after: _Box) -> bool:
    """The letters of turned text also rise, but their boxes overlap."""
    is_higher = after.bottom - before.bottom > 0.2 * before.height
    is_next = after.left - before.right > -0.1 * before.height
    return is_higher and is_next and after.height < 0.9 * before.height


def _title(text: str, boxes: list[_Box]) -> range | None:
    """The longest stretch in the largest type: a journal's name may be a little larger."""
    words = list(re.finditer(r"[^\W\d_]{3,}", text))
    sizes = [boxes[word.start()].height for word in words]
    least = 1.2 * median(sizes or [0])
    stretches = []
    for size, group in groupby(zip(words, sizes, strict=True), lambda pair: round(pair[1])):
        run = [word for word, _ in group]
        if size > least and len(run) in _TITLE_WORDS:
            start, end = text.rfind("\n", 0, run[0].start()) + 1, text.find("\n", run[-1].end())
            end = len(text) if end < 0 else end + 1
            if not section_of(text[start:end]):
                stretches.append((size, range(start, end)))
    largest = max((size for size, _ in stretches), default=0)
    return max((span for size, span in stretches if size >= 0.85 * largest), key=len, default=None)
