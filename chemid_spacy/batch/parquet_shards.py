"""Give the Parquet shards that an earlier release wrote the columns of today's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.formats.destinations import open_output
from chemid_spacy.formats.results import Extras
from chemid_spacy.formats.tables.parquet import result_schema


def widen_shards(shards: Sequence[Path], extras: Extras) -> Iterator[int]:
    """If their schemas differ, give all today's, and yield those rewritten.

    pandas and pyarrow take a folder's columns from its first file.
    """
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema, is_even = result_schema(extras), len({*map(pq.read_schema, shards)}) < 2
    for number, path in enumerate(() if is_even else shards):
        if pq.read_schema(path) == schema:
            continue
        with (
            open_output(path) as file,
            pq.ParquetFile(path) as old,
            pq.ParquetWriter(file, schema, compression="zstd") as writer,
        ):
            for group in range(old.num_row_groups):
                rows = old.read_row_group(group).to_pylist()
                for mention in (mention for row in rows for mention in row["mentions"]):
                    mention.setdefault("type", CHEMICAL)
                writer.write_table(pa.Table.from_pylist(rows, schema))
        yield number
