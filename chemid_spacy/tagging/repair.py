"""Mend tagged spans whose edges no chemical name has."""

import re
from collections.abc import Iterable, Iterator

from chemid_spacy.chemistry.phrases import without_label
from chemid_spacy.chemistry.symbols import AMINO_ACIDS
from chemid_spacy.tagging.bio import TaggedSpan

_OPENING, _CLOSING = "([{", ")]}"
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_LOOSE_START, _LOOSE_END = _SPACES + ",;:/-‐–·.", _SPACES + ",;:/"
# The sign in `SO₄²⁻`, but not the exponent in `g N⁻¹`.
_CHARGE = re.compile(r"[²³⁴]?[⁺⁻](?![⁰¹²³⁴-⁹])")
_CODE_BEFORE = re.compile(r"(?<![^\W_])[A-Za-z\d]{1,12}\Z")
_CODE_AFTER = re.compile(r"[A-Za-z\d]{1,12}(?![^\W_])")
_CODE = re.compile(r"(?=.*\d)(?!.*[a-z]{4})[A-Za-z\d]+")
_RESIDUE = re.compile("|".join(AMINO_ACIDS))
_NEXT_ITEM = re.compile(r"(?<=[a-z])[ \t\r]*\n\s*(?=[A-Z][a-z]{3})")
_REACH = 12


def repaired(text: str, spans: Iterable[TaggedSpan]) -> list[TaggedSpan]:
    """The spans, in order, with balanced brackets and a letter in each."""
    kept: list[TaggedSpan] = []
    for span in spans:
        parts = (part for line in _lines(text, span) for part in _balanced(text, *line))
        for start, end in parts:
            start, end = _trimmed(text, start, end)
            if any(map(str.isalpha, text[start:end])):
                start, end = _code_at(text, start)[0], _code_at(text, end)[1]
                if charge := _CHARGE.match(text, end):
                    end = charge.end()
                if kept and start < kept[-1].end:
                    start, end = min(start, kept[-1].start), max(end, kept.pop().end)
                kept.append(span._replace(start=start, end=end))
    return kept


def _lines(text: str, span: TaggedSpan) -> Iterator[tuple[int, int]]:
    """A capitalised word on a new line begins the next name of a list."""
    start = span.start
    for gap in _NEXT_ITEM.finditer(text, span.start, span.end):
        yield start, gap.start()
        start = gap.end()
    yield start, span.end


def _balanced(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Take in a missing bracket that stands next to the span, or else cut at the lone one."""
    opened, lone = [], []
    for position in range(start, end):
        if text[position] in _OPENING:
            opened.append(position)
        elif text[position] in _CLOSING:
            if opened:
                opened.pop()
            else:
                lone.append(position)
    if lone and lone[0] < end - 1 and start and text[start - 1] in _OPENING:
        start, lone = start - 1, lone[1:]
    if opened and not text[opened[-1] - 1].isspace() and opened[-1] > start:
        closing = re.match(r"[^\s()\[\]{}]{0,6}[)\]}]", text[end : end + _REACH])
        if closing:
            end, opened = end + closing.end(), opened[:-1]
    for cut in [*sorted(lone + opened), end]:
        yield start, cut
        start = cut + 1


def _code_at(text: str, edge: int) -> tuple[int, int]:
    """The code or formula that an edge cuts through, as in `D|609`; or else the edge itself."""
    before = _CODE_BEFORE.search(text, max(edge - _REACH, 0), edge)
    after = _CODE_AFTER.match(text, edge)
    if before and after and _CODE.fullmatch(code := before[0] + after[0]):
        if not _RESIDUE.search(code):
            return before.start(), after.end()
    return edge, edge


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    name = text[start:end]
    return end - len(name.lstrip(_LOOSE_START)), start + len(without_label(name.rstrip(_LOOSE_END)))
