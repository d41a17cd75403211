"""Save a component as named files with a manifest, so that damage is reported by name."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from importlib.resources import files as package_files
from pathlib import Path
from typing import Self

import srsly

# The newest that this release reads. A component is saved in the oldest that can hold it.
FORMAT = 3
MANIFEST = "manifest.json"


class StoredComponent(ABC):
    """A component with data. One that is given none reads the shipped data on first use."""

    name: str
    factory: str
    _has_data = False
    _format = 1

    @abstractmethod
    def _dump(self) -> dict[str, bytes]: ...

    @abstractmethod
    def _restore(self, files: Mapping[str, bytes], version: int) -> None: ...

    def require_data(self) -> None:
        if not self._has_data:
            self.from_disk(Path(str(package_files("en_chemid"))) / self.factory)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(srsly.msgpack_loads(data), Path(self.name))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        files, folder = self._files(), Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        stale = [file for file in _saved_files(folder) if file.name not in files]
        for name, data in files.items():
            (folder / name).write_bytes(data)
        for file in stale:
            file.unlink()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        files = {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
        return self._load(files, folder)

    def _files(self) -> dict[str, bytes]:
        self.require_data()
        files = self._dump()
        manifest = {"format": self._format, "files": {name: _stamp(files[name]) for name in files}}
        return {**files, MANIFEST: json.dumps(manifest, indent=2).encode()}

    def _load(self, files: Mapping[str, bytes], folder: Path) -> Self:
        self._restore(*_verified(files, folder))
        self._has_data = True
        return self


def _saved_files(folder: Path) -> list[Path]:
    """What an earlier save left there, unchanged. Any other file is the user's own."""
    try:
        stamps = dict(json.loads((folder / MANIFEST).read_bytes())["files"])
        listed = [file for file in folder.iterdir() if file.name in stamps]
        return [file for file in listed if _stamp(file.read_bytes()) == stamps[file.name]]
    except (OSError, KeyError, ValueError, TypeError):
        return []


def _stamp(data: bytes) -> dict[str, int]:
    return {"size": len(data), "crc32": zlib.crc32(data)}


def _verified(files: Mapping[str, bytes], folder: Path) -> tuple[dict[str, bytes], int]:
    try:
        manifest = json.loads(files[MANIFEST])
        version, stamps = manifest["format"], manifest["files"]
    except (KeyError, ValueError, TypeError) as error:
        raise ValueError(f"{folder / MANIFEST} is missing or damaged") from error
    if version > FORMAT:
        raise ValueError(f"{folder} is in format {version}: upgrade en_chemid to read it")
    for name, stamp in stamps.items():
        if name not in files:
            raise ValueError(f"{folder / name} is missing")
        if _stamp(files[name]) != stamp:
            raise ValueError(
                f"{folder / name} is truncated, damaged or from another model: it does not "
                f"match {MANIFEST}. Reinstall en_chemid or save the pipeline again."
            )
    return {name: files[name] for name in stamps}, version
