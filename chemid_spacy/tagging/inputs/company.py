"""Tell a chemical by the company that it keeps through an article, whatever it is called."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.blas import one_blas_thread
from chemid_spacy.tagging.inputs.windows import Floats

Numbers = NDArray[np.integer]
_REACH = 5
NEIGHBOURS = np.r_[-_REACH:0, 1 : _REACH + 1]
MAX_USES, ENOUGH_USES = 32, 16
_GRADE_EDGES = np.array([-6, -4.5, -3.5, -2.5, -1.7, -1, -0.3, 0.4, 1.1, 2, 3])
# A place takes a kilobyte while it is read.
_TERMS_AT_ONCE = 512
N_COMPANIES = 2 + len(_GRADE_EDGES)


@dataclass(frozen=True, eq=False)
class Company:
    """A layer reads the terms around each use, and a second reads the mean of those readings."""

    vectors: NDArray[np.int8]
    reader: Floats
    reader_bias: Floats
    hidden: Floats
    bias: Floats
    output: Floats
    threshold: Floats

    @one_blas_thread()
    def log_odds(self, numbers: Numbers, places: Numbers, firsts: Numbers) -> Floats:
        """`numbers` are a text's terms, and the rest is what `uses_by_term` gives."""
        around = surroundings(numbers, places)
        parts = np.split(firsts, range(_TERMS_AT_ONCE, len(firsts), _TERMS_AT_ONCE))
        ends = [*(part[0] for part in parts[1:]), len(places)]
        pairs = zip(parts, ends, strict=True)
        return np.concatenate([self._read(around[p[0] : end], p - p[0]) for p, end in pairs])

    def _read(self, around: Numbers, firsts: Numbers) -> Floats:
        read = np.tile(self.reader_bias, (len(around), 1))
        for neighbours, weights in zip(around.T, self.reader, strict=True):
            read += self.vectors[neighbours].astype(np.float32) @ weights
        uses = np.diff(firsts, append=len(around)).astype(np.float32)[:, None]
        mean = np.add.reduceat(np.maximum(read, 0), firsts) / uses
        both = np.hstack([mean, np.log(uses.clip(max=ENOUGH_USES))])
        return np.maximum(both @ self.hidden + self.bias, 0) @ self.output + self.threshold

    def grades(self, numbers: Numbers, spellings: Numbers, are_asked: NDArray[np.bool_]) -> Numbers:
        """For each spelling, from 1 (no chemical's company) upwards; 0 for one not asked about."""
        grades = np.zeros(len(are_asked), np.int32)
        if are_asked.any():
            log_odds = self.log_odds(numbers, *uses_by_term(spellings, are_asked))
            grades[are_asked] = 1 + _GRADE_EDGES.searchsorted(log_odds)
        return grades

    def to_bytes(self) -> bytes:
        return pack_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Company":
        return cls(**unpack_arrays(data))


def uses_by_term(spellings: Numbers, are_asked: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
    """The places of those spellings' first uses, by spelling, and where each group begins."""
    places = np.flatnonzero(are_asked[spellings])
    places = places[np.argsort(spellings[places], kind="stable")]
    grouped = spellings[places]
    places = places[np.arange(len(places)) - grouped.searchsorted(grouped) < MAX_USES]
    return places, np.flatnonzero(np.diff(spellings[places], prepend=-1))


def surroundings(numbers: Numbers, places: Numbers) -> Numbers:
    return np.pad(numbers, _REACH)[places[:, None] + _REACH + NEIGHBOURS]
