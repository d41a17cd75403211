"""Find known names in a text and say what kind of thing each one is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.text.spelling import fold_word, plain
from chemid_spacy.text.words import GLUED, NEW_PASSAGE, Words, word_texts

# A name can be of several kinds, so these are bits.
DESCRIPTOR_CHEMICAL, SUPPLEMENT_CHEMICAL, CHEBI_NAME, PROTEIN, OTHER_TERM = 1, 2, 4, 8, 16
ANY_CHEMICAL = DESCRIPTOR_CHEMICAL | SUPPLEMENT_CHEMICAL | CHEBI_NAME
N_KINDS = 32
N_CATEGORIES = 96

MAX_NAME_WORDS = 16
_MULTIPLIER = 0x9E3779B97F4A7C15
_SIEVE_BITS = 22
_SIEVE_SHIFT = np.uint64(64 - _SIEVE_BITS)
_CLAUSE_MARKS = frozenset(",;.:")


@dataclass(frozen=True)
class Matches:
    """Names in a text as parallel arrays, ordered by first word and then longest first."""

    firsts: NDArray[np.int64]
    ends: NDArray[np.int64]
    kinds: NDArray[np.int64]
    categories: NDArray[np.int64]

    def longest(self, kinds: int = N_KINDS - 1) -> list[int]:
        """Index the leftmost longest matches of some kinds."""
        chosen, reached = [], 0
        rows = np.flatnonzero(self.kinds & kinds)
        for row, first, end in zip(
            rows.tolist(), self.firsts[rows].tolist(), self.ends[rows].tolist(), strict=True
        ):
            if first >= reached:
                chosen.append(row)
                reached = end
        return chosen


@dataclass(frozen=True)
class Gazetteer:
    """Names as sorted hashes of their words, which makes a million of them 10 MB."""

    hashes: NDArray[np.uint64]
    kinds: NDArray[np.uint8]
    categories: NDArray[np.uint8]
    case_sensitive: bool

    @classmethod
    def build(cls, names: Iterable[tuple[str, int, int]], case_sensitive: bool) -> "Gazetteer":
        """Index (name, kind, category). A name keeps all its kinds and its first category."""
        entries: dict[int, tuple[int, int]] = {}
        for name, kind, category in names:
            words = [word for word in word_texts(name) if word[0].isalnum()]
            if len(words) > MAX_NAME_WORDS or all(word.isdigit() for word in words):
                continue
            key = 0
            for word in words:
                key = (key * _MULTIPLIER + _word_hash(word, case_sensitive)) % 2**64
            kinds, first_category = entries.get(key, (0, category))
            entries[key] = (kinds | kind, first_category)
        keys = sorted(entries)
        values = np.array([entries[key] for key in keys], dtype=np.uint8).reshape(-1, 2)
        return cls(np.array(keys, dtype=np.uint64), values[:, 0], values[:, 1], case_sensitive)

    @cached_property
    def _sieve(self) -> NDArray[np.bool_]:
        """Which leading bits some hash has. This spares most word sequences a binary search."""
        sieve = np.zeros(1 << _SIEVE_BITS, dtype=bool)
        sieve[self.hashes >> _SIEVE_SHIFT] = True
        return sieve

    def match(self, words: Words, max_words: int = MAX_NAME_WORDS) -> Matches:
        """Find every name. Punctuation is ignored unless it ends a clause."""
        places = np.flatnonzero(words.are_alphanumeric)
        hashes = words.mapped(lambda word: _word_hash(word, self.case_sensitive), np.uint64)[places]
        clauses = _clause_numbers(words)[places]
        found = [np.empty((3, 0), dtype=np.int64)]
        firsts = np.arange(len(places) if len(self.hashes) else 0)
        keys = np.zeros(len(firsts), dtype=np.uint64)
        for extra in range(max_words):
            alive = firsts + extra < len(places)
            alive[alive] = clauses[firsts[alive] + extra] == clauses[firsts[alive]]
            firsts = firsts[alive]
            if not len(firsts):
                break
            keys = keys[alive] * np.uint64(_MULTIPLIER) + hashes[firsts + extra]
            likely = np.flatnonzero(self._sieve[keys >> _SIEVE_SHIFT])
            # In order, the searches share the memory that they read.
            likely = likely[np.argsort(keys[likely])]
            rows = self.hashes.searchsorted(keys[likely]) % len(self.hashes)
            hit = self.hashes[rows] == keys[likely]
            begins = firsts[likely[hit]]
            found.append(np.stack([places[begins], places[begins + extra] + 1, rows[hit]]))
        table = np.concatenate(found, axis=1)
        firsts, ends, rows = table[:, np.lexsort((-table[1], table[0]))]
        return Matches(
            firsts, ends, self.kinds[rows].astype(np.int64), self.categories[rows].astype(np.int64)
        )


def _clause_numbers(words: Words) -> NDArray[np.int64]:
    begins = words.gaps == NEW_PASSAGE
    is_mark = words.mapped(_CLAUSE_MARKS.__contains__, bool)
    begins[1:] |= is_mark[:-1] & (words.gaps[1:] != GLUED)
    return np.cumsum(begins)


@lru_cache(maxsize=1 << 14)
def _word_hash(word: str, case_sensitive: bool) -> int:
    if not case_sensitive:
        key = fold_word(word)
    elif len(word) > 2 and word[-2].isupper():
        key = plain(word).removesuffix("s")
    else:
        key = plain(word)
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little")
