"""Parquet, with the columns of JSONL."""

from collections.abc import Iterable
from typing import IO, Any

from chemid_spacy.article.model import Article
from chemid_spacy.formats.metadata import IDENTITY_KEYS
from chemid_spacy.formats.results import (
    CITATION_KEYS,
    RECORD_KEYS,
    Extras,
    article_record,
    as_cell,
)

_CHARACTERS_PER_GROUP = 8_000_000
_ROWS_PER_GROUP = 10_000
_NUMBERS, _DELETED = ("year", "pubmed_version"), "pubmed_deleted"


def result_schema(extras: Extras) -> Any:
    import pyarrow as pa

    scalars = dict.fromkeys(("formula", "label", "structure_source"), pa.string())
    scalars |= {"charge": pa.int64(), "listed": pa.bool_()}
    facts = extras.beside(["match"]).facts
    mention = pa.struct(
        [
            ("start", pa.int64()),
            ("end", pa.int64()),
            ("text", pa.string()),
            ("ids", pa.list_(pa.string())),
            ("name", pa.string()),
            ("score", pa.float64()),
            ("section", pa.string()),
            ("type", pa.string()),
            ("match", pa.string()),
            *((key, scalars.get(key, pa.list_(pa.string()))) for key in facts),
        ]
    )
    about = dict.fromkeys([*CITATION_KEYS, *extras.kept_names(RECORD_KEYS), *IDENTITY_KEYS])
    types = dict.fromkeys(_NUMBERS, pa.int64()) | {_DELETED: pa.bool_()}
    return pa.schema(
        [
            ("id", pa.string()),
            ("text", pa.string()),
            ("mentions", pa.list_(mention)),
            *((key, types.get(key, pa.string())) for key in about),
        ]
    )


def write_parquet(articles: Iterable[Article], file: IO[bytes], extras: Extras) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = result_schema(extras)
    about = schema.names[len(RECORD_KEYS) :]
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        rows, characters = [], 0
        for record in map(article_record, articles):
            rows.append(record | {key: _typed(key, record.get(key)) for key in about})
            characters += len(record["text"])
            if characters >= _CHARACTERS_PER_GROUP or len(rows) == _ROWS_PER_GROUP:
                writer.write_table(pa.Table.from_pylist(rows, schema))
                rows, characters = [], 0
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _typed(key: str, value: Any) -> int | str | None:
    """A column has one type in every shard, whatever the articles in that shard hold."""
    text = None if value is None else str(as_cell(value))
    if key == _DELETED:
        return value is True or None
    if key in _NUMBERS:
        return int(text) if text and text.isdecimal() and len(text) <= 4 else None
    return text
