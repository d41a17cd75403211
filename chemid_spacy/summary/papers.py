"""Gather the records of each paper, however many exports hold it."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import IO, Any, NamedTuple

import msgspec

from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.records import InputError
from chemid_spacy.summary.records import Record
from chemid_spacy.summary.sameness import (
    DOUBTFUL_KEYS,
    KEYS,
    Numbers,
    conflict,
    counted_parts,
    is_confirmed,
    keys_of,
    more_telling,
)

# A paper has the number of its first record. Only PubMed's own records have a `version`.
_SCHEMA = """
CREATE TABLE records (
    number INTEGER PRIMARY KEY, paper INTEGER, stored INTEGER, version INTEGER, revised TEXT,
    pmid TEXT, pmcid TEXT, patent TEXT, doi TEXT, year TEXT,
    doi_title TEXT, title TEXT, opening TEXT
);
CREATE TABLE deletions (
    pmid TEXT, version INTEGER, after INTEGER, dated TEXT, PRIMARY KEY (pmid, version)
);
"""
# A deletion with no record before it was read out of order, and so takes those after it. It has no
# date, but a record that was revised later than all that came before the deletion is a new start.
_DELETE_LATER = """
DELETE FROM records WHERE number IN (
    SELECT number FROM (
        SELECT *, MIN(number) OVER (PARTITION BY pmid, version) AS earliest
        FROM records JOIN deletions USING (pmid, version)
    ) WHERE earliest > after AND (dated = '' OR revised <= dated)
)"""
# PubMed may delete one version and keep another, or bring a deleted record back.
_DELETE_EARLIER = """
DELETE FROM records WHERE number <= (
    SELECT after FROM deletions AS d WHERE d.pmid = records.pmid AND d.version = records.version
)"""
_DELETE_COPIES = """
DELETE FROM records WHERE pmid IN (
    SELECT pmid FROM deletions EXCEPT SELECT pmid FROM records WHERE version
)"""
_SHARING = """
SELECT {key}, number FROM records WHERE {key} IN (
    SELECT {key} FROM records WHERE {key} != '' GROUP BY 1 HAVING MIN(paper) < MAX(paper)
) ORDER BY 1, 2
"""
_MERGED = "SELECT paper FROM records GROUP BY paper HAVING COUNT(*) > 1"
_VERSION = re.compile(r"\d{1,4}")
_MAX_COMPARED = 20
_SIZE_BYTES = 4
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Record).decode


class Source(msgspec.Struct, array_like=True):
    """A stored record without its mentions."""

    id: str
    text: str
    unread: msgspec.Raw
    meta: dict[str, Any]


class _Candidate(NamedTuple):
    paper: int
    numbers: Numbers
    record: Record | None


class Papers:
    """`read` the records, then iterate. `file` holds them, each after its size."""

    def __init__(self, db: sqlite3.Connection, file: IO[bytes], merges: bool = True) -> None:
        self.db, self.file, self.merges = db, file, merges
        self.records = self.merged = self.deleted = self._size = 0
        decode = msgspec.msgpack.Decoder(Source).decode
        self.source = lru_cache(4)(lambda stored: decode(self._fetch(stored)))
        db.executescript(_SCHEMA)

    def read(self, records: Iterable[Record]) -> None:
        self.db.executemany(f"INSERT INTO records VALUES (?{', ?' * 12})", self._rows(records))
        self.db.execute("CREATE INDEX records_by_paper ON records (paper)")
        if not self.merges:
            return
        if self.db.execute("SELECT 1 FROM deletions").fetchone():
            queries = _DELETE_LATER, _DELETE_EARLIER, _DELETE_COPIES
            self.deleted = sum(self.db.execute(query).rowcount for query in queries)
        for key in KEYS:
            for _, sharing in groupby(self._snapshot(_SHARING.format(key=key)), itemgetter(0)):
                self._merge(key, map(itemgetter(1), sharing))
        for (paper,) in self._snapshot(_MERGED):
            self._settle(paper)

    def __iter__(self) -> Iterator[tuple[int, dict[int, Record]]]:
        """Each paper's number, with what counts of its records by where they are stored."""
        query = "SELECT paper, stored FROM records ORDER BY paper, stored"
        for paper, rows in groupby(self.db.execute(query), itemgetter(0)):
            yield paper, {stored: _decode(self._fetch(stored)) for _, stored in rows}

    def _rows(self, records: Iterable[Record]) -> Iterator[tuple[Any, ...]]:
        latest = ""
        for record in records:
            meta, keys = record.meta, keys_of(record)
            version, revised = meta.get("pubmed_version"), meta.get("pubmed_revised")
            # MEDLINE's text form has the date alone.
            version = int(str(version)) if _VERSION.fullmatch(str(version)) else 1 if revised else 0
            if is_deletion(meta):
                deletion = keys[0] or None, version or 1, self.records, latest
                self.db.execute("REPLACE INTO deletions VALUES (?, ?, ?, ?)", deletion)
            else:
                latest = max(latest, str(revised or ""))
                number = self.records = self.records + 1
                yield number, number, self._store(record), version, str(revised or ""), *keys

    def _snapshot(self, query: str) -> Iterator[Any]:
        """The rows as they are now, since the caller changes their table."""
        self.db.execute(f"CREATE TABLE snapshot AS {query}")
        yield from self.db.execute("SELECT * FROM snapshot ORDER BY rowid")
        self.db.execute("DROP TABLE snapshot")

    def _merge(self, key: str, sharing: Iterator[int]) -> None:
        """Join each of the records that share a key to the first paper that it fits."""
        met: list[_Candidate] = []
        for number in sharing:
            query = "SELECT paper, stored FROM records WHERE number = ?"
            paper, stored = self.db.execute(query, [number]).fetchone()
            if any(other.paper == paper for other in met):
                continue
            record = _decode(self._fetch(stored)) if key in DOUBTFUL_KEYS else None
            new = _Candidate(paper, self._numbers(paper), record)
            for index, other in enumerate(met):
                if not conflict(key, other.numbers, new.numbers) and (
                    not (other.record and record) or is_confirmed(key, other.record, record)
                ):
                    met[index] = self._join(other, new)
                    break
            else:
                met = [*met[1 - _MAX_COMPARED :], new]

    def _join(self, a: _Candidate, b: _Candidate) -> _Candidate:
        first, last = sorted((a.paper, b.paper))
        self.db.execute("UPDATE records SET paper = ? WHERE paper = ?", (first, last))
        self.merged += 1
        record = a.record and b.record and more_telling(a.record, b.record)
        return _Candidate(first, a.numbers.joined(b.numbers), record)

    def _numbers(self, paper: int) -> Numbers:
        columns = ", ".join(f"MAX({column})" for column in Numbers._fields)
        query = f"SELECT {columns} FROM records WHERE paper = ?"
        return Numbers(*self.db.execute(query, [paper]).fetchone())

    def _settle(self, paper: int) -> None:
        """Keep what counts. Of PubMed's own records, that is the latest alone."""
        query = "SELECT version, revised, number, stored FROM records WHERE paper = ? ORDER BY 3"
        rows = self.db.execute(query, [paper]).fetchall()
        records = {number: _decode(self._fetch(stored)) for *_, number, stored in rows}
        revisions = [row for row in rows if row[0]]
        is_dated = all(row[1] for row in revisions)
        revisions.sort(key=lambda row: row if is_dated else (row[0], row[2]))
        outdated = [records.pop(row[2]).id for row in revisions[:-1]]
        parts = dict(zip(records, counted_parts([*records.values()], outdated), strict=True))
        for *_, number, _ in rows:
            if part := parts.get(number):
                self.file.seek(self._size)
                update = "UPDATE records SET stored = ? WHERE number = ?"
                self.db.execute(update, (self._store(part), number))
            else:
                self.db.execute("DELETE FROM records WHERE number = ?", [number])

    def _store(self, record: Record) -> int:
        data, stored = _encode(record), self._size
        try:
            self._size += self.file.write(len(data).to_bytes(_SIZE_BYTES) + data)
        except OSError as error:
            # Or closing it would fail again, and hide the cause.
            with suppress(OSError):
                self.file.close()
            raise no_room(error.strerror) from None
        return stored

    def _fetch(self, stored: int) -> bytes:
        self.file.seek(stored)
        return self.file.read(int.from_bytes(self.file.read(_SIZE_BYTES)))


def no_room(cause: object) -> InputError:
    advice = "set TMPDIR to a folder with more room"
    return InputError(f"cannot count in a temporary file ({cause}); {advice}")
