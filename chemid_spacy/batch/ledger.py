"""What each finished shard was made from and its checksum, so that a damaged one can be made again.

The file has a line for each shard and only grows, since a corpus may have very many.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.batch.job import Position, Stretch
from chemid_spacy.batch.pipeline import file_digest
from chemid_spacy.formats.destinations import open_output


class Entry(NamedTuple):
    number: int
    stretch: Stretch
    size: int
    digest: str

    @classmethod
    def of(cls, shard: Path, number: int, stretch: Stretch) -> "Entry":
        return cls(number, stretch, shard.stat().st_size, file_digest(shard))

    @property
    def line(self) -> bytes:
        cells = [self.number, *self.stretch.after, *self.stretch.until, self.size, self.digest]
        return " ".join(map(str, cells)).encode() + b"\n"


def read_ledger(path: Path, shards: int) -> dict[int, Entry]:
    """The entries of the first `shards` shards. A later line replaces an earlier one."""
    entries = {}
    for line in path.read_bytes().split(b"\n")[:-1] if path.exists() else ():
        with suppress(ValueError, TypeError):
            *cells, digest = line.decode().split()
            number, *places, size = map(int, cells)
            stretch = Stretch(Position(*places[:3]), Position(*places[3:]))
            if number < shards:
                entries[number] = Entry(number, stretch, size, digest)
    return entries


def write_ledger(path: Path, entries: Iterable[Entry]) -> None:
    lines = b"".join(entry.line for entry in entries)
    if path.exists() and path.read_bytes() != lines:
        with open_output(path) as file:
            file.write(lines)


def append_lines(path: Path, lines: Iterable[bytes]) -> None:
    with path.open("ab") as file:
        file.writelines(lines)
        file.flush()
        os.fsync(file.fileno())


def is_whole(shard: Path, entry: Entry | None) -> bool:
    """Without an entry, as in a folder of release 0.2.0, only the file's ending can tell."""
    size = shard.stat().st_size
    if entry:
        return size == entry.size and file_digest(shard) == entry.digest
    with shard.open("rb") as file:
        file.seek(max(size - 4, 0))
        return file.read().endswith(b"PAR1" if shard.suffix == ".parquet" else b"\n")
