"""The sentences behind a count."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from chemid_spacy.summary.papers import Papers
from chemid_spacy.summary.sentences import sentence_at
from chemid_spacy.summary.tally import FIRST_PLACES, PLACE, Member, Place

# The length of a sentence that makes a good example.
_READABLE = range(40, 300)


class Quote(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    article: str
    about: dict[str, Any]


def example_of(members: Sequence[Member], papers: Papers) -> tuple[str, str]:
    """One of the first sentences, and its article's id."""
    places = b"".join([member.first for member in members[:FIRST_PLACES]])
    tried = []
    for _, stored, start, end, _, _ in sorted(PLACE.iter_unpack(places))[:FIRST_PLACES]:
        source = papers.source(stored)
        sentence = source.text[slice(*sentence_at(source.text, start, end))]
        tried.append((" ".join(sentence.split()), source.id))
        if len(sentence) in _READABLE:
            return tried[-1]
    return tried[0]


def quotes_at(places: Iterable[Place], papers: Papers, limit: int) -> list[Quote]:
    """Up to `limit` sentences, from as many articles as can be."""
    waiting = deque(deque(each) for _, each in islice(groupby(places, itemgetter(0)), limit))
    quotes: dict[Place, Quote] = {}
    while waiting and len(quotes) < limit:
        first = (left := waiting.popleft())[0]
        quotes[first] = _next_quote(left, papers)
        if left:
            waiting.append(left)
    return [quotes[place] for place in sorted(quotes)]


def _next_quote(places: deque[Place], papers: Papers) -> Quote:
    """Takes the places of its sentence out of the queue."""
    _, stored, *offsets = places.popleft()
    source = papers.source(stored)
    start, end = sentence_at(source.text, *offsets[:2])
    while places and places[0][1] == stored and max(places[0][2:]) <= end:
        offsets += places.popleft()[2:]
    spans = {*zip(offsets[::2], offsets[1::2], strict=True)}
    marks = sorted((a - start, b - start) for a, b in spans if b)
    return Quote(source.text[start:end], marks, source.id, source.meta)
