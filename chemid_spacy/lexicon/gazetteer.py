"""Find known names in a text and say what kind of thing each one is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.text.spelling import fold_word, plain
from chemid_spacy.text.words import REMEMBERED_WORDS, Words, word_texts

# A name can be of several kinds, so these are bits.
DESCRIPTOR_CHEMICAL, SUPPLEMENT_CHEMICAL, CHEBI_NAME, PROTEIN, OTHER_TERM = 1, 2, 4, 8, 16
ANY_CHEMICAL = DESCRIPTOR_CHEMICAL | SUPPLEMENT_CHEMICAL | CHEBI_NAME
N_KINDS = 32
N_CATEGORIES = 96

MAX_NAME_WORDS = 16
_MULTIPLIER = 0x9E3779B97F4A7C15
_FACTOR = np.uint64(_MULTIPLIER)
_SIEVE_BITS = 24
_SIEVE_SHIFT = np.uint64(64 - _SIEVE_BITS)
_WORDS_AT_ONCE = 2048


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
        word_hash = _cased_hash if case_sensitive else _folded_hash
        for name, kind, category in names:
            words = [word for word in word_texts(name) if word[0].isalnum()]
            if len(words) > MAX_NAME_WORDS or all(word.isdigit() for word in words):
                continue
            key = 0
            for word in words:
                key = (key * _MULTIPLIER + word_hash(word)) % 2**64
            kinds, first_category = entries.get(key, (0, category))
            entries[key] = (kinds | kind, first_category)
        keys = sorted(entries)
        values = np.array([entries[key] for key in keys], dtype=np.uint8).reshape(-1, 2)
        return cls(np.array(keys, dtype=np.uint64), values[:, 0], values[:, 1], case_sensitive)

    @cached_property
    def _sieve(self) -> NDArray[np.uint8]:
        """Which leading bits some hash has. This spares most word sequences a binary search."""
        sieve = np.zeros(1 << (_SIEVE_BITS - 3), np.uint8)
        np.bitwise_or.at(sieve, *_in_sieve(self.hashes))
        return sieve

    def match(self, words: Words, max_words: int = MAX_NAME_WORDS) -> Matches:
        """Find every name. Punctuation is ignored unless it ends a clause."""
        places, left = words.in_clauses
        hashes = words.mapped(_cased_hash if self.case_sensitive else _folded_hash, np.uint64)
        hashes = np.append(hashes[places], np.zeros(max_words, np.uint64))
        found = [np.empty((3, 0), dtype=np.int64)]
        for start in range(0, len(places) if len(self.hashes) else 0, _WORDS_AT_ONCE):
            end = min(start + _WORDS_AT_ONCE, len(places))
            # The key of each sequence, by its number of further words and its first word.
            keys = np.empty((max_words, end - start), np.uint64)
            keys[0] = hashes[start:end]
            for extra in range(1, max_words):
                keys[extra] = keys[extra - 1] * _FACTOR + hashes[start + extra : end + extra]
            likely = np.flatnonzero(np.arange(max_words)[:, None] < left[start:end])
            cells, bits = _in_sieve(keys.take(likely))
            likely = likely[self._sieve.take(cells) & bits > 0]
            # In order, the searches share the memory that they read.
            likely = likely[np.argsort(keys.take(likely))]
            rows = self.hashes.searchsorted(keys.take(likely)) % len(self.hashes)
            hit = self.hashes[rows] == keys.take(likely)
            extras, firsts = np.divmod(likely[hit], end - start)
            lasts = start + firsts + extras
            found.append(np.array([places[start + firsts], places[lasts] + 1, rows[hit]]))
        table = np.concatenate(found, axis=1)
        firsts, ends, rows = table[:, np.lexsort((-table[1], table[0]))]
        return Matches(
            firsts, ends, self.kinds[rows].astype(np.int64), self.categories[rows].astype(np.int64)
        )


def _in_sieve(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """Each one's byte, and its bit in that."""
    leading = (hashes >> _SIEVE_SHIFT).view(np.int64)
    return leading >> 3, np.uint8(1) << (leading.astype(np.uint8) & 7)


@lru_cache(maxsize=REMEMBERED_WORDS)
def _folded_hash(word: str) -> int:
    return _hash(fold_word(word))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _cased_hash(word: str) -> int:
    may_be_plural = len(word) > 2 and word[-2].isupper()
    return _hash(plain(word).removesuffix("s") if may_be_plural else plain(word))


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little")
