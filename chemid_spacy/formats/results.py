"""The record of JSONL and Parquet, and the rows of the two result tables."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from chemid_spacy.article.model import COMPOUND_LABEL, LABELS, Article, Mention
from chemid_spacy.formats.metadata import IDENTITY_KEYS

MENTION_COLUMNS = ("article", "section", "start", "end", "text", "ids", "name", "score", "sentence")
CHEMICAL_COLUMNS = ("article", "id", "name", "count", "centrality", "forms", "sections", "inexact")
RECORD_KEYS = ("id", "text", "mentions")
# What a record always tells of its article, with null for what is not known.
CITATION_KEYS = ("title", "year", "journal", "doi", "pmid")
# A table or a list has no full stops, and would be repeated whole for each mention in it.
MAX_CONTEXT = 500


@dataclass(frozen=True)
class Extras:
    """The options that shape results: --keep, --with, --under and --substructure.

    `typed` says that tables show `type`, and `structures` that `chem_structures` runs.
    """

    keep: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    under: tuple[str, ...] = ()
    typed: bool = False
    substructure: tuple[str, ...] = ()
    structures: bool = False

    def beside(self, columns: Collection[str]) -> "Extras":
        """Without the keys of --with that are among a table's own columns."""
        return replace(self, facts=tuple(key for key in self.facts if key not in columns))

    def header(self, columns: Sequence[str]) -> list[str]:
        last = [*self.facts, *(["type"] if self.typed else [])]
        return [*columns, *self.kept_names([*columns, *last]), *last]

    def kept_names(self, taken: Collection[str]) -> list[str]:
        return [free_name(name, taken, "article_") for name in self.keep]

    def cells(self, meta: Mapping[str, Any], facts: Mapping[str, Any], label: str) -> list[object]:
        kept = [as_cell(value_of(meta, name)) for name in self.keep]
        return [*kept, *(as_cell(facts.get(key)) for key in self.facts), *[label] * self.typed]

    def recorded(self, meta: Mapping[str, Any]) -> dict[str, Any]:
        """The part of an article's metadata that its record holds."""
        known = {key: meta.get(key) for key in CITATION_KEYS}
        known |= {key: meta[key] for key in IDENTITY_KEYS if meta.get(key)}
        kept = (value_of(meta, name) for name in self.keep)
        return known | dict(zip(self.kept_names(RECORD_KEYS), kept, strict=True))


NO_EXTRAS = Extras()


@dataclass(frozen=True)
class Described(Mention):
    """A mention with the values that --with asks for."""

    facts: Mapping[str, Any] = field(default_factory=dict, hash=False)


def free_name(name: str, taken: Collection[str], prefix: str) -> str:
    while name.casefold() in (other.strip().casefold() for other in taken):
        name = prefix + name
    return name


def value_of(meta: Mapping[str, Any], name: str) -> Any:
    """Letter case and outer spaces count only in a tie."""
    if name in meta:
        return meta[name]
    folded = name.casefold()
    return next((value for key, value in meta.items() if key.strip().casefold() == folded), None)


def as_cell(value: object) -> object:
    if isinstance(value, list | tuple):
        return "|".join(str(as_cell(item)) for item in value if item is not None)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value


def facts_of(mention: Mention) -> Mapping[str, Any]:
    return mention.facts if isinstance(mention, Described) else {}


def written_mentions(article: Article) -> list[Mention]:
    return [m for m in article.mentions if m.label in LABELS or m.label == COMPOUND_LABEL]


def article_record(article: Article) -> dict[str, Any]:
    mentions = [
        {
            "start": mention.start,
            "end": mention.end,
            "text": article.text[mention.start : mention.end],
            "ids": mention.ids,
            "name": mention.name,
            "score": mention.score if mention.ids else None,
            "section": article.passage_at(mention.start).section,
            "type": mention.label,
            "match": mention.match,
            **facts_of(mention),
        }
        for mention in written_mentions(article)
    ]
    meta = {key: value for key, value in article.meta.items() if key not in RECORD_KEYS}
    return {"id": article.id, "text": article.text, "mentions": mentions, **meta}


def sentence_around(bounds: Sequence[int], start: int, end: int) -> tuple[int, int]:
    """`bounds` are where the sentences start, from 0, and then where the text ends."""
    opening = bounds[bisect_right(bounds, start) - 1]
    closing = bounds[bisect_right(bounds, end - 1)]
    return max(opening, start - MAX_CONTEXT), min(closing, end + MAX_CONTEXT)


def mention_rows(
    article: Article, sentence_starts: Sequence[int], extras: Extras
) -> Iterator[list[object]]:
    bounds = [0, *sentence_starts, len(article.text)]
    for mention in written_mentions(article):
        passage, offset = article.passage_at(mention.start), article.source_offset(mention.start)
        start, end = sentence_around(bounds, mention.start, mention.end)
        yield [
            article.id,
            passage.section,
            offset,
            offset + mention.end - mention.start,
            article.text[mention.start : mention.end],
            ",".join(mention.ids),
            mention.name,
            mention.score if mention.ids else None,
            article.text[max(start, passage.start) : min(end, passage.end)],
            *extras.cells(article.meta, facts_of(mention), mention.label),
        ]


def chemical_rows(article_id: str, ranked: Iterable[Mapping[str, Any]]) -> Iterator[list[object]]:
    for chemical in ranked:
        yield [
            article_id,
            chemical["id"],
            chemical["name"],
            chemical["count"],
            round(chemical["centrality"], 2),
            "|".join(chemical["forms"]),
            "|".join(chemical["sections"]),
            chemical["inexact"],
        ]
