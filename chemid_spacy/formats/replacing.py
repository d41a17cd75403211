"""Make a file appear whole or not at all, and leave nothing behind if the process is killed."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

if sys.platform != "win32":
    import fcntl

PARTIAL_FILES = ".chemid-*.part"
# A folder of shards may be huge, and is swept when a run opens it.
_SHARD_FOLDERS_OWN = "_chemid."
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    partial = target.with_name(PARTIAL_FILES.replace("*", uuid4().hex))
    if not target.name.startswith(_SHARD_FOLDERS_OWN):
        _remove_abandoned(target.parent)
    nameless = _nameless_file(target.parent)
    try:
        with nameless or partial.open("xb") as file:
            _claim(file)
            if target.exists():
                shutil.copymode(target, _OPEN_FILES / str(file.fileno()) if nameless else partial)
            yield file
            # Or a power cut could leave the new name on a file that is not all there.
            file.flush()
            os.fsync(file.fileno())
            if nameless:
                _name(nameless, partial)
            if sys.platform == "win32":
                file.close()
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> IO[bytes] | None:
    """On most of Linux's file systems. It vanishes with the process."""
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "wb")
    return None


def _name(nameless: IO[bytes], path: Path) -> None:
    source = _OPEN_FILES / str(nameless.fileno())
    try:
        # With any descriptor Python calls linkat, which follows the link in /proc.
        os.link(source, path, src_dir_fd=nameless.fileno())
    except OSError:
        shutil.copy(source, path)


def _claim(file: IO[bytes]) -> bool:
    """The lock ends with the process. Windows refuses to remove an open file anyway."""
    try:
        if sys.platform != "win32":
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _remove_abandoned(folder: Path) -> None:
    """An empty one may be so new that it is not locked yet."""
    for partial in folder.glob(PARTIAL_FILES):
        with suppress(OSError):
            with partial.open("r+b") as file:
                is_abandoned = file.read(1) and _claim(file)
            if is_abandoned:
                partial.unlink()
