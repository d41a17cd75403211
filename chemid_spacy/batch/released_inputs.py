"""Go on with a folder of shards that was begun with fewer files, or without structures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from chemid_spacy.batch.progress import Inputs, Progress, load_progress
from chemid_spacy.formats.folders import BOOKKEEPING, files_in, logger, walk
from chemid_spacy.formats.inputs import Source, find_sources
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras
from chemid_spacy.formats.streams import extension

_RELEASED_EXTENSIONS = (
    ".text .txt .md .bioc .jsonl .ndjson .json .biocjson .csv .tsv .pubtator .xml .nxml .biocxml "
    ".pdf .tar .tgz"
).split()


def sources_as_begun(inputs: list[Path], sources: list[Source], folder: Path) -> list[Source]:
    """The files that an earlier release found in `inputs`, if the folder counts those."""
    progress = _progress(folder)

    def fits(listed: list[Source]) -> bool:
        return bool(Inputs(listed).digest(progress.unread) == progress.settings.get("inputs"))

    if not progress.shards or fits(sources):
        return sources
    for listing in (partial(files_in, links=False), _released_files):
        if fits(begun := find_sources(inputs, lambda _: None, listing)):
            left_out = sorted(set(sources) - set(begun))
            logger.warning(
                "%s: going on with the %d files that it was begun with%s",
                folder,
                len(begun),
                f", and without {len(left_out)} such as {left_out[0]}" if left_out else "",
            )
            return begun
    return sources


def extras_as_begun(extras: Extras, folder: Path) -> Extras:
    progress = _progress(folder)
    lacks_structures = progress.shards and not progress.settings.get("structures")
    return replace(extras, structures=False) if lacks_structures else extras


def _progress(folder: Path) -> Progress:
    path = folder / f"{BOOKKEEPING}json"
    return load_progress(path) if path.is_file() else Progress({})


def _released_files(folder: Path, on_error: Callable[[InputError], None]) -> list[Path]:
    files = walk(folder, on_error, links=False)
    return sorted(file for file in files if extension(file) in _RELEASED_EXTENSIONS)
