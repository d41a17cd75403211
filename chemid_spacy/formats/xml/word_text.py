"""The text of a Word paragraph: its runs, symbols and equations."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from chemid_spacy.formats.draft import SUB, SUP, emboldened, scripted
from chemid_spacy.formats.symbol_font import SHIFTED, SYMBOLS, is_symbol_font
from chemid_spacy.formats.xml.markup import tidied
from chemid_spacy.formats.xml.word_styles import Look, Styles, attribute

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_ASCII = {code: sign for code, sign in SYMBOLS.items() if code < 0x80}
# Word shows a no-break space as one in every font.
_OTHERS = {code: sign for code, sign in SYMBOLS.items() if code > 0xA0}
_BULLETS = dict.fromkeys(SHIFTED, " ")
_PICTURE_FONT = re.compile("dings|dingbats", re.I)
_AFTER_WORD = re.compile(r"[a-z]{4}$")
_SCRIPTS = {"sub": SUB, "sup": SUP}
# What an equation sets before and after a part.
_AROUND = {"den": ("/", ""), "rad": ("√", ""), "fName": ("", " ")}
_STACKS = ("mr", "eqArr", "oMathPara")


class _Piece(NamedTuple):
    text: str
    sign: str | None = None
    is_bold: bool = False


def paragraph_text(paragraphs: list[etree._Element], styles: Styles) -> str:
    """Word splits a script into runs at will, so neighbours of one kind are joined first."""
    pieces = (p for each in paragraphs for p in _pieces(each, None, each, styles) if p.text)
    parts, before = [], ""
    for is_bold, stretch in groupby(pieces, lambda piece: piece.is_bold):
        inner = []
        for sign, alike in groupby(stretch, lambda piece: piece.sign):
            text = "".join(piece.text for piece in alike)
            # A citation number stays apart from its word.
            is_citation = sign == SUP and text[:1].isdigit() and _AFTER_WORD.search(before)
            inner += [" " if is_citation else "", scripted(text, sign) if sign else text]
            before = "" if sign else (before + text)[-4:]
        parts.append(emboldened("".join(inner)) if is_bold else "".join(inner))
    return tidied("".join(parts))


def _pieces(
    element: etree._Element, sign: str | None, paragraph: etree._Element, styles: Styles
) -> Iterator[_Piece]:
    if element.tag == "r":
        look = styles.look(element, paragraph)
        for child in () if look.is_hidden else element:
            yield _Piece(_characters(child, look), sign or look.sign, look.is_bold)
            yield from _pieces(child, sign, paragraph, styles) if len(child) else ()
        return
    sign = _SCRIPTS.get(element.tag, sign)
    opening, between, closing = _punctuation(element)
    yield _Piece(opening, sign)
    parts = (child for child in element if not child.tag.endswith("Pr"))
    for index, child in enumerate(parts):
        yield _Piece(between if index else "", sign)
        yield from _pieces(child, sign, paragraph, styles)
    yield _Piece(closing, sign)


def _punctuation(element: etree._Element) -> tuple[str, str, str]:
    """What an equation draws before, between and after the parts of this element."""
    tag = element.tag

    def stated(name: str, default: str) -> str:
        return attribute(element.find(f"{tag}Pr/{name}"), default=default)

    if tag == "d":
        return stated("begChr", "("), stated("sepChr", "|"), stated("endChr", ")")
    # Such as a radical's dot.
    if tag == "acc":
        return "", "", stated("chr", "\u0302")
    if tag == "groupChr":
        return f" {stated('chr', '')} ", "", " "
    if tag == "nary":
        return f" {stated('chr', '∫')}", " ", " "
    # Words over or under an arrow, and the cells of a matrix.
    if tag in ("limUpp", "limLow", "m"):
        return " ", " ", " "
    opening, closing = _AROUND.get(tag, ("", ""))
    return opening, " " if tag in _STACKS else "", closing


def _characters(element: etree._Element, look: Look) -> str:
    if element.tag == "sym":
        return _symbol(attribute(element, "font"), attribute(element, "char"))
    if element.tag != "t":
        return _CHARACTERS.get(element.tag, "")
    text = element.text or ""
    text = text.translate(_OTHERS) if is_symbol_font(look.other_font) else text
    text = text.translate(_ASCII) if is_symbol_font(look.ascii_font) else text
    return text.translate(_BULLETS if _PICTURE_FONT.search(look.other_font) else SHIFTED)


def _symbol(font: str, code: str) -> str:
    """A character from the "Insert Symbol" box, which may be of any font."""
    if not re.fullmatch(r"[\da-fA-F]{2,4}", code) or _PICTURE_FONT.search(font):
        return " "
    number = int(code, 16)
    if is_symbol_font(font) and (number < 0x100 or number in SHIFTED):
        return SYMBOLS.get(number & 0xFF, " ")
    return chr(number) if chr(number).isprintable() else " "
