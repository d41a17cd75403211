"""A table of names, searched by key or by similar spelling."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.keys import loses_its_locant, name_key, same_symbols
from chemid_spacy.lexicon.strings import Strings, narrowed
from chemid_spacy.lexicon.trigrams import TrigramIndex
from chemid_spacy.text.spelling import uninverted

_BLOCK, _MAX_REMEMBERED = 32, 4096
_MAX_SEARCHED_LENGTH = 40


class Source(IntEnum):
    """Where a name comes from. `WORD` is a brand or other nickname that is an English word."""

    UNKNOWN = 0
    MESH_PREFERRED = 1
    MESH_ENTRY = 2
    MESH_PERMUTED = 3
    MESH_BRAND = 4
    MESH_CODE = 5
    CHEBI = 6
    PUBCHEM = 7
    UNII_OFFICIAL = 8
    UNII_COMMON = 9
    UNII_SYSTEMATIC = 10
    UNII_CODE = 11
    UNII_BRAND = 12
    WORD = 13


# A near miss of a code or a word says nothing, and a permuted term repeats another.
_EXACT_ONLY = (Source.MESH_PERMUTED, Source.MESH_CODE, Source.UNII_CODE, Source.WORD)
_SEARCHED_IF_SHORT = (Source.UNII_COMMON, Source.UNII_SYSTEMATIC, Source.UNII_BRAND)


class Name(NamedTuple):
    """A name, the `kb_id_` that it stands for, and how much its source is trusted."""

    text: str
    kb_id: str
    weight: float = 1.0


class SourcedName(NamedTuple):
    text: str
    kb_id: str
    weight: float
    source: Source = Source.UNKNOWN


@dataclass(frozen=True)
class NameTable:
    """Rows are grouped by id, in the order of `kb_ids`, and otherwise keep their order."""

    texts: Strings
    kb_ids: Strings
    owners: NDArray[np.uint32]
    weights: NDArray[np.float16]
    hashes: NDArray[np.uint32]
    hashed_rows: NDArray[np.uint32]
    trigrams: TrigramIndex
    sources: NDArray[np.uint8] | None = None

    @classmethod
    def build(cls, names: Iterable[Name | SourcedName]) -> "NameTable":
        rows = sorted((SourcedName(*name) for name in names), key=lambda name: name.kb_id)
        numbers = {kb_id: n for n, kb_id in enumerate(dict.fromkeys(row.kb_id for row in rows))}
        keys = [key_of(row.text) for row in rows]
        hashes = np.array([_hash(key) for key in keys], dtype=np.uint32)
        order = np.argsort(hashes, kind="stable").astype(np.uint32)
        return cls(
            Strings.of(row.text for row in rows),
            Strings.of(numbers),
            np.array([numbers[row.kb_id] for row in rows], dtype=np.uint32),
            np.array([row.weight for row in rows], dtype=np.float16),
            hashes[order],
            order,
            TrigramIndex.build(keys, list(_are_searched(rows, keys))),
            np.array([row.source for row in rows], dtype=np.uint8),
        )

    def __iter__(self) -> Iterator[Name]:
        return map(self.row, range(len(self.texts)))

    def matching(self, name: str) -> list[Name]:
        """The names that spell this one."""
        return [self.row(row) for row in self.matching_rows(name)]

    def matching_rows(self, name: str) -> list[int]:
        key = name_key(name)
        code = _hash(key)
        first = end = int(self.hashes.searchsorted(np.uint32(code)))
        while end < len(self.hashes) and self.hashes.item(end) == code:
            end += 1
        return [
            row
            for row in self.hashed_rows[first:end].tolist()
            if key and key_of(text := self.texts[row]) == key
            if same_symbols(name, uninverted(text)) and not loses_its_locant(name, text)
        ]

    def rows_with_keys(self, keys: Set[str]) -> list[int]:
        """The rows that have any of many keys, most of which are absent."""
        codes = np.sort(np.fromiter(map(_hash, keys), np.uint32, len(keys)))
        firsts, ends = (self.hashes.searchsorted(codes, side) for side in ("left", "right"))
        places = (n for i in np.flatnonzero(ends - firsts) for n in range(firsts[i], ends[i]))
        return [
            row for row in map(self.hashed_rows.item, places) if key_of(self.texts[row]) in keys
        ]

    def similar(self, name: str, count: int) -> list[Name]:
        return [self.row(row) for row in self.trigrams.nearest(name_key(name), count)]

    def number_of(self, kb_id: str) -> int | None:
        if (number := self._numbers.get(kb_id)) is None:
            number = self._searched_number(kb_id)
            if len(self._numbers) > _MAX_REMEMBERED:
                self._numbers.clear()
            if number is not None:
                self._numbers[kb_id] = number
        return number

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {}

    def _searched_number(self, kb_id: str) -> int | None:
        block = bisect_right(self._signposts, kb_id) * _BLOCK
        number = bisect_left(
            self.kb_ids, kb_id, max(block - _BLOCK, 0), min(block, len(self.kb_ids))
        )
        return number if number < len(self.kb_ids) and self.kb_ids[number] == kb_id else None

    @cached_property
    def _signposts(self) -> list[str]:
        """The first id of each block, in a list, which is far quicker to search."""
        return [self.kb_ids[number] for number in range(0, len(self.kb_ids), _BLOCK)]

    def rows_of(self, number: int) -> range:
        return range(*self.owners.searchsorted(np.array([number, number + 1], np.uint32)).tolist())

    def row(self, row: int) -> Name:
        return Name(self.texts[row], self.kb_ids[self.owners.item(row)], self.weights.item(row))

    def sourced(self, row: int) -> SourcedName:
        source = Source.UNKNOWN if self.sources is None else Source(self.sources.item(row))
        return SourcedName(*self.row(row), source)

    def to_files(self, stem: str) -> dict[str, bytes]:
        arrays = {
            **self.texts.to_arrays("texts"),
            **self.kb_ids.to_arrays("kb_ids"),
            "sizes": narrowed(np.bincount(self.owners, minlength=len(self.kb_ids))),
            **({} if self.sources is None else {"sources": self.sources}),
            "weights": self.weights,
            "hashes": self.hashes,
            "hashed_rows": self.hashed_rows,
        }
        return {
            f"{stem}.npz": pack_arrays(arrays),
            f"{stem}_trigrams.npz": pack_arrays(self.trigrams.to_arrays()),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], stem: str) -> "NameTable":
        arrays = unpack_arrays(files[f"{stem}.npz"])
        if (owners := arrays.get("owners")) is None:
            owners = np.arange(len(arrays["sizes"]), dtype=np.uint32).repeat(arrays["sizes"])
        return cls(
            Strings.from_arrays(arrays, "texts"),
            Strings.from_arrays(arrays, "kb_ids"),
            owners,
            arrays["weights"],
            arrays["hashes"],
            arrays["hashed_rows"],
            TrigramIndex.from_arrays(unpack_arrays(files[f"{stem}_trigrams.npz"])),
            arrays.get("sources"),
        )


def key_of(listed_name: str) -> str:
    """MeSH lists `Acids, Fatty`, which articles write `fatty acids`."""
    return name_key(uninverted(listed_name))


def _are_searched(rows: list[SourcedName], keys: list[str]) -> Iterator[bool]:
    """Which rows go into the trigram index. A concept needs each of its keys there once."""
    listed: set[tuple[str, str]] = set()
    for (_, kb_id, _, source), key in zip(rows, keys, strict=True):
        is_long = source in _SEARCHED_IF_SHORT and len(key) > _MAX_SEARCHED_LENGTH
        is_repeat = source != Source.UNKNOWN and (kb_id, key) in listed
        is_searched = not (source in _EXACT_ONLY or is_long or is_repeat)
        if is_searched:
            listed.add((kb_id, key))
        yield is_searched


def _hash(key: str) -> int:
    return crc32(key.encode(errors="replace"))
