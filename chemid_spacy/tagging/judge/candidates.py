"""List the spans that might be chemicals: each occurrence of a phrase that the network favours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.tagging.bio import OUTSIDE, decode
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.repair import repaired
from chemid_spacy.text.abbreviations import singular
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import GLUED, Words, word_texts

Indexes = NDArray[np.int64]
_DOUBT = 0.08
_POSSIBLE_LONG_FORM = 0.1
_MIN_REACH, _MAX_REACH = 2, 4
# A longer phrase is a sequence, which may match itself at every step.
_MAX_SOUGHT_WORDS = 32


@dataclass(frozen=True)
class Candidates:
    """Ranges of words, in text order. They may overlap. `are_tagged` marks the network's own."""

    words: Words
    firsts: Indexes
    ends: Indexes
    are_tagged: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """Their character ranges."""
        starts, ends = self.words.starts[self.firsts], self.words.ends[self.ends - 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def names(self) -> list[str]:
        return [" ".join(self.words.text[start:end].split()) for start, end in self.places]


def find_candidates(
    analysis: Analysis, probabilities: Floats, proposed: Iterable[tuple[int, int]] = ()
) -> Candidates:
    """`probabilities` are those of O, B and I for each word. `proposed` are character ranges."""
    words = analysis.words
    doubting = probabilities * np.array([_DOUBT, 1, 1], dtype=np.float32)
    tagged, possible = (
        {words.covering(*span[:2]) for span in repaired(words.text, decode(words, each))}
        for each in (probabilities, doubting / doubting.sum(axis=1, keepdims=True))
    )
    seeds = tagged | possible | {words.covering(*place) for place in proposed}
    widened = (wider for span in tagged for wider in _widened(words, *span))
    phrases = {tuple(words.texts[first:end]) for first, end in (*seeds, *widened)}
    for definition in analysis.definitions:
        head = words.covering(definition.long_start, definition.long_end)[1] - 1
        if 1 - probabilities[head, OUTSIDE] > _POSSIBLE_LONG_FORM:
            short = singular(definition.short)
            phrases |= {tuple(word_texts(form)) for form in (short, f"{short}s")}
    found = seeds | {
        (first, first + len(phrase))
        for first, phrase in words.find(p for p in phrases if 0 < len(p) <= _MAX_SOUGHT_WORDS)
        if not words.is_mid_word(words.starts.item(first))
        if not words.is_mid_word(words.ends.item(first + len(phrase) - 1))
    }
    ordered = sorted(found)
    firsts, ends = np.array(ordered, dtype=np.int64).reshape(-1, 2).T
    return Candidates(words, firsts, ends, np.array([span in tagged for span in ordered], bool))


def phrase_key(name: str) -> str:
    """The same for a phrase's plural, and for a word with a capital at the start of a sentence."""
    is_word = len(name) > 3 and name[1:].islower()
    return name.lower().removesuffix("s") if is_word else singular(name)


def _widened(words: Words, first: int, end: int) -> Iterator[tuple[int, int]]:
    """The network may stop short inside a code, as in `ABL|-N`."""
    glued_after = _glued_run(words.gaps[end : end + _MAX_REACH])
    glued_before = _glued_run(words.gaps[max(first - _MAX_REACH + 1, 1) : first + 1][::-1])
    for reach in range(_MIN_REACH, glued_after + 1):
        if (last := words.texts[end + reach - 1]).isalnum() and not last.islower():
            yield first, end + reach
    for reach in range(_MIN_REACH, glued_before + 1):
        if words.texts[first - reach].isalnum():
            yield first - reach, end


def _glued_run(gaps: Indexes) -> int:
    return len(list(takewhile(GLUED.__eq__, gaps.tolist())))
