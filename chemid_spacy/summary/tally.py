"""Add up a batch of papers in memory, and store its totals. Totals of batches add up in turn."""

import heapq
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from struct import Struct
from typing import Any, NamedTuple

import msgspec

from chemid_spacy.summary.columns import Value

_SCHEMA = """
CREATE TABLE rows (view TEXT, key TEXT, batch INTEGER, articles INTEGER, uses INTEGER, cells BLOB);
CREATE TABLE splits (per, articles INTEGER);
CREATE TABLE places (number INTEGER PRIMARY KEY, later BLOB);
"""
_BATCH_USES, _BATCH_KINDS = 600_000, 20_000
_KINDS_REMEMBERED = 2_000
# A place is a paper, where its record is stored, and the start and end of a mention and of its
# partner in a pair, or 0 twice. Packed places take little room, and sort in the corpus's order.
PLACE = Struct(">IQIIII")
Place = tuple[int, ...]
Places = defaultdict[Any, bytearray]
FIRST_PLACES = 5
# Beyond so many like mentions in a cell, later batches add only their number.
_PLACES_KEPT = 500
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

    first: bytes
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


class Tally:
    """`shares_of` gives what a kind of mention adds to the rows of each view."""

    def __init__(
        self, db: sqlite3.Connection, shares_of: Callable[[Any], list[tuple[str, Share]]]
    ) -> None:
        self.db, self._shares_of = db, lru_cache(_KINDS_REMEMBERED)(shares_of)
        self._batch: dict[tuple[Value | None, int], Places] = {}
        self._uses = self._next_check = self._stored = self._batches = 0
        self._articles: dict[Value | None, int] = defaultdict(int)
        self.cells = lru_cache(4)(self._cells)
        db.executescript(_SCHEMA)

    def places_for(self, per: Value | None, scope: int) -> Places:
        """Add a paper's places to these, by kind of mention, and then call `end_paper`."""
        if (kinds := self._batch.get((per, scope))) is None:
            kinds = self._batch[per, scope] = defaultdict(bytearray)
        return kinds

    def end_paper(self, values: Iterable[Value | None], uses: int) -> None:
        """No paper is in two batches, or it would count twice."""
        for value in values:
            self._articles[value] += 1
        self._uses += uses + 1
        if self._uses >= self._next_check:
            self._next_check = self._uses + _BATCH_KINDS // 10
            kinds = sum(len(each) + 1 for each in self._batch.values())
            if self._uses >= _BATCH_USES or kinds >= _BATCH_KINDS:
                self._store()

    def finish(self) -> None:
        self._store()
        self.db.execute("CREATE INDEX rows_by_key ON rows (view, key, batch, articles, uses)")

    def ranked(self, view: str, top: int | None) -> Iterator[str]:
        order = "SUM(articles) DESC, SUM(uses) DESC, key LIKE '?%', key"
        query = f"SELECT key FROM rows WHERE view = ? GROUP BY key ORDER BY {order} LIMIT ?"
        return (key for (key,) in self.db.execute(query, (view, top or -1)))

    def keys(self, view: str, start: str = "") -> int:
        query = "SELECT COUNT(DISTINCT key) FROM rows WHERE view = ? AND key LIKE ?"
        return self.db.execute(query, (view, f"{start}%")).fetchone()[0]

    def commonest_values(self, limit: int) -> dict[Any, int]:
        query = "SELECT per, SUM(articles) FROM splits GROUP BY per ORDER BY 2 DESC, per DESC"
        return dict(self.db.execute(f"{query} LIMIT ?", [limit]))

    def places(self, members: Iterable[Member]) -> Iterator[Place]:
        """In the order of the corpus."""
        return heapq.merge(*map(self._places, members))

    def _places(self, member: Member) -> Iterator[Place]:
        yield from PLACE.iter_unpack(member.first)
        if member.later:
            query = "SELECT later FROM places WHERE number = ?"
            yield from PLACE.iter_unpack(self.db.execute(query, [member.later]).fetchone()[0])

    def _cells(self, view: str, key: str) -> list[Cell]:
        """One for each value of --per and scope."""
        query = "SELECT cells FROM rows WHERE view = ? AND key = ? ORDER BY batch"
        batches = self.db.execute(query, (view, key))
        first, second = _cells(next(batches)[0]), batches.fetchone()
        if not second:
            return first
        cells = {(cell.per, cell.scope): cell for cell in first}
        alike: dict[tuple[Any, ...], tuple[Member, int]] = {}
        for cell in (cell for (stored,) in chain([second], batches) for cell in _cells(stored)):
            total = cells.setdefault((cell.per, cell.scope), Cell(cell.per, cell.scope, []))
            total.articles += cell.articles
            total.uses += cell.uses
            total.inexact = known_sum(total.inexact, cell.inexact)
            for member in cell.members:
                like = cell.per, cell.scope, member.name, member.forms, str(member.details)
                last, uses = alike.get(like, (member, 0))
                if uses < _PLACES_KEPT:
                    total.members.append(member)
                    alike[like] = member, uses + member.uses
                else:
                    last.uses += member.uses
        return [*cells.values()]

    def _store(self) -> None:
        rows: dict[tuple[str, str], list[Cell]] = {}
        for (per, scope), kinds in self._batch.items():
            for row, (cell, papers) in self._gathered(per, scope, kinds).items():
                cell.articles = len(papers)
                rows.setdefault(row, []).append(cell)
        values = (
            (*row, self._batches, *_totals(cells), _encode(cells)) for row, cells in rows.items()
        )
        self.db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)", values)
        self.db.executemany("INSERT INTO splits VALUES (?, ?)", self._articles.items())
        self._articles.clear()
        self._batches += 1
        self._batch, self._uses, self._next_check = {}, 0, 0

    def _gathered(
        self, per: Value | None, scope: int, kinds: Places
    ) -> dict[tuple[str, str], tuple[Cell, set[int]]]:
        """Each row's cell, with its papers."""
        cells: dict[tuple[str, str], tuple[Cell, set[int]]] = {}
        for kind, places in kinds.items():
            if not (shares := self._shares_of(kind)):
                continue
            papers, uses = {*array("I", places)[:: PLACE.size // 4]}, len(places) // PLACE.size
            first, later = bytes(places[: FIRST_PLACES * PLACE.size]), 0
            if uses > FIRST_PLACES:
                later = self._stored = self._stored + 1
                self.db.execute("INSERT INTO places VALUES (?, ?)", (later, places[len(first) :]))
            for view, (key, name, forms, details, is_exact) in shares:
                if not (known := cells.get((view, key))):
                    known = cells[view, key] = Cell(per, scope, []), set()
                cell, counted = known
                counted |= papers
                cell.members.append(Member(first, later, uses, name, forms, details))
                cell.uses += uses
                if not is_exact:
                    cell.inexact = None if is_exact is None else known_sum(cell.inexact, uses)
        return cells


def known_sum(a: int | None, b: int | None) -> int | None:
    return None if a is None or b is None else a + b


def _totals(cells: list[Cell]) -> tuple[int, int]:
    articles = uses = 0
    for cell in cells:
        if cell.scope & TOTAL:
            articles, uses = articles + cell.articles, uses + cell.uses
    return articles, uses
