"""What the server asks of a worker. The answer is the file `REPLY` in the request's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.formats.destinations import OutputFormat, Rows
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.kinds import InputFormat

REPLY = "reply"


class Upload(Source):
    """It lies under a number, and messages give it the name that it was sent with."""

    def __str__(self) -> str:
        return self.name + "".join(self.path.suffixes)


@dataclass(frozen=True)
class Options:
    """Those of `chemid tag` that may differ between requests. Without `to`, the reply is JSON."""

    to: OutputFormat | None = None
    by: Rows = Rows.MENTION
    input_format: InputFormat | None = None
    text_column: str | None = None
    references: bool = False
    encoding: str | None = None
    keep: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    under: tuple[str, ...] = ()
    substructure: tuple[str, ...] = ()
    skip: bool = False


class Tag(NamedTuple):
    texts: list[str]
    uploads: list[Upload]
    options: Options


class Report(NamedTuple):
    """The summary, the review page and the workbook."""

    articles: Tag
    lookup_url: str


class Link(NamedTuple):
    names: list[str]
    options: Options


class Plain(NamedTuple):
    text: str


class LookUp(NamedTuple):
    query: str


Order = Tag | Report | Link | Plain | LookUp


class Progress(NamedTuple):
    done: int = 0
    total: int | None = None


class Answered(NamedTuple):
    reply: Path
    skipped: int
