"""Many strings as two arrays, which load at once and take a tenth of a list's memory."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import Arrays


@dataclass(frozen=True)
class Strings:
    data: bytes
    offsets: NDArray[np.uint32]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = [string.encode() for string in strings]
        return cls(b"".join(encoded), np.cumsum([0, *map(len, encoded)]).astype(np.uint32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets.item(index) : self.offsets.item(index + 1)].decode()

    def to_arrays(self, name: str) -> Arrays:
        return {name: np.frombuffer(self.data, np.uint8), f"{name}_offsets": self.offsets}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Strings":
        return cls(arrays[name].tobytes(), arrays[f"{name}_offsets"])
