"""What text tables and workbooks share: a header, found below any title rows, and rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from chemid_spacy.formats.records import InputError

MAX_LINES_TO_HEADER = 10
_WIDE = 10
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:totals?|sum|count|average|summe|gesamt\w*|ergebnis|total général"
    r"|totale|totaal|合计|合計|итого)(?: (?:records|articles|papers|rows|results))?"
    r"[\W\d]*(?:records|articles|papers|rows|results)?",
    re.I,
)
_LETTER = re.compile(r"[^\W\d_]")

# Whether these cells name the columns that the caller needs.
Wanted = Callable[[list[str]], object]
# Whether these cells, further down under this header, are the header of another table.
Opens = Callable[[list[str], list[str]], object]
Row = tuple[int, list[Any] | InputError]


class Table(NamedTuple):
    """`rows` has the number and the cells of each row, blank ones too, or what is wrong with it."""

    header: list[str]
    header_number: int
    rows: Iterator[Row]
    sheet: str | None = None

    def where(self, number: int) -> str:
        return f"line {number}" if self.sheet is None else f"sheet {self.sheet!r}, row {number}"


class NoHeader(InputError):
    """`first` is the first row that has anything in it, and `number` is its number."""

    def __init__(self, first: Sequence[str] = (), number: int = 1) -> None:
        super().__init__("no header line")
        self.first, self.number = list(first), number


def is_header(names: list[str], above: Sequence[object], wanted: Wanted) -> bool:
    """Under a line as full as itself, it is a row that happens to hold a column's name."""
    return bool(wanted(names)) and not 1 < filled(names) <= filled(above)


def joined_tables(table: Table, opens: Opens) -> Iterator[Table]:
    """The table, cut at each further header, as exports that were joined end to end have them.

    Each is readable only until the next is asked for.
    """

    def headed() -> Iterator[tuple[Table, Row | None]]:
        current = table
        yield current, None
        # Embase puts its query above the header, and so at the end of the export before.
        held: list[Row] = []
        for number, cells in table.rows:
            if isinstance(cells, list) and opens(names := as_names(cells), current.header):
                current, held = table._replace(header=names, header_number=number), []
                yield current, None
                continue
            held.append((number, _fitting(cells, current)))
            if len(held) == MAX_LINES_TO_HEADER or not _may_be_a_title(cells, current):
                yield from ((current, row) for row in held)
                held.clear()
        yield from ((current, row) for row in held)

    for current, rows in groupby(headed(), lambda pair: pair[0]):
        yield current._replace(rows=(row for _, row in rows if row))  # noqa: B031


def is_total(cells: Sequence[object]) -> bool:
    """A row with nothing but numbers and a word such as "Total"."""
    words = [cell.strip() for cell in cells if isinstance(cell, str) and _LETTER.search(cell)]
    return len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))


def as_names(cells: Sequence[object]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def filled(cells: Sequence[object]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def _may_be_a_title(cells: list[Any] | InputError, table: Table) -> bool:
    """A program writes every cell of a text table's row, also the empty ones."""
    is_short = isinstance(cells, list) and len(cells) <= 2 and len(table.header) >= _WIDE
    return is_short and table.sheet is None


def _fitting(cells: list[Any] | InputError, table: Table) -> list[Any] | InputError:
    """In a text table, a cell too many means that the others may have shifted."""
    width = len(table.header)
    if table.sheet is not None or isinstance(cells, InputError) or not filled(cells[width:]):
        return cells
    advice = "quote names with commas, and all text that holds the delimiter"
    return InputError(f"{len(cells)} cells under {width} columns; {advice}")
