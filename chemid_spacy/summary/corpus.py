"""Count over a corpus. The records and counts live in a temporary file, so memory does not grow."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from copy import copy
from itertools import groupby
from operator import attrgetter, itemgetter
from tempfile import TemporaryFile
from typing import Any

import msgspec

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.formats.results import as_cell
from chemid_spacy.summary.choices import Grouping, Selection
from chemid_spacy.summary.columns import Conditions, Value
from chemid_spacy.summary.counting import count_papers, trimmed
from chemid_spacy.summary.drugs import Drugs
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.finding import Finder
from chemid_spacy.summary.papers import Papers, no_room
from chemid_spacy.summary.quotes import Quote, example_of, quotes_at
from chemid_spacy.summary.records import Record
from chemid_spacy.summary.rows import UNLINKED, Rows, view_of
from chemid_spacy.summary.tally import (
    SPLIT,
    TOTAL,
    Cell,
    Member,
    Tally,
    known_sum,
)

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA temp_store = FILE;
PRAGMA cache_size = -16000;
"""
_FIRST = attrgetter("first")


class Count(msgspec.Struct, gc=False):
    """Of one row, or of its articles with one value of --per.

    `inexact` are the mentions that are not exact, or None where that is not known of all.
    `members` are in the order of their first places.
    """

    key: str
    articles: int
    uses: int
    inexact: int | None
    per: Value | None
    members: list[Member]


class Corpus:
    """`count` the records once, then ask. `switches` are the settings of --drugs to count for."""

    def __init__(
        self,
        db: sqlite3.Connection,
        papers: Papers,
        groupings: Collection[Grouping],
        facts: Facts,
        selection: Selection,
        per: str | None,
        switches: Collection[bool],
    ) -> None:
        self.groupings, self.facts, self.selection = groupings, facts, selection
        self.per, self.papers, self.drugs = per, papers, Drugs(facts.linker)
        self.conditions, self.articles = Conditions(selection.where), 0
        self.rows = Rows(facts, self.drugs, groupings, switches)
        self.finder = Finder(self.rows, groupings, selection)
        self._tally = Tally(db, self.rows.shares_of)
        self._views = self._views_of(selection.drugs)

    @property
    def knows_drugs(self) -> bool:
        return self.drugs.are_known

    @property
    def typed(self) -> bool:
        """Whether there are other types of mention than chemicals."""
        return bool(self.rows.types - {CHEMICAL})

    def only_drugs(self, only: bool = True) -> "Corpus":
        other = copy(self)
        other._views = self._views_of(only)
        return other

    def count(self, records: Iterable[Record], columns: Iterable[str] = ()) -> None:
        """Of the records' metadata it remembers the citation and these columns."""
        asked = (*columns, *filter(None, [self.per]), *self.conditions.wanted)
        self.papers.read(trimmed(records, asked))
        self.articles = count_papers(
            self.papers, self.conditions, self.per, self.finder, self._tally
        )

    def ranked(self, grouping: Grouping, top: int | None = None) -> Iterator[Count]:
        keys = self._tally.ranked(self._views[grouping], top)
        return (self._total(grouping, key) for key in keys)

    def split(self, grouping: Grouping, key: str) -> list[Count]:
        """A row's count for each value of --per in order, and last for the articles with none."""
        cells = self._tally.cells(self._views[grouping], key)
        if len(cells) == 1:
            return [_summed(key, cells[0].per, cells)]
        splits = sorted((cell for cell in cells if cell.scope & SPLIT), key=_by_value)
        return [_summed(key, per, [*each]) for per, each in groupby(splits, attrgetter("per"))]

    def rows_in(self, grouping: Grouping) -> int:
        return self._tally.keys(self._views[grouping])

    def unlinked_chemicals(self) -> int:
        return self._tally.keys(self._views[Grouping.CHEMICAL], UNLINKED)

    def values_of_per(self, limit: int) -> dict[Any, int]:
        """The commonest values, each with its number of articles."""
        return self._tally.commonest_values(limit)

    def has_per(self) -> bool:
        return any(value is not None for value in self.values_of_per(2))

    def named(self, grouping: Grouping, key: str) -> list[tuple[str | None, str]]:
        """The id and the name of a row's chemical, class or compound, or of both in a pair."""
        cells = self._tally.cells(self._views[grouping], key)
        # Of two spellings, the greater has the small letters.
        name = max([member.name for cell in cells for member in cell.members])
        if not name:
            name = next(iter(self.forms(grouping, self._total(grouping, key))[0]), key)
        sides = [(key, name)]
        if grouping == Grouping.PAIR:
            sides = [*zip(key.split("\t", 1), name.split("\t"), strict=True)]
        return [(None if key.startswith(UNLINKED) else key, name) for key, name in sides]

    def forms(self, grouping: Grouping, count: Count) -> tuple[list[str], str]:
        """The spellings behind a count, commonest first, and the type of its mentions."""
        uses: dict[str, int] = {}
        label = CHEMICAL
        for member in count.members:
            for form in member.forms:
                uses[form] = uses.get(form, 0) + member.uses
            if grouping == Grouping.CHEMICAL and member.details != CHEMICAL:
                label = member.details
        return sorted(uses, key=uses.__getitem__, reverse=True), label

    def details(self, grouping: Grouping, count: Count) -> dict[str, Any]:
        """A chemical's note, a class's sources, or what is known of a compound."""
        if grouping == Grouping.CHEMICAL:
            return {"note": None if count.key.startswith(UNLINKED) else self.drugs.note(count.key)}
        all_details = [member.details for member in count.members]
        if grouping == Grouping.CLASS:
            sources = {source for each in all_details for source in each if source}
            return {"source": as_cell(sorted(sources)) or None}
        if grouping == Grouping.PAIR:
            return {}
        # Of the links that one structure has, an exact one says most.
        best = min(all_details, key=lambda each: (each["match"] != "exact", not each["ids"]))
        labels = dict.fromkeys(filter(None, map(itemgetter("labels"), all_details)))
        is_listed = any(map(itemgetter("listed"), all_details))
        return best | {"inchikey": count.key, "labels": as_cell([*labels]), "listed": is_listed}

    def example(self, count: Count) -> tuple[str, str]:
        return example_of(count.members, self.papers)

    def quotes(self, grouping: Grouping, count: Count, limit: int) -> list[Quote]:
        return quotes_at(self._tally.places(count.members), self.papers, limit)

    def _total(self, grouping: Grouping, key: str) -> Count:
        cells = self._tally.cells(self._views[grouping], key)
        return _summed(key, None, [cell for cell in cells if cell.scope & TOTAL])

    def _views_of(self, only_drugs: bool) -> dict[Grouping, str]:
        return {grouping: view_of(grouping, only_drugs) for grouping in Grouping}


