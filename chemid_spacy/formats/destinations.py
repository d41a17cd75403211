"""Choose the output format, and make an output file appear whole or not at all."""

import codecs
import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.replacing import PARTIAL_FILES as PARTIAL_FILES
from chemid_spacy.formats.replacing import replacing
from chemid_spacy.formats.streams import STANDARD_STREAM, extension
from chemid_spacy.formats.tables.sheet_writing import Sheet, write_workbook
from chemid_spacy.formats.tables.writing import CONTROLS, write_table


class OutputFormat(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"
    BIOC_XML = "bioc-xml"
    BIOC_JSON = "bioc-json"
    PUBTATOR = "pubtator"
    TSV = "tsv"
    CSV = "csv"
    SPACY = "spacy"
    HTML = "html"
    XLSX = "xlsx"
    SDF = "sdf"


class Rows(StrEnum):
    MENTION = "mention"
    CHEMICAL = "chemical"
    COMPOUND = "compound"


DELIMITED = (OutputFormat.TSV, OutputFormat.CSV)
BINARY = (OutputFormat.SPACY, OutputFormat.PARQUET, OutputFormat.XLSX)
_FORMATS_OF_ROWS = {
    Rows.CHEMICAL: DELIMITED,
    Rows.COMPOUND: (*DELIMITED, OutputFormat.XLSX, OutputFormat.SDF),
}
# A name, or a file that the caller has opened and will close.
Target = Path | IO[Any]


def chosen_format(path: Path, format: str | None, among: Iterable[str]) -> OutputFormat:
    """The named format, or else the one that the extension stands for, or TSV on a stream."""
    extensions = {f".{kind.removeprefix('bioc-')}": kind for kind in among}
    default = OutputFormat.TSV if path == STANDARD_STREAM else extensions.get(extension(path))
    if not (chosen := format or default):
        raise InputError(
            f"{path}: end the name in one of {' '.join(extensions)}, or name the format with --to"
        )
    return OutputFormat(chosen)


def output_format(path: Path, format: str | None, by: str) -> OutputFormat:
    chosen = chosen_format(path, format, OutputFormat)
    if chosen not in (fitting := _FORMATS_OF_ROWS.get(Rows(by), (chosen,))):
        *others, last = fitting
        raise InputError(f"--by {by} is for {', '.join(others)} and {last}, not {chosen}")
    if chosen == OutputFormat.PARQUET and not find_spec("pyarrow"):
        raise InputError('Parquet needs the parquet extra: pip install "en_chemid[parquet]"')
    return chosen


@contextmanager
def open_output(path: Target) -> Iterator[Any]:
    """A binary file, gzipped if its name ends in `.gz`."""
    if isinstance(path, io.TextIOBase):
        raise InputError("this format is binary: open the file with the mode 'wb'")
    if not isinstance(path, Path):
        yield path
    elif path == STANDARD_STREAM:
        yield sys.stdout.buffer
    elif path.suffix.lower() == ".gz":
        with _replacing(path) as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
            yield packed
    else:
        with _replacing(path) as file:
            yield file


@contextmanager
def open_text_output(path: Target) -> Iterator[Any]:
    if isinstance(path, io.TextIOBase):
        yield path
        return
    with open_output(path) as binary:
        yield (_TerminalWriter if binary.isatty() else codecs.getwriter("utf-8"))(binary)
        binary.flush()


def write_sheet(
    sheet: Sheet, path: Target, format: OutputFormat, keep_spacing: bool = False
) -> None:
    """One table, as TSV, CSV or a workbook."""
    if format == OutputFormat.XLSX:
        with open_output(path) as binary:
            write_workbook([sheet], binary)
        return
    with open_text_output(path) as file:
        if format == OutputFormat.CSV and path != STANDARD_STREAM and file is not path:
            # Without it Excel garbles the Greek letters.
            file.write("\ufeff")
        delimiter = "," if format == OutputFormat.CSV else "\t"
        write_table(sheet.header, sheet.rows, file, delimiter, keep_spacing)


class _TerminalWriter(codecs.StreamWriter):
    """A terminal would obey the control characters in an article."""

    def encode(self, input: str, errors: str = "strict") -> tuple[bytes, int]:
        return CONTROLS.sub(" ", input).encode(), len(input)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():
        # A device or a pipe must stay one.
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"{path}: no permission to write it")
    with replacing(target) as file:
        yield file
