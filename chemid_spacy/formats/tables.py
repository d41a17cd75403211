"""CSV and TSV: read articles from rows, and write rows that a spreadsheet takes as text."""

import csv
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TextIO

from chemid_spacy.formats.article import Article
from chemid_spacy.formats.columns import folded, no_text_column, row_article, text_columns
from chemid_spacy.formats.records import MAX_CHARACTERS, InputError, Records, attempt

_MAX_LINES_TO_HEADER = 10
_FORMULA_STARTS = ("=", "+", "-", "@")


def read_table(file: TextIO, name: str, delimiter: str, text_column: str | None) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    header, delimiter, header_line = _find_header(file, delimiter, text_column)
    rows = csv.reader(file, delimiter=delimiter, strict=True)
    count = 0
    while True:
        where = f"line {header_line + rows.line_num + 1}"
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            count += 1
            last = header_line + rows.line_num
            yield InputError(f"{where}: {error}; check the quotation marks up to line {last}")
        else:
            if any(cell.strip() for cell in cells):
                count += 1
                yield attempt(where, _article, header, cells, f"{name}:{count}", text_column)


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO, delimiter: str
) -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)


def _find_header(file: TextIO, usual: str, text_column: str | None) -> tuple[list[str], str, int]:
    """The first line that names a text column, its delimiter and its number."""
    first: list[str] = []
    for number, line in enumerate(islice(file, _MAX_LINES_TO_HEADER), 1):
        for delimiter in (usual, ",", ";", "\t"):
            names = next(csv.reader([line[:MAX_CHARACTERS]], delimiter=delimiter))
            first = first or names
            if columns := text_columns(names, text_column):
                if [folded(name) for name in names].count(columns[-1]) > 1:
                    raise InputError(f"line {number}: two columns are named {columns[-1]!r}")
                return names, delimiter, number
    raise no_text_column(first, text_column)


def _article(
    header: list[str], cells: list[str], default_id: str, text_column: str | None
) -> Article:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError(
            f"{len(cells)} cells under {len(header)} columns; quote text that holds the delimiter"
        )
    row = dict.fromkeys(header) | dict(zip(header, cells, strict=False))
    return row_article(row, default_id, text_column)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
