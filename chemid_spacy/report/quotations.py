"""The sentences behind the summary page's numbers. Their amount does not grow with the corpus."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from chemid_spacy.report.shell import citation
from chemid_spacy.summary.choices import Grouping
from chemid_spacy.summary.corpus import Corpus, Count

# For the rows that a table shows at first, and as many again for the rows after them.
_MAX_SENTENCES = 6_000


class Quotations:
    """Holds each sentence and each paper once."""

    def __init__(self) -> None:
        self._sentences: dict[tuple[str, int], int] = {}
        self._papers: dict[tuple[tuple[str, str], ...], int] = {}

    def of(self, corpus: Corpus, grouping: Grouping, count: Count, limit: int) -> list[Any]:
        """Each as the number of its sentence, and the starts and ends of the mentions in it."""
        quotes = []
        for quote in corpus.quotes(grouping, count, limit) if limit else ():
            about = (("id", quote.article), *citation(quote.about).items())
            sentence = quote.text, self._papers.setdefault(about, len(self._papers))
            quotes.append([self._sentences.setdefault(sentence, len(self._sentences)), quote.marks])
        return quotes

    def rows(self) -> dict[str, Any]:
        return {"sentences": list(self._sentences), "papers": list(map(dict, self._papers))}


def shares_of(rows: Iterator[list[int]], top: int) -> list[int]:
    """For each row that gets sentences, the most for each of its numbers. `rows` has their uses."""
    first, rest, room = list(islice(rows, top)), [], _MAX_SENTENCES
    while (sizes := next(rows, None)) and (room := room - len(sizes)) >= 0:
        rest.append(sizes)
    return [*[_fair_share(first)] * len(first), *[_fair_share(rest)] * len(rest)]


def _fair_share(rows: list[list[int]]) -> int:
    """Small numbers leave what they do not need to the others."""
    sizes, left = sorted(size for row in rows for size in row), _MAX_SENTENCES
    for done, size in enumerate(sizes):
        if size > (share := left // (len(sizes) - done)):
            return max(share, 1)
        left -= size
    return _MAX_SENTENCES
