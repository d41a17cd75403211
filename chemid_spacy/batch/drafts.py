"""Cut results into shards under passing names, in whichever process has the results."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from chemid_spacy.batch.job import Position, Result
from chemid_spacy.batch.pipeline import file_digest
from chemid_spacy.batch.writing import write_extracts
from chemid_spacy.formats.destinations import OutputFormat, Rows
from chemid_spacy.formats.results import Extras


class Draft(NamedTuple):
    """`errors` are the results that were skipped, and `stops` those that end a file too soon."""

    path: Path
    size: int
    digest: str
    until: Position | None
    records: int
    articles: int
    errors: list[Result]
    stops: list[Result]


@dataclass(frozen=True)
class Drafter:
    folder: Path
    format: OutputFormat
    shard_size: int
    extras: Extras

    def cut(self, results: Iterable[Result]) -> Iterator[Draft]:
        """The last may hold no record, if only errors were left."""
        remaining = iter(results)
        for first in remaining:
            yield self.write(_first_articles(chain([first], remaining), self.shard_size))

    def write(self, results: Iterable[Result]) -> Draft:
        errors: list[Result] = []
        lasts: dict[int, Result] = {}
        until, records, articles = None, 0, 0

        def extracts() -> Iterator[Any]:
            nonlocal until, records, articles
            for result in results:
                until = result.position
                lasts.pop(until.source, None)
                if result.error:
                    errors.append(result)
                if result.article:
                    records += 1
                    articles += not result.article.is_deletion
                    yield result.article.extract
                elif result.error or not until.record:
                    lasts[until.source] = result

        path = self.folder / uuid4().hex
        write_extracts(extracts(), path, self.format, Rows.MENTION, self.extras)
        size, digest = path.stat().st_size, file_digest(path)
        return Draft(path, size, digest, until, records, articles, errors, [*lasts.values()])


def _first_articles(results: Iterator[Result], count: int) -> Iterator[Result]:
    for result in results:
        yield result
        if result.article and not (count := count - 1):
            return
