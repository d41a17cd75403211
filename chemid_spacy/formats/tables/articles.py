"""Read an article from each row of a text table or a workbook."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, zip_longest
from typing import IO, Any, TextIO

from chemid_spacy.article.model import Article
from chemid_spacy.formats.metadata import storable
from chemid_spacy.formats.records import InputError, Records, attempt
from chemid_spacy.formats.tables.columns import Earlier, row_article
from chemid_spacy.formats.tables.delimited import delimited_tables
from chemid_spacy.formats.tables.roles import (
    chosen_column,
    folded,
    is_surely_header,
    no_text_column,
    text_columns,
)
from chemid_spacy.formats.tables.spoilt_cells import Unstored, spoilt
from chemid_spacy.formats.tables.table import (
    MAX_LINES_TO_HEADER,
    NoHeader,
    Opens,
    Table,
    Wanted,
    filled,
    is_total,
)
from chemid_spacy.formats.tables.workbook import workbook_tables

_MAX_HEADING = 60


def read_table(file: TextIO, name: str, delimiter: str, text_column: str | None) -> Records:
    return _read(partial(delimited_tables, file, delimiter), name, text_column)


def read_workbook(file: IO[bytes], name: str, text_column: str | None) -> Records:
    """Every sheet that has a text column."""
    notes: list[str] = []
    tables = partial(workbook_tables, file, lack="no text column", notes=notes)
    yield from _read(tables, name, text_column)
    yield from notes


def is_table(head: str, text_column: str | None) -> bool:
    """Whether a file that is named as plain text starts with a header and rows to fit it."""

    def wanted(names: list[str]) -> object:
        is_short = all(len(name) <= _MAX_HEADING for name in names)
        return is_short and filled(names) > 1 and text_columns(names, text_column)

    try:
        file = io.StringIO(head, newline=None)
        table = next(delimited_tables(file, "\t", wanted, lambda names, header: False))
        rows = [cells for _, cells in islice(table.rows, 6) if cells]
    except InputError:
        return False
    fits = [isinstance(cells, list) and len(cells) == len(table.header) for cells in rows]
    is_tabbed = "\t" in head.lstrip().partition("\n")[0]
    return (is_tabbed and len(table.header) > 2) or (bool(fits) and 2 * sum(fits) >= len(fits))


def tabbed_header(head: str) -> list[str] | None:
    """The first line's cells, if they look like headings and the lines below have as many."""
    # The head may end inside a line.
    header, *rows = [line.split("\t") for line in head.split("\n")[:-1][:20] if line] or [[]]
    is_named = all(name.strip('"')[:1].isalpha() and len(name) <= _MAX_HEADING for name in header)
    is_even = len(header) > 1 and len(rows) > 1 and all(len(row) == len(header) for row in rows)
    return header if is_named and is_even else None


def _read(
    find: Callable[[Wanted, Opens], Iterator[Table]], name: str, text_column: str | None
) -> Records:
    def opens(names: list[str], header: list[str]) -> bool:
        return names == header or is_surely_header(names, text_column)

    default_ids = (f"{name}:{number}" for number in count(1))
    earlier = Earlier()
    try:
        tables = find(partial(text_columns, text_column=text_column), opens)
        for table in _without_headings(tables):
            if isinstance(table, str):
                yield table
            else:
                yield from _articles(table, default_ids, text_column, earlier)
    except NoHeader as error:
        raise no_text_column(error.first, text_column) if error.first else error from None


def _without_headings(tables: Iterator[Table]) -> Iterator[Table | str]:
    """A word such as "Title" or "Abstract" just above a header is the heading of the sheet."""
    table = next(tables, None)
    while table:
        top = [] if filled(table.header) > 1 else [*islice(table.rows, MAX_LINES_TO_HEADER)]
        if filled(table.header) > 1 or len(top) == MAX_LINES_TO_HEADER:
            yield table._replace(rows=chain(top, table.rows))
            table = next(tables, None)
            continue
        above, table = table._replace(rows=iter(top)), next(tables, None)
        if not table or table.sheet != above.sheet or filled(table.header) == 1:
            yield above
        elif any(isinstance(cells, InputError) or filled(cells) for _, cells in top):
            where = table.where(table.header_number)
            yield f"{where} is taken for the header, so the rows above it are left out"


