"""What one run of `chemid tag` reads and makes, and the stream of its records."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from chemid_spacy.article.model import Article
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.formats.destinations import OutputFormat, Rows
from chemid_spacy.formats.inputs import Record, Source, read_records
from chemid_spacy.formats.kinds import InputFormat
from chemid_spacy.formats.records import codec_name

# Large enough to outweigh its sending, and small enough to share out the last of the work.
_BATCH_CHARACTERS = 50_000
_BATCH_RECORDS = 64


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    input_format: InputFormat | None
    text_column: str | None
    references: bool
    output_format: OutputFormat
    by: Rows
    encoding: str | None = None

    def __post_init__(self) -> None:
        # An unknown name is the job's fault, not each file's.
        codec_name(self.encoding)


class Position(NamedTuple):
    """A record's place in the input. Positions rise in the order of reading."""

    source: int
    member: int
    record: int


START = Position(0, 0, -1)
Task = tuple[Position, Record]


class Stretch(NamedTuple):
    """The records after one position, up to and with another."""

    after: Position
    until: Position


def end_of(source: int) -> Position:
    return Position(source, sys.maxsize, 0)


def whole_file(source: int) -> Stretch:
    return Stretch(START._replace(source=source), end_of(source))


@dataclass(frozen=True, slots=True)
class Tagged:
    """`links` has the ids of each mention, and `extract` is what the writer needs.

    `columns` are the keys of its metadata, for --keep. PubMed may revise or delete its records.
    """

    id: str
    links: list[tuple[str, ...]]
    extract: Any
    has_text: bool
    columns: tuple[str, ...]
    may_be_revised: bool
    is_deletion: bool


class Result(NamedTuple):
    position: Position
    warnings: list[str]
    error: str | None = None
    article: Tagged | None = None


def read_tasks(
    job: Job, sources: Sequence[Source] | Mapping[int, Source], stretches: Iterable[Stretch]
) -> Iterator[Task]:
    for after, until in _joined(stretches):
        for index in range(after.source, until.source + 1):
            first_member = after.member if index == after.source else 0
            options = (job.input_format, job.text_column, first_member, job.encoding)
            for record in read_records(sources[index], *options):
                if (position := Position(index, *record.place)) > until:
                    break
                if position > after:
                    yield position, record


def _joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Or a large file would be read from its start for each of its shards."""
    joined: list[Stretch] = []
    for stretch in stretches:
        follows = joined and joined[-1].until == stretch.after
        joined.append(Stretch(joined.pop().after, stretch.until) if follows else stretch)
    return joined


def in_batches(tasks: Iterable[Task], most: int = _BATCH_CHARACTERS) -> Iterator[list[Task]]:
    batch, characters = [], 0
    for position, record in tasks:
        batch.append((position, record))
        characters += len(record.content.text) if isinstance(record.content, Article) else 0
        if characters >= most or len(batch) == _BATCH_RECORDS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
