"""Parquet, with the columns of JSONL."""

from collections.abc import Iterable
from typing import IO, Any

from chemid_spacy.article.model import Article
from chemid_spacy.formats.results import (
    CITATION_KEYS,
    RECORD_KEYS,
    Extras,
    article_record,
    as_cell,
)

_CHARACTERS_PER_GROUP = 8_000_000
_ROWS_PER_GROUP = 10_000


def write_parquet(articles: Iterable[Article], file: IO[bytes], extras: Extras) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    scalars = {"formula": pa.string(), "charge": pa.int64()}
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
            *((key, scalars.get(key, pa.list_(pa.string()))) for key in extras.facts),
        ]
    )
    about = dict.fromkeys([*CITATION_KEYS, *extras.kept_names(RECORD_KEYS)])
    schema = pa.schema(
        [
            ("id", pa.string()),
            ("text", pa.string()),
            ("mentions", pa.list_(mention)),
            *((key, pa.int64() if key == "year" else pa.string()) for key in about),
        ]
    )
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
    if key == "year":
        return int(text) if text and text.isdecimal() and len(text) <= 4 else None
    return text
