"""What unlabelled articles say of a term: how widely it is used, and what it abbreviates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.text.abbreviations import singular
from chemid_spacy.text.terms import term_key

_N_SPREADS, _N_COUNTS, _N_SHARES = 6, 3, 5
_AS_WRITTEN, _RESPELLED, _BY_ENDING, _UNKNOWN = range(4)
UNFAMILIAR = 1 + _UNKNOWN * _N_SPREADS
N_FAMILIARITIES = UNFAMILIAR + 1
N_SENSES = 1 + 2 * _N_SHARES * _N_COUNTS
_ENDING_LENGTHS = range(24, 4, -1)


class Senses(NamedTuple):
    """How many articles define a short form as each kind of thing."""

    chemical: int
    protein: int
    other: int


@dataclass(frozen=True, eq=False)
class Usage:
    """Terms are numbered from 1, the commonest first. A number is a row of the word vectors."""

    terms: HashIndex
    spreads: NDArray[np.uint8]
    short_forms: HashIndex

    @classmethod
    def of(cls, terms: Sequence[tuple[str, int]], short_forms: Mapping[str, Senses]) -> "Usage":
        """Each term comes with the number of articles that use it."""
        articles = np.array([1, *(count for _, count in terms)])
        return cls(
            HashIndex.of((key, number) for number, (key, _) in enumerate(terms, 1)),
            (np.log(articles) / 1.3).clip(max=_N_SPREADS - 1).astype(np.uint8),
            HashIndex.of((short, _grade(senses)) for short, senses in short_forms.items()),
        )

    def look_up(self, term: str) -> tuple[int, int]:
        """The number of the term or of its nearest relative, or 0; and how familiar it is."""
        for relation, key in _relatives(term_key(term)):
            for number in self.terms[key]:
                return number, 1 + relation * _N_SPREADS + self.spreads.item(number)
        return 0, UNFAMILIAR

    def is_common(self, word: str) -> bool:
        return any(self.spreads[number] >= _N_SPREADS - 3 for number in self.terms[word])

    def sense(self, term: str) -> int:
        """0 unless articles define the term. `chemical_share` reads the rest."""
        return max(self.short_forms[singular(term_key(term))], default=0)

    def to_bytes(self) -> bytes:
        tables = {**self.terms.to_arrays("terms"), **self.short_forms.to_arrays("short_forms")}
        return pack_arrays({**tables, "spreads": self.spreads})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Usage":
        arrays = unpack_arrays(data)
        terms, short_forms = (HashIndex.from_arrays(arrays, n) for n in ("terms", "short_forms"))
        return cls(terms, arrays["spreads"], short_forms)


def chemical_share(senses: NDArray[np.int32]) -> NDArray[np.float64]:
    """Roughly the share of definitions that name a chemical, or -1 where there are none."""
    return np.where(senses == 0, -1, (senses - 1) // _N_COUNTS % _N_SHARES / (_N_SHARES - 1))


def _grade(senses: Senses) -> int:
    total = sum(senses)
    share = sum(senses.chemical / total > edge for edge in (0, 0.3, 0.6, 0.9))
    kind = share + _N_SHARES * (senses.protein > senses.other)
    return 1 + (total > 1) + (total > 4) + _N_COUNTS * kind


def _relatives(key: str) -> Iterator[tuple[int, str]]:
    """A chemical's name ends in its kind: `dihydroxyflavone` is read as `flavone`."""
    yield _AS_WRITTEN, key
    for other in dict.fromkeys((key.lower(), singular(key), key.replace("-", ""), key.upper())):
        if other != key:
            yield _RESPELLED, other
    if key.isalpha() and key.islower():
        yield from ((_BY_ENDING, key[-n:]) for n in _ENDING_LENGTHS if n < len(key))
