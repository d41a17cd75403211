"""The sentences of a text's mentions."""

from chemid_spacy.formats.results import MAX_CONTEXT
from chemid_spacy.text.sentences import sentence_starts

# The splitter looks at the word on each side of a gap.
_REACH = MAX_CONTEXT + 60


def bounds_of(text: str) -> list[int]:
    return [0, *sentence_starts(text), len(text)]


def sentence_at(text: str, start: int, end: int) -> tuple[int, int]:
    """What `sentence_around` gives, without splitting the whole text."""
    opening, closing = max(start - MAX_CONTEXT, 0), min(end + MAX_CONTEXT, len(text))
    offset = max(start - _REACH, 0)
    for bound in sentence_starts(text[offset : end + _REACH]):
        if bound + offset >= end:
            return opening, min(closing, bound + offset)
        if bound + offset <= start:
            opening = max(opening, bound + offset)
    return opening, closing
