"""A folder of shards that a stopped job goes on filling.

A shard counts only once the progress file does. That file is replaced last and in one step, so
whatever else a crash leaves is removed, and made again.
"""

import os
import shutil
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from chemid_spacy.batch.drafts import Draft, Drafter
from chemid_spacy.batch.job import Job, Result, Stretch, end_of
from chemid_spacy.batch.ledger import Entry, append_lines, is_whole, read_ledger, write_ledger
from chemid_spacy.batch.mending import files_to_retry, shards_of
from chemid_spacy.batch.parquet_shards import widen_shards
from chemid_spacy.batch.progress import Inputs, Progress, Unread, load_progress
from chemid_spacy.formats.destinations import PARTIAL_FILES, OutputFormat, open_output
from chemid_spacy.formats.folders import BOOKKEEPING, logger
from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras
from chemid_spacy.summary.reading import read_results

_PROGRESS, _LOCK = BOOKKEEPING + "json", BOOKKEEPING + "lock"
_SKIPPED, _LEDGER = BOOKKEEPING + "skipped.txt", BOOKKEEPING + "shards.txt"
_DRAFTS = ".drafts-"
_ELSEWHERE = "write to a new folder"
_NOT_OPTIONS = {
    "inputs": "the input files (their names, order, sizes or times)",
    "structures": "the use of the structures extra",
}
_OLD_MODEL = (
    "To finish it, give --model the pipeline that began it. For a shipped one, that is the folder "
    "en_chemid in a checkout or an install of that release, as in --model old/en_chemid"
)


class Shards:
    """`damaged` are the finished shards that no longer hold what was written, and `retried` the
    input files that could not be read to their end before. `outdated` are the shards of both.
    """

    def __init__(
        self, folder: Path, job: Job, inputs: Inputs, settings: dict[str, Any], extras: Extras
    ) -> None:
        self.folder, self.skipped_path, self.inputs = folder, folder / _SKIPPED, inputs
        drafts = folder / f"{_DRAFTS}{uuid4().hex}"
        self.drafter = Drafter(drafts, job.output_format, settings["shard-size"], extras)
        self.progress = Progress(settings)
        self.damaged: list[Entry] = []
        self.retried: dict[int, Unread | None] = {}
        stored = load_progress(path) if (path := folder / _PROGRESS).exists() else self.progress
        self._entries = read_ledger(folder / _LEDGER, stored.shards)
        # A job that has written nothing binds no one to its settings.
        if stored.shards:
            settings = settings | {"inputs": inputs.digest(stored.unread)}
            self._check(stored, settings)
            self.damaged = list(self._find_damaged(stored))
            self.progress = replace(stored, settings=settings)
            self.retried = files_to_retry(job, inputs, stored)
        self.outdated = self._find_outdated()
        self._drop_unfinished(stored)
        write_ledger(folder / _LEDGER, self._entries.values())
        drafts.mkdir()

    def mend(self, results: Iterable[Result]) -> None:
        """Make the outdated shards again from the results of their stretches."""
        ends = [entry.stretch.until for entry in self.outdated]
        groups = groupby(results, lambda result: bisect_left(ends, result.position))
        upcoming, errors = next(groups, None), list[Result]()
        for index, entry in enumerate(self.outdated):
            group = upcoming[1] if upcoming and upcoming[0] == index else None
            draft = self.drafter.write(group or ())
            self._check_mended(entry, draft)
            self._enter(draft, entry.number, entry.stretch)
            errors += (each for each in draft.errors if each.position.source in self.retried)
            upcoming = next(groups, None) if group else upcoming
        if self.retried:
            self._settle_retried(errors)

    def fill(self, drafts: Iterable[Draft], errors: Iterable[str] = ()) -> None:
        """`drafts` follow the last shard. `errors` are those met in searching the inputs."""
        progress = self.progress
        self._commit([])
        after, unlisted = progress.position, [] if progress.shards else [*errors]
        for draft in drafts:
            progress.position = draft.until or progress.position
            unlisted += (str(each.error) for each in draft.errors)
            for stop in draft.stops:
                source = stop.position.source
                progress.unread[source] = self.inputs.unread(source, stop.error or stop.warnings[0])
            if draft.records:
                self._enter(draft, progress.shards, Stretch(after, progress.position))
                after = progress.position
                progress.shards += 1
                progress.articles += draft.articles
                self._commit(unlisted)
        progress.complete = True
        self._commit(unlisted)

    def even_out(self) -> None:
        if self.drafter.format != OutputFormat.PARQUET:
            return
        paths = [*map(self.path, range(self.progress.shards))]
        for number in widen_shards(paths, self.drafter.extras):
            if entry := self._entries.get(number):
                self._note(Entry.of(paths[number], number, entry.stretch))

    def path(self, number: int) -> Path:
        return _shard_path(self.folder, self.progress, number)

    def _enter(self, draft: Draft, number: int, stretch: Stretch) -> None:
        draft.path.replace(self.path(number))
        self._note(Entry(number, stretch, draft.size, draft.digest))

    def _note(self, entry: Entry) -> None:
        if self._entries.get(entry.number) != entry:
            self._entries[entry.number] = entry
            append_lines(self.folder / _LEDGER, [entry.line])

    def _commit(self, errors: list[str]) -> None:
        if errors:
            append_lines(self.skipped_path, map(_line, errors))
            self.progress.skipped += len(errors)
            errors.clear()
        _sync(self.folder)
        self.progress.save(self.folder / _PROGRESS)

    def _skipped_lines(self) -> list[bytes]:
        return self.skipped_path.read_bytes().splitlines(True) if self.skipped_path.exists() else []

    def _check_mended(self, entry: Entry, draft: Draft) -> None:
        """A file that has become unreadable must not take its articles out of the shard."""
        until, sources = entry.stretch.until, self.inputs.sources
        is_reached = until in (draft.until, end_of(until.source)) or until.source in self.retried
        causes = [] if is_reached else [until.source]
        for stop in draft.stops:
            if stop.error and (source := stop.position.source) not in self.retried:
                cause = _line(self.inputs.unread(source, stop.error).cause)
                causes += [source] * (not any(x.endswith(cause) for x in self._skipped_lines()))
        if causes:
            raise InputError(
                f"{self.path(entry.number)} cannot be made again, since {sources[causes[0]]} "
                "cannot be read as it was before"
            )

    def _settle_retried(self, errors: list[Result]) -> None:
        progress = self.progress
        names = tuple(_line(f"{progress.unread.pop(n).name}: ")[:-1] for n in self.retried)
        lines = [line for line in self._skipped_lines() if not line.startswith(names)]
        lines += (_line(str(each.error)) for each in errors)
        with open_output(self.skipped_path) as file:
            file.writelines(lines)
        if not lines:
            self.skipped_path.unlink()
        progress.unread |= {source: now for source, now in self.retried.items() if now}
        progress.settings["inputs"], progress.skipped = self.inputs.digest({}), len(lines)
        shards = map(self.path, range(progress.shards))
        records = (record for path in shards for record in read_results(path, lambda _: None))
        progress.articles = sum(not is_deletion(record.meta) for record in records)
        self._commit([])

    def _drop_unfinished(self, stored: Progress) -> None:
        unfinished = _shard_path(self.folder, stored, stored.shards)
        for path in (unfinished, *self.folder.glob(PARTIAL_FILES)):
            path.unlink(missing_ok=True)
        _drop_drafts(self.folder)
        with suppress(FileNotFoundError), self.skipped_path.open("r+b") as file:
            file.truncate(sum(map(len, islice(file, self.progress.skipped))))

    def _check(self, stored: Progress, settings: dict[str, Any]) -> None:
        changed = [name for name, value in settings.items() if stored.settings.get(name) != value]
        if changed:
            named = " and ".join(_NOT_OPTIONS.get(name, f"--{name}") for name in changed)
            advice = f". {_OLD_MODEL}" if "model" in changed else ""
            raise InputError(
                f"{named} changed since {self.folder} was begun; "
                f"go back to those, or {_ELSEWHERE}{advice}"
            )

    def _find_damaged(self, stored: Progress) -> Iterator[Entry]:
        for number in range(stored.shards):
            path, entry = _shard_path(self.folder, stored, number), self._entries.get(number)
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

    def _find_outdated(self) -> list[Entry]:
        outdated = {entry.number: entry for entry in self.damaged}
        if self.retried and len(self._entries) < self.progress.shards:
            first = self.inputs.sources[min(self.retried)]
            raise InputError(
                f"{first} reads better now, but {self.folder / _LEDGER} does not say what every "
                f"shard holds; {_ELSEWHERE}"
            )
        if self.retried:
            outdated |= {e.number: e for e in shards_of(self.retried, self._entries, self.progress)}
        return sorted(outdated.values())