def _by_value(cell: Cell) -> tuple[bool, bool, Any]:
    return cell.per is None, isinstance(cell.per, str), cell.per or 0


def _summed(key: str, per: Value | None, cells: list[Cell]) -> Count:
    if len(cells) == 1:
        [cell] = cells
        return Count(key, cell.articles, cell.uses, cell.inexact, per, cell.members)
    members: list[Member] = []
    articles = uses = 0
    inexact: int | None = 0
    for cell in cells:
        members += cell.members
        articles, uses = articles + cell.articles, uses + cell.uses
        inexact = known_sum(inexact, cell.inexact)
    members.sort(key=_FIRST)
    return Count(key, articles, uses, inexact, per, members)


@contextmanager
def open_corpus(
    records: Iterable[Record],
    groupings: Collection[Grouping],
    facts: Facts,
    selection: Selection | None = None,
    per: str | None = None,
    merges: bool = True,
    has_switch: bool = False,
    columns: Iterable[str] = (),
) -> Iterator[Corpus]:
    """`has_switch` counts both with --drugs and without.

    The two files have no names, so they go however the process ends.
    """
    selection = selection or Selection()
    switches = (False, True) if has_switch else (selection.drugs,)
    with closing(sqlite3.connect("")) as db, TemporaryFile() as file:
        try:
            db.executescript(_SCHEMA)
            papers = Papers(db, file, merges)
            corpus = Corpus(db, papers, groupings, facts, selection, per, switches)
            corpus.count(records, columns)
            yield corpus
        except sqlite3.OperationalError as error:
            raise no_room(error) from None


def page_corpus(records: Iterable[Record], facts: Facts) -> AbstractContextManager[Corpus]:
    """What the page shows by default."""
    groupings = [Grouping.CHEMICAL, *[Grouping.CLASS] * facts.knows_actions]
    return open_corpus(records, groupings, facts, per="year", has_switch=True)
