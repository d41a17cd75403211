"""Keep a citation out of the mention before it, where the file marks its number as raised."""

import re
from collections.abc import Iterable, Iterator

from chemid_spacy.article.model import Mark
from chemid_spacy.pipes.entities import Found

_NUMBERS = re.compile(r"\d{1,3}(?: ?[,‐–−-] ?\d{1,3})*")
# After an element's symbol or a residue, a raised number is a mass or a position: I131, Ser473.
_NAME_END = re.compile(r"(?:[A-Z]{2}|[a-z]{4})[\s.,;]*$")


def without_citations(found: Iterable[Found], text: str, marks: Iterable[Mark]) -> Iterator[Found]:
    cited = [m for m in marks if m.kind == "sup" and _NUMBERS.fullmatch(text, m.start, m.end)]
    starts = {end: mark.start for mark in cited for end in range(mark.start + 1, mark.end + 1)}
    for span in found:
        if _NAME_END.search(text, span.start, start := starts.get(span.end, span.start)):
            span = span._replace(end=span.start + len(text[span.start : start].rstrip(" .,;")))
        yield span