def finished_shards(folder: Path, on_error: Callable[[InputError], None]) -> list[Path] | None:
    """The whole shards of a folder, or None if `chemid tag` did not make it."""
    if not (folder / _PROGRESS).exists():
        return None
    progress, whole = load_progress(folder / _PROGRESS), []
    if not progress.complete:
        logger.warning("%s is not complete, so only its finished shards count", folder)
    if progress.skipped:
        lacking = f"{progress.skipped:,} of the files or records that were given to chemid tag"
        on_error(InputError(f"{folder} lacks {lacking}; see {folder / _SKIPPED}"))
    entries = read_ledger(folder / _LEDGER, progress.shards)
    for number in range(progress.shards):
        if not (path := _shard_path(folder, progress, number)).exists():
            on_error(InputError(f"{path} is missing"))
        elif is_whole(path, entries.get(number)):
            whole.append(path)
        else:
            on_error(InputError(f"{path} is damaged; run the chemid tag that made it again"))
    return whole


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold it while using `Shards`. The system frees the lock, so a killed run leaves none."""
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
        try:
            yield
        finally:
            _drop_drafts(folder)


def _shard_path(folder: Path, progress: Progress, number: int) -> Path:
    return folder / f"part-{number:06}.{progress.settings.get('to')}"


def _line(error: str) -> bytes:
    return " ".join(error.splitlines()).encode(errors="replace") + b"\n"


def _drop_drafts(folder: Path) -> None:
    for drafts in folder.glob(f"{_DRAFTS}*"):
        shutil.rmtree(drafts, ignore_errors=True)


def _sync(folder: Path) -> None:
    """Make a shard's name outlast a power cut. Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
