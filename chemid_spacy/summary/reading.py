"""Read back the records that `chemid tag` wrote as JSONL or Parquet, one at a time."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM, open_input
from chemid_spacy.summary.records import Mention, Record, as_record

_PARQUET = b"PAR1"
_ROWS_AT_ONCE = 256
_NOT_RESULTS = "not the JSONL or Parquet that chemid tag writes; run chemid tag -o results.jsonl"
_split = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_mentions = msgspec.json.Decoder(list[Mention]).decode
_value = msgspec.json.Decoder().decode


def read_results(
    path: Path,
    on_error: Callable[[InputError], None],
    complete: Callable[[dict[str, Any]], dict[str, Any]] | None = None,
) -> Iterator[Record]:
    """`complete` adds to each record what its file may lack."""
    name = "standard input" if path == STANDARD_STREAM else path
    try:
        with open_input(path) as stream:
            is_parquet = stream.peek().startswith(_PARQUET)
            values = _rows(path) if is_parquet else _lines(stream, _plain if complete else _typed)
            for number, (where, value) in enumerate(values):
                if not number and not (isinstance(value, dict) and "mentions" in value):
                    raise InputError(f"{where}: {_NOT_RESULTS}")
                try:
                    if not isinstance(value, dict):
                        raise InputError("not a JSON object in UTF-8")
                    record = as_record(value)
                except InputError as error:
                    on_error(InputError(f"{name}: {where}: {error}"))
                else:
                    yield as_record(complete(_regular(value))) if complete else record
    except InputError as error:
        on_error(InputError(f"{name}: {error}"))


def _regular(fields: dict[str, Any]) -> dict[str, Any]:
    """With the types that `chemid tag` writes, which another program may have changed."""
    typed = msgspec.convert(fields["mentions"], list[Mention], strict=False)
    mentions = [
        given | {"start": mention.start, "end": mention.end, "ids": [*(mention.ids or ())]}
        for given, mention in zip(fields["mentions"], typed, strict=True)
    ]
    return fields | {"mentions": mentions}


def _lines(stream: Any, parse: Callable[[bytes], object]) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(stream, 1):
        stream.raw.count = 0
        if not line.isspace():
            yield f"line {number}", parse(line)


def _typed(line: bytes) -> object:
    """Most of a line is mentions, and making no dict of each is several times as fast."""
    try:
        fields = _split(line).items()
        return {key: (_mentions if key == "mentions" else _value)(raw) for key, raw in fields}
    except (ValueError, msgspec.DecodeError, RecursionError):
        return _plain(line)


def _plain(line: bytes) -> object:
    """Also takes a byte order mark, and the NaN that Python writes. None if it is no JSON."""
    with suppress(ValueError, RecursionError):
        value = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None)
        # Raises unless each half of a surrogate pair has its other half.
        msgspec.json.encode(value)
        return value
    return None


def _rows(path: Path) -> Iterator[tuple[str, object]]:
    if not find_spec("pyarrow"):
        raise InputError('Parquet needs the parquet extra: pip install "en_chemid[parquet]"')
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not path.is_file():
        raise InputError("Parquet cannot be read from a pipe; name the file")
    try:
        with pq.ParquetFile(path, pre_buffer=False) as file:
            batches = file.iter_batches(_ROWS_AT_ONCE, use_threads=False)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                yield f"row {number}", row
    except (pa.ArrowException, OSError):
        raise InputError("a damaged or gzipped Parquet file") from None
