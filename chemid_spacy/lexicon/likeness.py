"""How much a word's spelling looks like a chemical's, for names that no list holds."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

N_BUCKETS = 1 << 18
MIN_LETTERS = 4
N_GRADES = 9
_GRADE_EDGES = np.array([-4.0, -2.5, -1.2, 0.0, 1.2, 2.5, 4.0])


def ngram_buckets(folded_word: str) -> list[int]:
    padded = f"<{folded_word[-40:]}>".encode(errors="replace")
    return [
        crc32(padded[start : start + size]) % N_BUCKETS
        for size in (1, 3, 4, 5)
        for start in range(len(padded) - size + 1)
    ]


def likeness_grade(folded_word: str, weights: NDArray[np.float16]) -> int:
    """0 for a word too short to judge, then 1 (unlike a chemical) to 8 (very like one)."""
    if len(folded_word) < MIN_LETTERS or not folded_word.isalpha():
        return 0
    log_odds = weights[ngram_buckets(folded_word)].sum(dtype=np.float32)
    return 1 + int(_GRADE_EDGES.searchsorted(log_odds))
