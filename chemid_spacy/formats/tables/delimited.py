"""Split CSV and TSV into a header and rows, whatever the delimiter and the quoting."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from chemid_spacy.formats.records import InputError, decoded_lines
from chemid_spacy.formats.tables.table import (
    MAX_LINES_TO_HEADER,
    NoHeader,
    Opens,
    Row,
    Table,
    Wanted,
    filled,
    is_header,
    joined_tables,
)

# csv would give up in the middle of a longer cell, and take the rest of it for rows.
_NO_CELL_LIMIT = 2**31 - 1
_DELIMITERS = ",;\t"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?$')


def delimited_tables(
    file: TextIO, usual: str, wanted: Wanted, opens: Opens, trim: bool = False
) -> Iterator[Table]:
    """The file's table, and any that were joined to its end. May raise NoHeader.

    With `trim`, or a header spaced so, spaces after a delimiter are no part of a cell.
    """
    csv.field_size_limit(_NO_CELL_LIMIT)
    lines = decoded_lines(file)
    line, number, delimiter = _find_header(lines, usual, wanted)
    # A heading may be wrapped over several lines.
    reader = csv.reader(chain([line], lines), delimiter=delimiter, skipinitialspace=True)
    header = next(reader)
    trim = trim or f'{delimiter} "' in line or 0 < line.count(f"{delimiter} ") == len(header) - 1
    rows = _rows(lines, delimiter, header, opens, number + reader.line_num, trim)
    return joined_tables(Table(header, number, rows), opens)


def _find_header(lines: Iterator[str], usual: str, wanted: Wanted) -> tuple[str, int, str]:
    missing, previous = NoHeader(), ""
    tries = MAX_LINES_TO_HEADER
    for number, line in enumerate(lines, 1):
        if (tries := tries - bool(line.strip(" ,;\t\n"))) < 0:
            break
        if hint := _EXCEL_HINT.match(line):
            usual = hint[1] if hint[1] in ",;\t|" else usual
            continue
        splits = {mark: _cells(line, mark) for mark in (usual, *_DELIMITERS)}
        ranked = sorted(splits, key=lambda mark: -len(splits[mark]))
        # A heading of a TSV file may hold commas, so the usual delimiter has the first try.
        for mark in [usual, *ranked] if len(splits[usual]) > 1 else ranked:
            if is_header(splits[mark], _cells(previous, mark), wanted):
                return line, number, mark
        if not missing.first and filled(splits[ranked[0]]):
            missing = NoHeader(splits[ranked[0]], number)
        previous = "" if line.startswith("#") else line
    raise missing


def _rows(
    lines: Iterator[str], delimiter: str, header: list[str], opens: Opens, line: int, trim: bool
) -> Iterator[Row]:
    taken: list[str] = []
    put_back: list[str] = []

    def take() -> Iterator[str]:
        while text := put_back.pop() if put_back else next(lines, ""):
            taken.append(text)
            yield text

    rows = csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=trim)
    while True:
        cells: list[str] | None
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if len(taken) == 1 and (found := _next_header(taken[0], cells, delimiter, header, opens)):
            header, delimiter = found
            cells = header
            rows = csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=trim)
        width = len(header)
        if delimiter == "\t" and _is_unquoted(taken, cells, width):
            split = (text.removesuffix("\n").split("\t") for text in chain(taken, lines))
            yield from enumerate(split, line)
            return
        if cells is None and (cells := _padded("".join(taken), delimiter)) is None:
            put_back += _rest_of_row(taken, lines, delimiter, width)
            cause = f"the quotes are unbalanced; check them up to line {line + len(taken) - 1}"
        yield line, InputError(cause) if cells is None else cells
        line += len(taken)
        taken.clear()


def _next_header(
    line: str, cells: list[str] | None, delimiter: str, header: list[str], opens: Opens
) -> tuple[list[str], str] | None:
    """The header of a table that was joined on, and its delimiter, which may be another."""
    if cells is not None and len(cells) > 1:
        return (cells, delimiter) if opens(cells, header) else None
    splits = ((_cells(line, mark), mark) for mark in _DELIMITERS if mark in line)
    return next((split for split in splits if len(split[0]) > 1 and opens(split[0], header)), None)


def _is_unquoted(taken: list[str], cells: list[str] | None, width: int) -> bool:
    """Most programs never quote TSV, so a cell may simply start with a quotation."""
    if cells is None:
        # Web of Science ends each row with a tab, and others leave out the last empty cells.
        is_whole = taken[0].count("\t") >= width - 1 or not taken[0].count('"') % 2
        return is_whole and taken[0].rstrip().count("\t") < width
    if len(taken) == 1:
        return len(cells) < width == taken[0].count("\t") + 1
    return all("\t" in text and text.rstrip().count("\t") < width for text in taken if text.strip())


def _padded(row: str, delimiter: str) -> list[str] | None:
    """The cells, if nothing is wrong but spaces around the quotation marks."""
    tight = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', row)
    try:
        [cells] = csv.reader([tight], delimiter=delimiter, strict=True, skipinitialspace=True)
    except csv.Error:
        return None
    return cells


def _rest_of_row(taken: list[str], lines: Iterator[str], delimiter: str, width: int) -> list[str]:
    """Add to `taken` the further lines of a badly quoted cell. Return any line read past them."""
    quotes = sum(text.count('"') for text in taken)
    while quotes % 2 and (text := next(lines, "")):
        if len(_cells(text, delimiter)) == width > 1 and not text.count('"') % 2:
            return [text]
        taken.append(text)
        quotes += text.count('"')
    return []


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
