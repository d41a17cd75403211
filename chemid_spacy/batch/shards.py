"""A folder of shards that a stopped job goes on filling.

A shard counts only once the progress file does. That file is replaced last and in one step, so
whatever else a crash leaves is removed, and made again.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from chemid_spacy.article.model import Article
from chemid_spacy.batch.job import Result
from chemid_spacy.batch.ledger import (
    Entry,
    Stretch,
    append_lines,
    is_whole,
    read_ledger,
    write_ledger,
)
from chemid_spacy.batch.progress import Progress, load_progress
from chemid_spacy.batch.writing import write_extracts
from chemid_spacy.formats.destinations import PARTIAL_FILES, Rows
from chemid_spacy.formats.folders import BOOKKEEPING, logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras

_PROGRESS, _LOCK = BOOKKEEPING + "json", BOOKKEEPING + "lock"
_SKIPPED, _LEDGER = BOOKKEEPING + "skipped.txt", BOOKKEEPING + "shards.txt"
_ELSEWHERE = "write to a new folder"
_OLD_MODEL = (
    "To finish it, give --model the pipeline that began it. For a shipped one, that is the folder "
    "en_chemid in a checkout or an install of that release, as in --model old/en_chemid"
)


class Shards:
    """`damaged` are the finished shards that no longer hold what was written."""

    def __init__(self, folder: Path, settings: dict[str, Any], extras: Extras) -> None:
        self.folder, self.skipped_path, self.extras = folder, folder / _SKIPPED, extras
        self.progress = Progress(settings)
        self.damaged: list[Entry] = []
        stored = load_progress(path) if (path := folder / _PROGRESS).exists() else self.progress
        entries = read_ledger(folder / _LEDGER, stored.shards)
        # A job that has written nothing binds no one to its settings.
        if stored.shards:
            self._check(stored, settings)
            self.damaged = list(self._find_damaged(stored, entries))
            self.progress = replace(stored, settings=settings)
        self._drop_unfinished(stored)
        write_ledger(folder / _LEDGER, entries.values())

    def fill(self, results: Iterable[Result]) -> None:
        """`results` are those of the damaged shards, then of the records after the last shard."""
        progress, settings = self.progress, self.progress.settings
        errors: list[str] = []

        def articles() -> Iterator[Article]:
            for result in results:
                progress.position = result.position
                if result.error:
                    errors.append(result.error)
                if result.article:
                    progress.articles += 1
                    yield result.article.extract

        self._commit(errors)
        results, after = self._mend(iter(results)), progress.position
        for first in (remaining := articles()):
            shard = chain([first], islice(remaining, settings["shard-size"] - 1))
            path = self._write(progress.shards, shard)
            self._enter(Entry.of(path, progress.shards, Stretch(after, progress.position)))
            after = progress.position
            progress.shards += 1
            self._commit(errors)
        progress.complete = True
        self._commit(errors)

    def path(self, number: int) -> Path:
        return _shard_path(self.folder, self.progress, number)

    def _mend(self, results: Iterator[Result]) -> Iterator[Result]:
        """Make the damaged shards again, and return the results that follow theirs."""
        ends = [entry.stretch.until for entry in self.damaged]
        for index, group in groupby(results, lambda result: bisect_left(ends, result.position)):
            if index == len(ends):
                return group
            entry = self.damaged[index]
            path = self._write(entry.number, (r.article.extract for r in group if r.article))
            if (mended := Entry.of(path, entry.number, entry.stretch)) != entry:
                self._enter(mended)
        return iter(())

    def _write(self, number: int, articles: Iterable[Article]) -> Path:
        path, format = self.path(number), self.progress.settings["to"]
        write_extracts(articles, path, format, Rows.MENTION, self.extras)
        return path

    def _enter(self, entry: Entry) -> None:
        append_lines(self.folder / _LEDGER, [entry.line])

    def _commit(self, errors: list[str]) -> None:
        if errors:
            lines = (" ".join(e.splitlines()).encode(errors="replace") + b"\n" for e in errors)
            append_lines(self.skipped_path, lines)
            self.progress.skipped += len(errors)
            errors.clear()
        _sync(self.folder)
        self.progress.save(self.folder / _PROGRESS)

    def _drop_unfinished(self, stored: Progress) -> None:
        unfinished = _shard_path(self.folder, stored, stored.shards)
        for path in (unfinished, *self.folder.glob(PARTIAL_FILES)):
            path.unlink(missing_ok=True)
        with suppress(FileNotFoundError), self.skipped_path.open("r+b") as file:
            file.truncate(sum(map(len, islice(file, self.progress.skipped))))

    def _check(self, stored: Progress, settings: dict[str, Any]) -> None:
        changed = [name for name, value in settings.items() if stored.settings.get(name) != value]
        if changed:
            inputs = "the input files (their names, order, sizes or times)"
            named = " and ".join(inputs if name == "inputs" else f"--{name}" for name in changed)
            advice = f". {_OLD_MODEL}" if "model" in changed else ""
            raise InputError(
                f"{named} changed since {self.folder} was begun; "
                f"go back to those, or {_ELSEWHERE}{advice}"
            )

    def _find_damaged(self, stored: Progress, entries: dict[int, Entry]) -> Iterator[Entry]:
        for number in range(stored.shards):
            path, entry = _shard_path(self.folder, stored, number), entries.get(number)
            if not path.exists():
                again = "put an empty file there to have it made again, " if entry else ""
                raise InputError(f"{path} is missing; put it back, {again}or {_ELSEWHERE}")
            if not is_whole(path, entry):
                if not entry:
                    raise InputError(
                        f"{path} is cut short, and the folder does not say what it held; "
                        f"put it back, or {_ELSEWHERE}"
                    )
                yield entry


def finished_shards(folder: Path, on_error: Callable[[InputError], None]) -> list[Path] | None:
    """The whole shards of a folder, or None if `chemid tag` did not make it."""
    if not (folder / _PROGRESS).exists():
        return None
    progress, whole = load_progress(folder / _PROGRESS), []
    if not progress.complete:
        logger.warning("%s is not complete, so only its finished shards count", folder)
    entries = read_ledger(folder / _LEDGER, progress.shards)
    for number in range(progress.shards):
        if not (path := _shard_path(folder, progress, number)).exists():
            on_error(InputError(f"{path} is missing"))
        elif is_whole(path, entries.get(number)):
            whole.append(path)
        else:
            on_error(InputError(f"{path} is damaged; run the chemid tag that made it again"))
    return whole


def _shard_path(folder: Path, progress: Progress, number: int) -> Path:
    return folder / f"part-{number:06}.{progress.settings.get('to')}"


@contextmanager
def open_shards(folder: Path, settings: dict[str, Any], extras: Extras) -> Iterator[Shards]:
    """The system frees the lock when its process ends, so a killed run leaves none behind."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and shards need a folder")
    folder.mkdir(exist_ok=True)
    names = {name for name in os.listdir(folder) if not name.startswith(".")}
    if _PROGRESS not in names and names - {_LOCK, "lost+found"}:
        raise InputError(f"{folder} holds other files and no {_PROGRESS}; {_ELSEWHERE}")
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another chemid is writing to {folder}") from None
    with lock:
        yield Shards(folder, settings, extras)


def _sync(folder: Path) -> None:
    """Make a shard's name outlast a power cut. Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
