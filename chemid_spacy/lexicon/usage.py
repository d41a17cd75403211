"""What other articles say of a term: how widely it is used, and what it stands for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.text.abbreviations import singular
from chemid_spacy.text.terms import TERM, term_key

_N_SPREADS, _N_COUNTS, _N_SHARES = 6, 3, 5
_AS_WRITTEN, _RESPELLED, _BY_ENDING, _UNKNOWN = range(4)
UNFAMILIAR = 1 + _UNKNOWN * _N_SPREADS
N_FAMILIARITIES = UNFAMILIAR + 1
N_LABELLINGS = 6
N_SENSES = 1 + 2 * _N_SHARES * _N_COUNTS
_ENDING_LENGTHS = range(24, 4, -1)


_TABLES = ("terms", "short_forms", "labelled")


class Senses(NamedTuple):
    """How many articles define a short form as each kind of thing."""

    chemical: int
    protein: int
    other: int


@dataclass(frozen=True, eq=False)
class Usage:
    """Terms are numbered from 1, the commonest first. A number is a row of the word vectors."""

    terms: HashIndex
    short_forms: HashIndex
    labelled: HashIndex
    spreads: NDArray[np.uint8]

    @classmethod
    def of(
        cls,
        terms: Sequence[tuple[str, int]],
        short_forms: Mapping[str, Senses],
        mention_lists: Sequence[Sequence[str]] = (),
    ) -> "Usage":
        """A term comes with its number of articles. A mention list is one article's chemicals."""
        articles = np.array([1, *(count for _, count in terms)])
        return cls(
            HashIndex.of((key, number) for number, (key, _) in enumerate(terms, 1)),
            HashIndex.of((short, _grade(senses)) for short, senses in short_forms.items()),
            HashIndex.of(_labellings(mention_lists)),
            (np.log(articles) / 1.3).clip(max=_N_SPREADS - 1).astype(np.uint8),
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

    def labelling(self, term: str) -> int:
        """1 or 2 if the mention lists have it in a chemical's name, and more if it is the name."""
        return max(self.labelled[_label_key(term)], default=0)

    def to_bytes(self) -> bytes:
        arrays = {"spreads": self.spreads}
        for name in _TABLES:
            arrays |= getattr(self, name).to_arrays(name)
        return pack_arrays(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Usage":
        arrays = unpack_arrays(data)
        terms, short_forms, labelled = (HashIndex.from_arrays(arrays, name) for name in _TABLES)
        return cls(terms, short_forms, labelled, arrays["spreads"])


def chemical_share(senses: NDArray[np.int32]) -> NDArray[np.float64]:
    """Roughly the share of definitions that name a chemical, or -1 where there are none."""
    return np.where(senses == 0, -1, (senses - 1) // _N_COUNTS % _N_SHARES / (_N_SHARES - 1))


def _grade(senses: Senses) -> int:
    total = sum(senses)
    share = sum(senses.chemical / total > edge for edge in (0, 0.3, 0.6, 0.9))
    kind = share + _N_SHARES * (senses.protein > senses.other)
    return 1 + (total > 1) + (total > 4) + _N_COUNTS * kind


def _labellings(mention_lists: Sequence[Sequence[str]]) -> Iterable[tuple[str, int]]:
    wholes, parts = Counter[str](), Counter[str]()
    for names in mention_lists:
        wholes.update({_label_key(name) for name in names if TERM.fullmatch(name)})
        parts.update({_label_key(t) for name in names for t in TERM.findall(name) if len(t) > 2})
    grades = {key: min(count, 2) for key, count in parts.items()}
    return sorted((grades | {key: 3 + (n > 1) + (n > 3) for key, n in wholes.items()}).items())


def _label_key(term: str) -> str:
    key = term_key(term)
    return key.removesuffix("s") if len(key) > 3 and key.islower() else singular(key)


def _relatives(key: str) -> Iterator[tuple[int, str]]:
    """A chemical's name ends in its kind: `dihydroxyflavone` is read as `flavone`."""
    yield _AS_WRITTEN, key
    for other in dict.fromkeys((key.lower(), singular(key), key.replace("-", ""), key.upper())):
        if other != key:
            yield _RESPELLED, other
    if key.isalpha() and key.islower():
        yield from ((_BY_ENDING, key[-n:]) for n in _ENDING_LENGTHS if n < len(key))
