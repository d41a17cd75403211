"""Add up a batch of papers in memory, and store its totals. Totals of batches add up in turn."""

import heapq
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from chemid_spacy.summary.columns import Value

_SCHEMA = """
CREATE TABLE rows (view TEXT, key TEXT, articles INTEGER, uses INTEGER, cells BLOB);
CREATE TABLE places (number INTEGER PRIMARY KEY, later BLOB);
"""
_BATCH_USES, _BATCH_KINDS = 200_000, 20_000
_KINDS_REMEMBERED = 2_000
# A place is a paper, where its record is stored, and the start and end of each mention.
Place = tuple[int, ...]
FIRST_PLACES = 5
_PAPER = itemgetter(0)
# A cell's scope. A paper with several values of --per is in each split, but once in the total.
TOTAL, SPLIT, BOTH = 1, 2, 3


class Share(NamedTuple):
    """What a kind of mention adds to a row.

    `forms` are spellings, or a class's chemicals. `details` are a chemical's type, the sources of
    a class, or the facts of a compound. `is_exact` is None where the results do not say.
    """

    key: str
    name: str
    forms: tuple[str, ...]
    details: Any
    is_exact: bool | None


class Member(msgspec.Struct, array_like=True, gc=False):
    """Like mentions in one batch. The table `places` has the rest of their places under `later`."""

    first: list[Place]
    later: int
    uses: int
    name: str
    forms: tuple[str, ...]
    details: Any


class Cell(msgspec.Struct, array_like=True, gc=False):
    """A row's mentions in one batch, with one value of --per."""

    per: int | str | None
    scope: int
    members: list[Member]
    articles: int = 0
    uses: int = 0
    inexact: int | None = 0


_encode = msgspec.msgpack.Encoder().encode
_cells = msgspec.msgpack.Decoder(list[Cell]).decode
_places = msgspec.msgpack.Decoder(list[Place]).decode


class Tally:
    """`shares_of` gives what a kind of mention adds to the rows of each view."""

    def __init__(
        self, db: sqlite3.Connection, shares_of: Callable[[Any], list[tuple[str, Share]]]
    ) -> None:
        self.db, self._shares_of = db, lru_cache(_KINDS_REMEMBERED)(shares_of)
        self._batch: dict[tuple[Value | None, int], dict[Hashable, list[Place]]] = {}
        self._uses = self._kinds = self._stored = 0
        self.cells = lru_cache(4)(self._cells)
        db.executescript(_SCHEMA)

    def add(self, per: Value | None, scope: int, found: list[tuple[Hashable, Place]]) -> None:
        if (kinds := self._batch.get((per, scope))) is None:
            kinds = self._batch[per, scope] = defaultdict(list)
        before = len(kinds)
        for kind, place in found:
            kinds[kind].append(place)
        self._uses += len(found)
        self._kinds += len(kinds) - before

    def end_paper(self) -> None:
        """No paper is in two batches, or it would count twice."""
        if self._uses >= _BATCH_USES or self._kinds >= _BATCH_KINDS:
            self._store()

    def finish(self) -> None:
        self._store()
        self.db.execute("CREATE INDEX rows_by_key ON rows (view, key, articles, uses)")

    def ranked(self, view: str, top: int | None) -> Iterator[str]:
        order = "SUM(articles) DESC, SUM(uses) DESC, key LIKE '?%', key"
        query = f"SELECT key FROM rows WHERE view = ? GROUP BY key ORDER BY {order} LIMIT ?"
        return (key for (key,) in self.db.execute(query, (view, top or -1)))

    def keys(self, view: str, start: str = "") -> int:
        query = "SELECT COUNT(DISTINCT key) FROM rows WHERE view = ? AND key LIKE ?"
        return self.db.execute(query, (view, f"{start}%")).fetchone()[0]

    def places(self, members: Iterable[Member]) -> Iterator[Place]:
        """In the order of the corpus."""
        return heapq.merge(*map(self._places, members))

    def _places(self, member: Member) -> Iterator[Place]:
        yield from member.first
        if member.later:
            query = "SELECT later FROM places WHERE number = ?"
            yield from _places(self.db.execute(query, [member.later]).fetchone()[0])

    def _cells(self, view: str, key: str) -> list[Cell]:
        rows = self.db.execute("SELECT cells FROM rows WHERE view = ? AND key = ?", (view, key))
        return [cell for (stored,) in rows for cell in _cells(stored)]

    def _store(self) -> None:
        rows: dict[tuple[str, str], list[Cell]] = {}
        for (per, scope), kinds in self._batch.items():
            for row, (cell, papers) in self._gathered(per, scope, kinds).items():
                cell.articles = len(papers)
                rows.setdefault(row, []).append(cell)
        values = ((*row, *_totals(cells), _encode(cells)) for row, cells in rows.items())
        self.db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", values)
        self._batch, self._uses, self._kinds = {}, 0, 0

    def _gathered(
        self, per: Value | None, scope: int, kinds: dict[Hashable, list[Place]]
    ) -> dict[tuple[str, str], tuple[Cell, set[int]]]:
        """Each row's cell, with its papers."""
        cells: dict[tuple[str, str], tuple[Cell, set[int]]] = {}
        for kind, places in kinds.items():
            if not (shares := self._shares_of(kind)):
                continue
            papers, uses, later = {*map(_PAPER, places)}, len(places), 0
            if uses > FIRST_PLACES:
                later = self._stored = self._stored + 1
                row = later, _encode(places[FIRST_PLACES:])
                self.db.execute("INSERT INTO places VALUES (?, ?)", row)
            first = places[:FIRST_PLACES]
            for view, (key, name, forms, details, is_exact) in shares:
                if not (known := cells.get((view, key))):
                    known = cells[view, key] = Cell(per, scope, []), set()
                cell, counted = known
                counted |= papers
                cell.members.append(Member(first, later, uses, name, forms, details))
                cell.uses += uses
                if is_exact is None or cell.inexact is None:
                    cell.inexact = None
                elif not is_exact:
                    cell.inexact += uses
        return cells


def _totals(cells: list[Cell]) -> tuple[int, int]:
    articles = uses = 0
    for cell in cells:
        if cell.scope & TOTAL:
            articles, uses = articles + cell.articles, uses + cell.uses
    return articles, uses
