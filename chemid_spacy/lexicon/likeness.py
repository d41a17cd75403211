"""How much a word's spelling looks like a chemical's, for names that no list holds."""

from bisect import bisect_left
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

N_BUCKETS = 1 << 18
MIN_LETTERS = 4
N_GRADES = 9
_GRADE_EDGES = (-4.0, -2.5, -1.2, 0.0, 1.2, 2.5, 4.0)


def ngram_buckets(folded_word: str) -> list[int]:
    padded = f"<{folded_word[-40:]}>".encode(errors="replace")
    return [crc32(padded[ngram]) % N_BUCKETS for ngram in _ngrams(len(padded))]


@cache
def _ngrams(length: int) -> list[slice]:
    return [slice(n, n + size) for size in (1, 3, 4, 5) for n in range(length - size + 1)]


def likeness_grade(folded_word: str, weights: NDArray[np.float16]) -> int:
    """0 for a word too short to judge, then 1 (unlike a chemical) to 8 (very like one)."""
    if len(folded_word) < MIN_LETTERS or not folded_word.isalpha():
        return 0
    log_odds = np.add.reduce(weights.take(ngram_buckets(folded_word)), dtype=np.float32)
    return 1 + bisect_left(_GRADE_EDGES, float(log_odds))
