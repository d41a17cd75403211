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
        """No key is held on to, since some indexes are made while articles are tagged."""
        hashed = ((_hash(key), number) for key, number in pairs)
        rows = np.fromiter(hashed, [("hash", np.uint64), ("number", np.uint32)])
        hashes, numbers = rows["hash"], rows["number"]
        order = np.lexsort((numbers, hashes))
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (np.diff(hashes[order]) != 0) | (np.diff(numbers[order]) != 0)
        firsts = order[is_new]
        firsts = firsts[np.lexsort((firsts, hashes[firsts]))]
        return cls(hashes[firsts], numbers[firsts])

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
