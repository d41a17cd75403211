"""The one-word names and the codes of medicines, graded by how little else they can mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import Arrays
from chemid_spacy.lexicon.gazetteer import Gazetteer
from chemid_spacy.text.words import Words, split_words

# An AMBIGUOUS name is also a word, a gene or a MeSH term for something else. A STEM names the
# drugs that end in it, as `statins` does.
AMBIGUOUS, CODE, BRAND, GENERIC, STEM, N_MEDICINE_GRADES = range(1, 7)
_HASHES, _GRADES = "medicines_hashes", "medicines_grades"


@dataclass(frozen=True, eq=False)
class Medicines:
    """A name's category in the table is its grade."""

    table: Gazetteer

    @classmethod
    def of(cls, graded: Iterable[tuple[str, int]] = ()) -> "Medicines":
        return cls(Gazetteer.build(((name, 1, n) for name, n in graded), case_sensitive=False))

    def grades(self, words: Words) -> NDArray[np.int32]:
        """For each word, the grade of the name that it is in, or 0."""
        grades, found = np.zeros(len(words), np.int32), self.table.match(words, max_words=3)
        for index in found.longest():
            grades[found.firsts[index] : found.ends[index]] = found.categories[index]
        return grades

    def is_misspelt(self, word: str) -> bool:
        """Whether one letter changed, added or left out makes a generic name of it."""
        cuts = [(word[:n], word[n:]) for n in range(1, len(word) + 1)]
        near = [
            head + letter + tail[dropped:]
            for head, tail in cuts
            for letter in ("", *ascii_lowercase)
            for dropped in (0, 1)
        ]
        return GENERIC in self.table.match(split_words(" ".join(near)), max_words=1).categories

    def to_arrays(self) -> Arrays:
        return {_HASHES: self.table.hashes, _GRADES: self.table.categories}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Medicines":
        """Taggers in formats 1 and 2 have no such table."""
        if _HASHES not in arrays:
            return cls.of()
        grades = arrays[_GRADES]
        return cls(Gazetteer(arrays[_HASHES], np.ones_like(grades), grades, case_sensitive=False))
