"""Split text between letters, digits and punctuation, where chemical names begin and end."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

# What stands before a word.
GLUED, SPACED, NEW_PASSAGE = 0, 1, 2

_DIGIT = r"\d²³¹⁰⁴-⁹₀-₉"
_GREEK = r"µ\u0391-\u03c9"
_LETTER = rf"[^\W_{_DIGIT}{_GREEK}]"
# Combining accents, soft hyphens and word joiners sit inside a word.
_JOINER = r"[\u0300-\u036f\u00ad\u2060]"
_WORD = rf"{_LETTER}+(?:{_JOINER}+{_LETTER}*)*|[{_DIGIT}]+|[{_GREEK}]+|\S"
_GAP_AND_WORD = re.compile(rf"(\s*)({_WORD})")

word_texts = re.compile(_WORD).findall


@dataclass(frozen=True)
class Words:
    """A text's words as parallel sequences. Whitespace is never a word."""

    text: str
    texts: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    gaps: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def are_alphanumeric(self) -> list[bool]:
        return [text[0].isalnum() for text in self.texts]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of words that overlap a character range."""
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))

    def is_mid_word(self, edge: int) -> bool:
        """Whether letters or digits stand on both sides of a character position."""
        return 0 < edge < len(self.text) and self.text[edge - 1 : edge + 1].isalnum()

    def find(self, phrases: Iterable[tuple[str, ...]]) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Yield (first word, phrase) for each occurrence inside one passage, in text order."""
        wanted, lengths = set(phrases), defaultdict(list)
        for word, length in sorted({(phrase[0], len(phrase)) for phrase in wanted}):
            lengths[word].append(length)
        for first, text in enumerate(self.texts):
            for length in lengths.get(text, ()):
                phrase = tuple(self.texts[first : first + length])
                if len(phrase) == length and phrase in wanted:
                    if length == 1 or NEW_PASSAGE not in self.gaps[first + 1 : first + length]:
                        yield first, phrase


# Several components split the same article in turn.
@lru_cache(maxsize=1)
def split_words(text: str) -> Words:
    # Trailing whitespace would be rescanned from each of its characters.
    pairs = _GAP_AND_WORD.findall(text.rstrip())
    texts = [word for _, word in pairs]
    lengths = np.array([len(word) for word in texts], dtype=np.int64)
    ends = np.cumsum(np.array([len(gap) for gap, _ in pairs], dtype=np.int64) + lengths)
    gaps = np.array([gap_kind(gap) for gap, _ in pairs], dtype=np.int64)
    gaps[:1] = NEW_PASSAGE
    return Words(text, texts, ends - lengths, ends, gaps)


@lru_cache(maxsize=256)
def gap_kind(whitespace: str) -> int:
    """A blank line or a paragraph separator ends a passage; one line break does not."""
    if not whitespace:
        return GLUED
    line_breaks = len(f"{whitespace}.".splitlines()) - 1
    return NEW_PASSAGE if line_breaks > 1 or "\u2029" in whitespace else SPACED
