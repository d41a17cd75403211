"""A user's own names and block list, which win over everything built in."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from chemid_spacy.lexicon.keys import joins_words, name_key, plain_name, same_symbols
from chemid_spacy.text.spelling import fold_letters
from chemid_spacy.text.words import GLUED, NEW_PASSAGE, split_words


class Entry(NamedTuple):
    """`kb_id` is None for a blocked name."""

    name: str
    kb_id: str | None
    preferred_name: str | None = None


@dataclass(frozen=True)
class Vocabulary:
    """Of entries that spell one name, the exact spelling wins, and then the later one."""

    entries: tuple[Entry, ...] = field(default=())

    def __bool__(self) -> bool:
        return bool(self.entries)

    def extended(self, entries: Iterable[Entry]) -> "Vocabulary":
        return Vocabulary((*self.entries, *entries))

    def kb_id(self, name: str) -> str | None:
        entry = self._entry(name)
        return entry.kb_id if entry else None

    def blocks(self, name: str) -> bool:
        entry = self._entry(name)
        return entry is not None and entry.kb_id is None

    @cached_property
    def names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for entry in self.entries:
            if entry.kb_id:
                names.setdefault(entry.kb_id, []).append(entry.name)
        return names

    @cached_property
    def preferred_names(self) -> dict[str, str]:
        return {e.kb_id: e.preferred_name for e in self.entries if e.kb_id and e.preferred_name}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """The leftmost longest names that stand as whole words inside one passage."""
        words = split_words(text)
        texts, gaps = [*words.texts, ""], [*words.gaps.tolist(), NEW_PASSAGE]
        starts, ends = words.starts.tolist(), words.ends.tolist()
        letters = {word: _letters(word) for word in set(texts)}

        def is_edge(index: int) -> bool:
            return gaps[index] != GLUED or not (letters[texts[index - 1]] and letters[texts[index]])

        reached = 0
        for first in range(len(words)):
            if starts[first] < reached or not letters[texts[first]] or not is_edge(first):
                continue
            seen, best, n_marks = "", None, 0
            for last in range(first, len(words)):
                seen += letters[texts[last]]
                n_marks = 0 if letters[texts[last]] else n_marks + 1
                if n_marks > 4 or not (seen in self._prefixes or seen[:-1] in self._prefixes):
                    break
                if not n_marks and is_edge(last + 1):
                    best = self._span(text, starts[first], ends[last], reached) or best
                if gaps[last + 1] == NEW_PASSAGE:
                    break
            if best:
                yield best
                reached = best[1]

    def _span(self, text: str, start: int, end: int, earliest: int) -> tuple[int, int] | None:
        """Take in the marks that the entry opens and ends with, as in `(+)-XK1` or `Zn2+`."""
        primed = end + (plain_name(text[end : end + 1]) == "'")
        entry = self._entry(text[start:primed]) or self._entry(text[start:end])
        if entry is None or entry.kb_id is None:
            return None
        if _crosses_clause(text[start:end], entry.name) or joins_words(text[start:end], entry.name):
            return None
        name = plain_name(entry.name)
        places = [i for i, char in enumerate(name) if char.isalnum()]
        before, after = name[: places[0]], name[places[-1] + 1 :]
        if (
            start - len(before) >= earliest
            and plain_name(text[start - len(before) : start]) == before
        ):
            start -= len(before)
        if plain_name(text[end : end + len(after)]) == after:
            end += len(after)
        return start, end

    def _entry(self, name: str) -> Entry | None:
        entries = [e for e in self._by_key.get(name_key(name), ()) if same_symbols(name, e.name)]
        exact = [entry for entry in entries if plain_name(entry.name) == plain_name(name)]
        return (exact or entries)[-1] if entries else None

    @cached_property
    def _by_key(self) -> dict[str, list[Entry]]:
        by_key: dict[str, list[Entry]] = {}
        for entry in self.entries:
            by_key.setdefault(name_key(entry.name), []).append(entry)
        return by_key

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        spellings = (_letters(entry.name) for entry in self.entries if entry.kb_id)
        return frozenset(key[:size] for key in spellings for size in range(1, len(key) + 1))

    def to_bytes(self) -> bytes:
        return json.dumps(self.entries).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Vocabulary":
        return cls(tuple(Entry(*fields) for fields in json.loads(data)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold_letters(text)))


def _crosses_clause(found: str, name: str) -> bool:
    """`XK-12` is not in `... XK. 12 rats` or in `XK (12 mg)`."""
    found, name = plain_name(found), plain_name(name)
    marks = (". ", ", ", "; ", ": ", "(", ")", "[")
    return any(mark in found and mark[0] not in name for mark in marks)
