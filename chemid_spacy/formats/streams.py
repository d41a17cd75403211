"""Open an input as bytes, unpacked and held to the size limits."""

import gzip
import io
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from chemid_spacy.formats.records import InputError

STANDARD_STREAM = Path("-")
MAX_RECORD_BYTES = 100_000_000
MAX_WHOLE_FILE_BYTES = 500_000_000
# Once parsed, each tag, attribute or list takes over 100 bytes, however few it took in the file.
_PIECES_PER_100_BYTES = 3
# The signs that open a piece, and what the pieces are called.
_PIECES = {
    "xml": (b"<=&", "tags and attributes"),
    "json": (b"[{", "lists and objects"),
    "lines": (b"\n", "lines"),
}
# What `peek` shows, and so all that a format is told by.
_HEAD_BYTES = 1 << 16


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_input(path: Path) -> Iterator[Any]:
    """A `bounded` stream. What goes wrong in reading it becomes an InputError."""
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer
            if path != STANDARD_STREAM:
                file = stack.enter_context(path.open("rb"))
            stream = bounded(file)
            if stream.peek().startswith(b"\x1f\x8b"):
                stream.raw.limit = sys.maxsize
                stream = bounded(gzip.GzipFile(fileobj=stream))
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"a damaged gzip file, so reading stopped: {error}") from None
    except tarfile.TarError as error:
        raise InputError(f"a damaged tar file, so reading stopped: {error}") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


def bounded(file: Any, pieces: str | None = None) -> Any:
    """Refuses to read more than `raw.limit` bytes; set `raw.count` to 0 after each record."""
    stream = io.BufferedReader(_Bounded(file), _HEAD_BYTES)
    return count_pieces(stream, pieces) if pieces else stream


def count_pieces(stream: Any, pieces: str) -> Any:
    """Also hold each record to a number of "xml", "json" or "lines" pieces."""
    if isinstance(raw := getattr(stream, "raw", None), _Bounded):
        raw.signs, raw.called = _PIECES[pieces]
    return stream


def read_whole(stream: IO[bytes]) -> bytes:
    allow_whole(stream)
    return stream.read()


def allow_whole(stream: Any) -> None:
    if isinstance(raw := getattr(stream, "raw", None), _Bounded):
        raw.limit = MAX_WHOLE_FILE_BYTES


def open_zip(stream: IO[bytes], kind: str) -> zipfile.ZipFile:
    """zipfile unpacks no more of a member than its stated size, so that can be trusted."""
    data = read_whole(stream)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"in an old Office format, or under a password; save it as plain {kind}")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"not a readable {kind} file") from None
    if sum(member.file_size for member in archive.infolist()) > MAX_WHOLE_FILE_BYTES:
        raise InputError(f"over the limit of {MAX_WHOLE_FILE_BYTES // 10**6} MB once unpacked")
    return archive


class _Bounded(io.RawIOBase):
    def __init__(self, file: io.BufferedIOBase) -> None:
        self.file, self.limit, self.count = file, MAX_RECORD_BYTES, 0
        self.signs, self.called, self.pieces = b"", "", 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.file.readinto1(buffer)
        self.pieces = self.pieces if self.count else 0
        self.count += size
        if self.signs:
            data = bytes(buffer[:size])
            self.pieces += sum(map(data.count, self.signs))
            self.pieces -= data.count(b"</") if b"<" in self.signs else 0
            if self.pieces > (most := self.limit // 100 * _PIECES_PER_100_BYTES):
                raise InputError(f"over the limit of {most:,} {self.called}, so reading stopped")
        if self.count > self.limit:
            raise InputError(f"over the limit of {self.limit // 10**6} MB, so reading stopped")
        return size
