"""Split text between letters, digits and punctuation, where chemical names begin and end."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# What stands before a word.
GLUED, SPACED, NEW_PASSAGE = 0, 1, 2
# The size of each of several caches by word. Twice this would take 15 MB more.
REMEMBERED_WORDS = 1 << 13
_CLAUSE_MARKS = frozenset(",;.:")

_DIGIT = r"\d²³¹⁰⁴-⁹₀-₉"
_GREEK = r"µ\u0391-\u03c9"
_LETTER = rf"[^\W_{_DIGIT}{_GREEK}]"
# Combining accents, soft hyphens and word joiners sit inside a word.
_JOINER = r"[\u0300-\u036f\u00ad\u2060]"
_WORD = rf"{_LETTER}+(?:{_JOINER}+{_LETTER}*)*|[{_DIGIT}]+|[{_GREEK}]+|\S"
_AROUND_WORD = re.compile(rf"(?=\S)({_WORD})")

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
    def _distinct(self) -> tuple[dict[str, int], NDArray[np.int64]]:
        return numbered(self.texts)

    def mapped(self, describe: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """What `describe` says of each word, asked once for each spelling."""
        numbers, by_word = self._distinct
        return np.fromiter(map(describe, numbers), dtype, len(numbers))[by_word]

    def rows(self, describe: Callable[[str, Any], bytes], table: object) -> NDArray[np.int32]:
        """The same for several numbers a word, which `describe` has `packed`."""
        numbers, by_word = self._distinct
        return unpacked(list(map(describe, numbers, repeat(table))))[by_word]

    @cached_property
    def in_clauses(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The alphanumeric words, and how many of them each one's clause has from there on."""
        begins = self.gaps == NEW_PASSAGE
        is_mark = self.mapped(_CLAUSE_MARKS.__contains__, bool)
        begins[1:] |= is_mark[:-1] & (self.gaps[1:] != GLUED)
        places = np.flatnonzero(self.mapped(lambda text: text[0].isalnum(), bool))
        clauses = np.cumsum(begins)[places]
        return places, clauses.searchsorted(clauses, "right") - np.arange(len(places))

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
        for first in np.flatnonzero(self.mapped(lengths.__contains__, bool)).tolist():
            for length in lengths[self.texts[first]]:
                phrase = tuple(self.texts[first : first + length])
                if len(phrase) == length and phrase in wanted:
                    if length == 1 or NEW_PASSAGE not in self.gaps[first + 1 : first + length]:
                        yield first, phrase


def packed(*numbers: int) -> bytes:
    """A row takes less of a cache this way, and is much quicker to put in an array."""
    return array("i", numbers).tobytes()


def unpacked(rows: list[bytes]) -> NDArray[np.int32]:
    return np.frombuffer(b"".join(rows), np.int32).reshape(len(rows), -1 if rows else 1)


def numbered(texts: list[str]) -> tuple[dict[str, int], NDArray[np.int64]]:
    """A number for each spelling, and each text's number."""
    numbers = dict(zip(dict.fromkeys(texts), count()))
    return numbers, np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))


def split_words(text: str) -> Words:
    parts = _AROUND_WORD.split(text)[:-1]
    edges = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    gaps = np.fromiter(map(gap_kind, parts[::2]), np.int64, len(parts) // 2)
    gaps[:1] = NEW_PASSAGE
    return Words(text, parts[1::2], edges[::2].copy(), edges[1::2].copy(), gaps)


@lru_cache(maxsize=256)
def gap_kind(whitespace: str) -> int:
    """A blank line or a paragraph separator ends a passage; one line break does not."""
    if not whitespace:
        return GLUED
    line_breaks = len(f"{whitespace}.".splitlines()) - 1
    return NEW_PASSAGE if line_breaks > 1 or "\u2029" in whitespace else SPACED
