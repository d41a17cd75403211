"""The file in which a folder of shards says what it is for and how far it has got.

It is a stored format, described in docs/corpora.md. A change to its meaning, or to how
`Position` numbers the records, needs a new version.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from dataclasses import field as with_default
from pathlib import Path
from typing import Any, NamedTuple

from chemid_spacy.batch.job import START, Job, Position
from chemid_spacy.batch.pipeline import file_digest
from chemid_spacy.formats.destinations import open_output
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError, codec_name, field
from chemid_spacy.formats.results import NO_EXTRAS, Extras

_VERSION = 1

# A file's size and time, or nothing if it is not there.
Marks = tuple[int, ...]


class Unread(NamedTuple):
    """An input file that could not be read to its end, as it was then."""

    name: str
    cause: str
    marks: Marks


class Inputs:
    """The input files as they are when a run begins."""

    def __init__(self, sources: list[Source]) -> None:
        self.sources, self.marks = sources, [*map(marks_of, sources)]

    def digest(self, unread: Mapping[int, Unread]) -> str:
        """Of names, sizes and times, as hashing a corpus takes hours. Unread files may change."""
        digest = hashlib.sha256()
        for index, source in enumerate(self.sources):
            marks = unread[index].marks if index in unread else self.marks[index]
            digest.update(json.dumps([source.name, source.path.name, *marks]).encode())
        return digest.hexdigest()

    def unread(self, index: int, message: str) -> Unread:
        name = str(self.sources[index])
        return Unread(name, message.removeprefix(f"{name}: "), self.marks[index])


def marks_of(source: Source) -> Marks:
    try:
        status = os.stat(source.path)
    except OSError:
        return ()
    return status.st_size, int(status.st_mtime)


@dataclass
class Progress:
    """Counts what the finished shards hold, which is every record up to `position`."""

    settings: dict[str, Any]
    position: Position = START
    shards: int = 0
    articles: int = 0
    skipped: int = 0
    complete: bool = False
    unread: dict[int, Unread] = with_default(default_factory=dict)

    def save(self, path: Path) -> None:
        with open_output(path) as file:
            file.write(json.dumps({"version": _VERSION, **asdict(self)}, indent=1).encode() + b"\n")


def load_progress(path: Path) -> Progress:
    try:
        stored = json.loads(path.read_bytes())
        if (version := field(stored, "version", int)) == _VERSION:
            return Progress(
                field(stored, "settings", dict),
                Position(*map(int, field(stored, "position", list))),
                field(stored, "shards", int),
                field(stored, "articles", int),
                field(stored, "skipped", int),
                stored.get("complete") is True,
                {
                    int(index): Unread(name, cause, tuple(marks))
                    for index, (name, cause, marks) in field(stored, "unread", dict, {}).items()
                },
            )
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    raise InputError(f"{path} has version {version}, which needs a newer en_chemid")


def settings_of(
    job: Job, inputs: Inputs, model: str, shard_size: int, extras: Extras = NO_EXTRAS
) -> dict[str, Any]:
    """All that decides what the shards hold, each under the name of its option.

    An option that older folders lack is None when it is not given, as they read.
    """
    return {
        "inputs": inputs.digest({}),
        "from": job.input_format,
        "text-column": job.text_column,
        "references": job.references,
        "model": model,
        "vocabulary": [file_digest(path) for path in job.pipeline.vocabularies],
        "block-list": [file_digest(path) for path in job.pipeline.block_lists],
        "threshold": job.pipeline.threshold,
        "to": job.output_format,
        "shard-size": shard_size,
        "encoding": None if (codec := codec_name(job.encoding)) == codec_name(None) else codec,
        "corrections": [file_digest(path) for path in job.pipeline.corrections] or None,
        "also": sorted(job.pipeline.also) or None,
        "keep": list(extras.keep) or None,
        "with": list(extras.facts) or None,
        "under": sorted(extras.under) or None,
        "substructure": sorted(extras.substructure) or None,
        "structures": extras.structures or None,
    }
