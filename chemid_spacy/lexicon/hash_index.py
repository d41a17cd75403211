"""Look numbers up by a string, of which only a hash is kept."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import Arrays


@dataclass(frozen=True)
class HashIndex:
    """The hashes have 64 bits, so a stranger among a million keys matches once in 10^13."""

    hashes: NDArray[np.uint64]
    numbers: NDArray[np.uint32]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, int]]) -> "HashIndex":
        distinct = dict.fromkeys(pairs)
        hashes = np.array([_hash(key) for key, _ in distinct], np.uint64)
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], np.array([number for _, number in distinct], np.uint32)[order])

    def __getitem__(self, key: str) -> list[int]:
        """The key's numbers, in the order in which they were given."""
        # For one key, numpy's search costs more to call than this one does to run.
        code, hashes, found = _hash(key), self.hashes.data, []
        row = bisect_left(hashes, code)
        while row < len(hashes) and hashes[row] == code:
            found.append(self.numbers.item(row))
            row += 1
        return found

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}_hashes": self.hashes, f"{name}_numbers": self.numbers}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "HashIndex":
        return cls(arrays[f"{name}_hashes"], arrays[f"{name}_numbers"])


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest())
