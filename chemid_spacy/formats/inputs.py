"""Find the input files and read their articles."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from chemid_spacy.article.model import Article
from chemid_spacy.formats.folders import files_in
from chemid_spacy.formats.kinds import CITATION_FORMATS, Input, InputFormat, detect
from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.packages import article_files, is_package
from chemid_spacy.formats.records import (
    InputError,
    Records,
    WrongEncoding,
    as_text,
    decoded_lines,
    logger,
)
from chemid_spacy.formats.streams import (
    STANDARD_STREAM,
    allow_whole,
    bounded,
    count_pieces,
    extension,
    open_input,
)

# Half an export would give a wrong count, so these are refused whole if their encoding is wrong.
_EXPORTS = (InputFormat.CSV, InputFormat.TSV, *CITATION_FORMATS)
_PIECES = (
    dict.fromkeys((InputFormat.XML, InputFormat.HTML), "xml")
    | dict.fromkeys((InputFormat.JSON, InputFormat.JSONL), "json")
    | dict.fromkeys(CITATION_FORMATS, "lines")
)


class Source(NamedTuple):
    """A file, and the id of an article in it that has none of its own."""

    path: Path
    name: str

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_STREAM else str(self.path)


class Record(NamedTuple):
    """An article, the error of a bad record or file, or a warning about a file.

    `place` is the number of the file in its package, or 0, and that of the record in the file.
    """

    place: tuple[int, int]
    where: str
    content: Article | InputError | str

    @property
    def warnings(self) -> list[str]:
        if not isinstance(article := self.content, Article):
            return [f"{self.where}: {self.content}"] if isinstance(self.content, str) else []
        is_read = article.text.strip() or is_deletion(article.meta)
        warnings = article.warnings if is_read else ("no text",)
        return [f"{self.where}: article {article.id}: {warning}" for warning in warnings]


def find_sources(
    paths: Iterable[Path],
    on_error: Callable[[InputError], None],
    listing: Callable[[Path, Callable[[InputError], None]], list[Path]] = files_in,
) -> list[Source]:
    """Each file once, with the known kinds of file in each folder and below it."""
    sources: dict[str, Source] = {}
    for path in paths:
        if path == STANDARD_STREAM:
            found = [Source(path, "stdin")]
        elif os.path.isdir(path):
            found = [_source(file, path) for file in listing(path, on_error)]
        else:
            found = [_source(path, path.parent)]
        for source in found:
            sources.setdefault(os.path.abspath(source.path), source)
    return list(sources.values())


def read_articles(
    source: Source,
    on_error: Callable[[InputError], None],
    format: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
) -> Iterator[Article]:
    """PubMed's deletions are left out: only `read_records` gives them."""
    for record in read_records(source, format, text_column, encoding=encoding):
        for warning in record.warnings:
            logger.warning("%s", warning)
        if isinstance(record.content, InputError):
            on_error(InputError(f"{record.where}: {record.content}"))
        elif isinstance(record.content, Article) and not is_deletion(record.content.meta):
            yield record.content


def read_records(
    source: Source,
    format: str | None,
    text_column: str | None,
    first_member: int = 0,
    encoding: str | None = None,
) -> Iterator[Record]:
    """The files of a package that come before `first_member` are not parsed."""
    chosen = InputFormat(format) if format else None
    member = 0
    try:
        with open_input(source.path) as stream:
            members = _members(source, Input(stream, source.name, text_column, encoding), chosen)
            for member, (where, records) in enumerate(members):
                count = 0
                if member < first_member:
                    continue
                for count, record in enumerate(records, 1):
                    yield Record((member, count), where, record)
                if not count:
                    yield Record((member, 0), where, "holds no article")
    except InputError as error:
        # Placed after all that an earlier reading may have got through, so it is never passed over.
        yield Record((max(member, first_member) + 1, 0), str(source), error)


def _source(file: Path, folder: Path) -> Source:
    name = re.sub(r"(?i)(\.\w+)?(\.gz)?$", "", file.relative_to(folder).as_posix(), count=1)
    return Source(file, os.fsencode(name).decode(errors="replace"))


def _members(
    source: Source, file: Input, format: InputFormat | None
) -> Iterator[tuple[str, Records]]:
    """The name and the records of a file, or of each file in a package."""
    stream: Any = file.stream
    if is_package(stream.peek()) or extension(source.path) in (".tar", ".tgz"):
        stream.raw.limit = sys.maxsize
        for path, content in article_files(stream):
            member = Input(bounded(content), str(path.with_suffix("")))
            yield f"{source}: {path}", _records(member, None)
        return
    format = format or detect(extension(source.path), file)
    if format in _EXPORTS and source.path != STANDARD_STREAM and source.path.is_file():
        _check_encoding(source.path, file.encoding)
    yield str(source), _records(file, format)


def _records(file: Input, format: InputFormat | None) -> Records:
    """Without a format it is a package's member, all of which are named as XML."""
    stream: Any = file.stream
    counter = stream.raw
    try:
        format = format or detect(".xml", file)
        if format in (InputFormat.JSON, InputFormat.PDF):
            allow_whole(stream)
        if format in _PIECES:
            count_pieces(stream, _PIECES[format])
        for record in format.read(file):
            yield record
            counter.count = 0
    except InputError as error:
        yield error
    except RecursionError:
        yield InputError("nested too deeply")
    except UnicodeError:
        yield InputError(f"not {file.encoding} text; name its encoding with --encoding")


def _check_encoding(path: Path, encoding: str | None) -> None:
    """Any other fault is left for the reader to meet, after the records that come before it."""
    try:
        with open_input(path) as stream:
            for _ in decoded_lines(as_text(stream, encoding)):
                stream.raw.count = 0
    except InputError as error:
        if isinstance(error, WrongEncoding):
            raise
