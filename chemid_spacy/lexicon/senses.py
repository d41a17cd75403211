"""What a short form or a word may mean, and how well each meaning fits the words around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.blas import one_blas_thread
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.strings import Strings
from chemid_spacy.lexicon.surroundings import (
    ARE_NEIGHBOURS,
    Floats,
    Numbers,
    WordVectors,
    words_around,
)
from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.text.abbreviations import is_acronym, singular
from chemid_spacy.text.terms import term_key
from chemid_spacy.text.words import Words

SENSES_FILE = "senses.npz"
# The first senses stand for all that have none of their own.
SOME_CHEMICAL, OTHER_SYMBOL, OTHER_NAME, OTHER_WORD = range(4)
# In place of a `kb_id_`. A chemical that MeSH lacks has NIL.
NO_CHEMICAL = ""
GENERAL_IDS = (NIL, NO_CHEMICAL, NO_CHEMICAL, NO_CHEMICAL)
# A name's row holds a sense's number and, in its last byte, how rare that sense is.
_RARITY_STEP = 1 / 16
# The uses in one article are far from independent, so their evidence grows slowly.
_TRUST, _GROWTH, _MAX_USES = 0.8, 0.3, 12
# Shares count for less than they might, as users' fields are not those of the articles.
FLATTENED = 0.5
# A use takes ten kilobytes while it is read.
_USES_AT_ONCE = 1024
_TABLES = (
    "reader",
    "reader_bias",
    "output",
    "meanings",
    "meaning_step",
    "heads",
    "kin_weight",
    "word_weights",
)


class Prior(NamedTuple):
    """A name's senses, with the logarithm of each one's share of the articles that use the name."""

    senses: Numbers
    log_shares: Floats


class Readings(NamedTuple):
    """A row for each use of a name: the words around it, and what the network makes of them."""

    around: Numbers
    read: Floats

    def of(self, uses: Sequence[int]) -> "Readings":
        return Readings(self.around[list(uses)], self.read[list(uses)])


@dataclass(frozen=True, eq=False)
class Senses:
    """A small network reads the surroundings. Each sense has a vector that scores that reading."""

    vectors: WordVectors
    reader: NDArray[np.float16]
    reader_bias: Floats
    output: Floats
    meanings: NDArray[np.int8]
    meaning_step: Floats
    heads: NDArray[np.uint16]
    kin_weight: Floats
    word_weights: NDArray[np.float16]
    kb_ids: Strings
    by_name: HashIndex
    by_id: HashIndex
    by_word: HashIndex

    def prior(self, name: str) -> Prior | None:
        """For a short form that the article does not define. None if it is not known."""
        if not (rows := self.by_name[sense_key(name)]):
            return None
        senses, rarities = np.divmod(rows, 256)
        return Prior(senses, (-_RARITY_STEP * rarities).astype(np.float32))

    def sense_of(self, kb_id: str) -> int:
        return next(iter(self.by_id[kb_id]), SOME_CHEMICAL)

    @cached_property
    def are_chemical(self) -> NDArray[np.bool_]:
        return np.diff(self.kb_ids.offsets) > 0

    def read(self, words: Words, places: Sequence[tuple[int, int]]) -> Readings:
        """A row for each character range."""
        numbers = self.vectors.numbers(words)
        starts, ends = np.array(places, int).reshape(-1, 2).T
        firsts = words.ends.searchsorted(starts, "right").clip(max=len(words) - 1)
        around = words_around(numbers, firsts, np.asarray(words.starts.searchsorted(ends)))
        topics = np.tile(self.vectors.topic(numbers), (len(around), 1))
        return self.readings(around, topics)

    @one_blas_thread()
    def readings(self, around: Numbers, topics: Floats) -> Readings:
        read = self._hidden(around, topics) @ self.output
        with_bias = np.hstack([read, np.ones((len(read), 1), np.float32)])
        return Readings(around, with_bias * self.meaning_step)

    def views(self, around: Numbers) -> list[Floats]:
        """By the words near and by the neighbours alone. An article's topic fits every use."""
        crops = around, around * ARE_NEIGHBOURS
        return [self._hidden(each, self.vectors.mean(each)) for each in crops]

    def has_namesake(self, word: str) -> bool:
        return bool(self.by_word[sense_key(word)])

    @one_blas_thread()
    def word_odds(self, word: str, around: Numbers) -> Floats:
        """The log-odds that these surround the chemical's kin, and not the word as it is used."""
        [row] = self.by_word[sense_key(word)]
        pairs = zip(self.views(around), self.word_weights[row].astype(np.float32), strict=True)
        return np.mean([view @ weights[:-1] + weights[-1] for view, weights in pairs], axis=0)

    def _hidden(self, around: Numbers, topics: Floats) -> Floats:
        hidden = np.empty((len(around), len(self.reader_bias)), np.float32)
        for start in range(0, len(around), _USES_AT_ONCE):
            part = slice(start, start + _USES_AT_ONCE)
            hidden[part] = self.vectors.described(around[part], topics[part]) @ self._reader
        return np.maximum(hidden + self.reader_bias, 0)

    @cached_property
    def _reader(self) -> Floats:
        return self.reader.astype(np.float32)

    def fits(self, readings: Readings, senses: Numbers) -> Floats:
        """By use and sense, the logarithm of how much likelier the sense makes the surroundings."""
        kinship = self.vectors.kinship(readings.around, self.heads[senses])
        meanings = self.meanings[senses].T.astype(np.float32)
        return np.float32(_TRUST) * (readings.read @ meanings + self.kin_weight * kinship)

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(self, name) for name in _TABLES}
        arrays |= {"vectors": self.vectors.vectors, **self.kb_ids.to_arrays("kb_ids")}
        arrays["usage"] = np.frombuffer(self.vectors.usage.to_bytes(), np.uint8)
        for name, index in (("names", self.by_name), ("ids", self.by_id), ("words", self.by_word)):
            arrays.update(index.to_arrays(name))
        return pack_arrays(arrays)

    @classmethod
    def among(cls, files: Mapping[str, bytes]) -> "Senses | None":
        """A component that an earlier release saved has none."""
        if SENSES_FILE not in files:
            return None
        digest = sha256(files[SENSES_FILE]).digest()
        senses = _loaded[digest] = _loaded.get(digest) or cls._from_bytes(files[SENSES_FILE])
        return senses

    @classmethod
    def _from_bytes(cls, data: bytes) -> "Senses":
        arrays = unpack_arrays(data)
        return cls(
            WordVectors(Usage.from_bytes(arrays["usage"].tobytes()), arrays["vectors"]),
            **{name: arrays[name] for name in _TABLES},
            kb_ids=Strings.from_arrays(arrays, "kb_ids"),
            by_name=HashIndex.from_arrays(arrays, "names"),
            by_id=HashIndex.from_arrays(arrays, "ids"),
            by_word=HashIndex.from_arrays(arrays, "words"),
        )


# The tagger and the linker each store the same senses, and share them in memory.
_loaded: WeakValueDictionary[bytes, Senses] = WeakValueDictionary()


def sense_key(name: str) -> str:
    return singular(term_key(name))


def name_row(sense: int, share: float) -> int:
    return 256 * sense + min(round(-np.log(max(share, 1e-9)) / _RARITY_STEP), 255)


def is_short_form(name: str) -> bool:
    return is_acronym(name) and not (name.isalpha() and (name.islower() or name.istitle()))


def other_sense(name: str) -> int:
    """What a name of this shape is when it is no chemical."""
    return OTHER_WORD if name.islower() else OTHER_NAME if name.istitle() else OTHER_SYMBOL


def pooled(fits: Floats) -> Floats:
    """The evidence of all of an article's uses together, if they share one sense."""
    return fits.mean(axis=0) * min(len(fits), _MAX_USES) ** _GROWTH


def chances(scores: Floats) -> Floats:
    """From log-odds over the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
