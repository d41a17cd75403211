"""Sum up what stands around a name: its neighbours, the words near it, and the article's topic."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.text.words import REMEMBERED_WORDS, Words

Numbers = NDArray[np.integer]
Floats = NDArray[np.float32]
REACH, _NEXT = 16, 3
NEIGHBOURS = slice(REACH - _NEXT, REACH + _NEXT)
ARE_NEIGHBOURS = np.isin(np.arange(2 * REACH), np.r_[NEIGHBOURS])
# Each neighbour's vector, the mean of the words near, and the topic.
N_PARTS = 2 * _NEXT + 2
_KIN_REACH, _UNLIKE = 12, 0.55
VECTOR_STEP = 1 / 4
# By how many articles use a word: the commonest say nothing of a topic.
_WEIGHTS = np.array([0.7, 1, 1, 1, 0.6, 0.12], np.float32)


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A row for each term of `usage`. The first row, of zeros, is for all other words."""

    usage: Usage
    vectors: NDArray[np.int8]

    def numbers(self, words: Words) -> NDArray[np.uint16]:
        return words.mapped(lambda word: _number(word, self.usage), np.uint16)

    def mean(self, numbers: Numbers) -> Floats:
        """Over the last axis, as long as a single word's vector."""
        weights = _WEIGHTS[self.usage.spreads[numbers]]
        total = (weights[..., None, :] @ self.vectors[numbers].astype(np.float32))[..., 0, :]
        return total / np.sqrt((total**2).mean(axis=-1, keepdims=True)).clip(1e-6)

    def topic(self, numbers: Numbers) -> Floats:
        """A word counts less with each repetition."""
        distinct, counts = np.unique(numbers, return_counts=True)
        return self.mean(distinct.repeat(np.log2(2 * counts).astype(int)))

    def kinship(self, around: Numbers, heads: Numbers) -> Floats:
        """By use and head word, how like it the likest word nearby is, as in a list of drugs."""
        near = self._unit(around[:, REACH - _KIN_REACH : REACH + _KIN_REACH].T)
        cosines = near.reshape(-1, near.shape[-1]) @ self._unit(heads).T
        return (cosines.reshape(*near.shape[:2], len(heads)).max(axis=0) - _UNLIKE).clip(0, 0.3)

    def _unit(self, numbers: Numbers) -> Floats:
        vectors = self.vectors[numbers].astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1)

    def described(self, around: Numbers, topics: Floats) -> Floats:
        """A row for each use of a name."""
        neighbours = VECTOR_STEP * self.vectors[around[:, NEIGHBOURS]].astype(np.float32)
        return np.hstack([*neighbours.swapaxes(0, 1), self.mean(around), topics])


def words_around(numbers: Numbers, firsts: Numbers, ends: Numbers) -> Numbers:
    """A row for each range of words. A one-word name is left out where it recurs."""
    padded, steps = np.pad(numbers, REACH), np.arange(REACH)
    around = np.hstack([padded[firsts[:, None] + steps], padded[ends[:, None] + REACH + steps]])
    return around * (around != (numbers[firsts] * (ends - firsts == 1))[:, None])


@lru_cache(maxsize=REMEMBERED_WORDS)
def _number(word: str, usage: Usage) -> int:
    return usage.look_up(word)[0]