def _articles(
    table: Table, default_ids: Iterator[str], text_column: str | None, earlier: Earlier
) -> Records:
    chosen = chosen_column(table.header, text_column)
    if chosen and [*map(folded, table.header)].count(folded(chosen)) > 1:
        where = table.where(table.header_number)
        raise InputError(f"{where}: two columns are named {folded(chosen)!r}")
    header = _told_apart(table.header)
    columns = text_columns(header, text_column)
    for number, cells in table.rows:
        where = table.where(number)
        if isinstance(cells, list) and not filled(cells):
            continue
        # A row that is left out keeps its number, so that the others keep theirs.
        default_id = next(default_ids)
        if isinstance(cells, InputError):
            yield InputError(f"{where}: {cells}")
        elif _sums_up(row := _row(header, cells), columns):
            yield f"{where} sums up the table, and is left out"
        elif _is_remark(row, columns):
            yield f"{where} is a remark with no text, and is left out"
        else:
            lacking = (name for name, cell in row.items() if isinstance(cell, Unstored))
            causes = {n: f"{where}: {spoilt(row[n], n)}" for n in lacking if n not in columns}
            yield from earlier.new(causes)
            yield attempt(where, _article, row, columns, default_id, text_column, earlier)


def _told_apart(header: list[str]) -> list[str]:
    """As pandas does it, a second `Abstract` is `Abstract.1`."""
    before: Counter[str] = Counter()
    names = []
    for name in header:
        names.append(f"{name}.{before[name]}" if before[name] and name.strip() else name)
        before[name] += 1
    return names


def _row(header: list[str], cells: list[Any]) -> dict[str, Any]:
    """Under no heading, the first cell is a row's number, and any other may be text."""
    row = {}
    for index, (name, cell) in enumerate(zip_longest(header, cells)):
        if name and name.strip():
            row[name] = cell
        elif filled([cell]):
            row[f"column {index + 1}" if index else ""] = cell
    return row


def _sums_up(row: dict[str, Any], columns: list[str]) -> bool:
    """In a table of sentences or cells, the word "Total" may well be a row's text."""
    cells = [None if isinstance(cell, Unstored) else cell for cell in row.values()]
    first = next((name for name, cell in row.items() if filled([cell])), "")
    is_text = len(columns) == 1 and columns[0] != first and is_total([row[columns[0]]])
    return is_total(cells) and not is_text


def _is_remark(row: dict[str, Any], columns: list[str]) -> bool:
    """Such as "Exported on 3 May" or a rule of dashes, where an id should be."""
    cells = {name: str(cell).strip() for name, cell in row.items() if filled([cell])}
    is_rule = all(re.fullmatch(r"[\W_]+", cell) for cell in cells.values())
    if len(cells) == 1 and cells.keys().isdisjoint(columns):
        return is_rule or all(len(cell.split()) > 2 for cell in cells.values())
    return is_rule and len(cells) > 1


def _article(
    row: dict[str, Any],
    columns: list[str],
    default_id: str,
    text_column: str | None,
    earlier: Earlier,
) -> Article:
    causes = {name: cause for name in columns if (cause := spoilt(row[name], name))}
    for name, cell in row.items():
        if name in causes or isinstance(cell, Unstored):
            row[name] = None
        elif name in columns and cell is not None:
            # A text that Excel took for a number or a date is still the text.
            row[name] = str(storable(cell))
    if causes and not filled([row[name] for name in columns]):
        raise InputError(next(iter(causes.values())))
    article = row_article(row, default_id, text_column, earlier)
    return replace(article, warnings=(*causes.values(), *article.warnings))
