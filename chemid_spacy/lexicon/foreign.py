"""Names that mean something other than a chemical: words, diseases, organisms and genes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.text.spelling import fold_letters

Hashes = NDArray[np.uint32]


def _hashes(keys: Iterable[str] = ()) -> Hashes:
    return np.unique(np.array([_hash(key) for key in keys], np.uint32))


@dataclass(frozen=True, eq=False)
class ForeignNames:
    """Only hashes are kept, so about one stranger in 10,000 matches. A chemical may be here too.

    `words` are English, `terms` are MeSH's for what is no substance, and `genes` are HGNC's.
    """

    words: Hashes = field(default_factory=_hashes)
    terms: Hashes = field(default_factory=_hashes)
    genes: Hashes = field(default_factory=_hashes)

    @classmethod
    def of(cls, words: Iterable[str], terms: Iterable[str], genes: Iterable[str]) -> "ForeignNames":
        keys = (map(name_key, names) for names in (terms, genes))
        return cls(_hashes(map(fold_letters, words)), *map(_hashes, keys))

    def __contains__(self, name: str) -> bool:
        return self.is_word(name) or self.is_term(name) or self.is_gene(name)

    def is_word(self, name: str) -> bool:
        """A word's plural is a word, but `ambien` is none for being like `ambiens`."""
        spellings = {fold_letters(name), name_key(name)} if name.isalpha() else ()
        return any(_holds(self.words, spelling) for spelling in spellings)

    def is_term(self, name: str) -> bool:
        return _holds(self.terms, name_key(name))

    def is_gene(self, name: str) -> bool:
        return _holds(self.genes, name_key(name))

    def to_bytes(self) -> bytes:
        return pack_arrays(dict(vars(self)))

    @classmethod
    def from_bytes(cls, data: bytes) -> "ForeignNames":
        return cls(**unpack_arrays(data))


def _holds(hashes: Hashes, key: str) -> bool:
    code = _hash(key)
    place = int(hashes.searchsorted(np.uint32(code)))
    return place < len(hashes) and hashes.item(place) == code


def _hash(key: str) -> int:
    return crc32(key.encode(errors="replace"))
