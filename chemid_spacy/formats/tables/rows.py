"""Read a CSV, TSV or .xlsx file as it stands, row for row."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from chemid_spacy.formats.records import InputError, as_text, logger
from chemid_spacy.formats.results import free_name
from chemid_spacy.formats.streams import STANDARD_STREAM, extension, open_input
from chemid_spacy.formats.tables.delimited import delimited_tables
from chemid_spacy.formats.tables.spoilt_cells import (
    Unstored,
    cas_number,
    is_date,
    spoilt,
    taken_for_date,
)
from chemid_spacy.formats.tables.table import NoHeader, Table, filled
from chemid_spacy.formats.tables.workbook import workbook_tables

_MAX_WARNINGS = 20


def read_rows(path: Path, column: str, encoding: str | None = None) -> Iterator[list[Any]]:
    """The header, then every row in order, blank ones too, each as long as the header.

    The rows of all sheets that name `column`, or of tables joined end to end, come under one
    header. Several sheets add a column with their names. A workbook's cells keep their types,
    with None for an empty one. A bad row raises InputError.
    """
    name = "standard input" if path == STANDARD_STREAM else path
    warnings: list[str] = []
    try:
        with open_input(path) as stream:
            tables = _tables(stream, extension(path), column, encoding, warnings)
            read = [(table, [*_rows(table, column, warnings)]) for table in tables]
    except InputError as error:
        cause = str(error)
        if isinstance(error, NoHeader) and error.first:
            cause = f"no column {column!r} among {error.first!r:.200}"
        raise InputError(f"{name}: {cause}") from None
    for warning in warnings[:_MAX_WARNINGS]:
        logger.warning("%s: %s", name, warning)
    if more := len(warnings[_MAX_WARNINGS:]):
        logger.warning("%s: %d more like those", name, more)
    # A title above the header may be the column's name too.
    return _under_one_header([each for each in read if any(map(filled, each[1]))] or read[-1:])


def column_index(header: Sequence[str], column: str) -> int:
    """Where `read_rows` found the column: letter case and outer spaces count only in a tie."""
    return _matches(header, column)[0]


def _tables(
    stream: Any, suffix: str, column: str, encoding: str | None, warnings: list[str]
) -> Iterator[Table]:
    def wanted(names: list[str]) -> object:
        return _matches(names, column)

    def opens(names: list[str], header: list[str]) -> object:
        ours, theirs = ({*map(_key, each)} - {""} for each in (names, header))
        return len(ours) > 1 and wanted(names) and (theirs <= ours or len(theirs & ours) > 1)

    if suffix == ".xlsx":
        return workbook_tables(stream, wanted, opens, f"no column {column!r}", warnings)
    usual = "," if suffix == ".csv" else "\t"
    return delimited_tables(as_text(stream, encoding), usual, wanted, opens)


def _rows(table: Table, column: str, warnings: list[str]) -> Iterator[list[Any]]:
    index, *others = _matches(table.header, column)
    if others:
        raise InputError(f"{table.where(table.header_number)}: two columns are named {column!r}")
    for number, cells in table.rows:
        cell = cells[index] if isinstance(cells, list) and index < len(cells) else None
        if isinstance(cells, InputError) or isinstance(cell, Unstored):
            raise InputError(f"{table.where(number)}: {spoilt(cell, column) or cells}")
        if is_date(cell) and (restored := cas_number(cell)):
            cells[index] = restored
        elif doubt := taken_for_date(cell, column) if is_date(cell) else spoilt(cell, column):
            warnings.append(f"{table.where(number)}: {doubt}")
        for heading, other in zip(table.header, cells, strict=False):
            if isinstance(other, Unstored):
                warnings.append(f"{table.where(number)}: {spoilt(other, heading)}")
        row = [None if isinstance(each, Unstored) else each for each in cells]
        yield row if filled(row[len(table.header) :]) else row[: len(table.header)]


def _under_one_header(read: list[tuple[Table, list[list[Any]]]]) -> Iterator[list[Any]]:
    """A column is known by its name, and by how many of that name stand before it."""
    header: dict[tuple[str, int], str] = {}
    columns = []
    for table, rows in read:
        names = table.header + [""] * (max(map(len, rows), default=0) - len(table.header))
        keys = [*map(_key, names)]
        columns.append([(key, keys[:index].count(key)) for index, key in enumerate(keys)])
        for place, name in zip(columns[-1], names, strict=True):
            header.setdefault(place, name)
    has_sheets = len({table.sheet for table, _ in read}) > 1
    yield [*header.values(), *[free_name("sheet", header.values(), "input_")] * has_sheets]
    for (table, rows), places in zip(read, columns, strict=True):
        empty = dict.fromkeys(header, "" if table.sheet is None else None)
        for row in rows:
            cells = empty | dict(zip(places, row, strict=False))
            yield [*cells.values(), *[table.sheet] * has_sheets]


def _matches(names: Sequence[str], column: str) -> list[int]:
    alike = [index for index, name in enumerate(names) if _key(name) == _key(column)]
    return [index for index in alike if names[index] == column] or alike


def _key(name: str) -> str:
    return name.strip().casefold()
