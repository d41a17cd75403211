"""Go on with a folder of shards that was begun when fewer kinds of file were read."""

from collections.abc import Callable
from pathlib import Path

from chemid_spacy.batch.job import Job
from chemid_spacy.batch.progress import load_progress, settings_of
from chemid_spacy.formats.folders import BOOKKEEPING, logger, walk
from chemid_spacy.formats.inputs import Source, find_sources
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import extension

_RELEASED_EXTENSIONS = (
    ".text .txt .md .bioc .jsonl .ndjson .json .biocjson .csv .tsv .pubtator .xml .nxml .biocxml "
    ".pdf .tar .tgz"
).split()


def sources_as_begun(
    job: Job, inputs: list[Path], sources: list[Source], folder: Path
) -> list[Source]:
    """The files that version 0.2.0 found in `inputs`, if the folder's positions count those."""
    if not (path := folder / f"{BOOKKEEPING}json").is_file():
        return sources
    progress = load_progress(path)

    def fits(listed: list[Source]) -> bool:
        return bool(settings_of(job, listed, "", 0)["inputs"] == progress.settings.get("inputs"))

    if not progress.shards or fits(sources):
        return sources
    if not fits(released := find_sources(inputs, lambda _: None, _released_files)):
        return sources
    logger.warning("%s: going on with the %d files that it was begun with", folder, len(released))
    return released


def _released_files(folder: Path, on_error: Callable[[InputError], None]) -> list[Path]:
    return sorted(
        file for file in walk(folder, on_error) if extension(file) in _RELEASED_EXTENSIONS
    )
