"""The sheets of an Excel workbook as tables."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, repeat
from typing import IO, Any

from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import bounded, open_zip
from chemid_spacy.formats.tables.spoilt_cells import Unstored
from chemid_spacy.formats.tables.table import (
    MAX_LINES_TO_HEADER,
    NoHeader,
    Opens,
    Table,
    Wanted,
    as_names,
    filled,
    is_header,
    joined_tables,
)

_MAX_ROWS = 1_048_576
_FORMULA = re.compile(rb"[<:]f[ >/]")
_ROW_END = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def workbook_tables(
    stream: IO[bytes], wanted: Wanted, opens: Opens, lack: str, notes: list[str]
) -> Iterator[Table]:
    """The tables of every sheet that has one. A formula gives its stored value, or `Unstored`.

    `notes` is told of the other sheets, and that they have this `lack`. If all do, raises NoHeader.
    """
    others, has_table = {}, False
    for sheet, values in _sheets(open_zip(stream, ".xlsx")):
        rows = enumerate(values, 1)
        found = _table(sheet, rows, wanted)
        if isinstance(found, Table):
            has_table = True
            yield from joined_tables(found, opens)
        elif found.first or any(cells for _, cells in rows):
            others[sheet] = found
    if not has_table:
        raise next(iter(others.values()), NoHeader())
    if others:
        notes.append(f"{lack} in the sheets {list(others)!r:.200}, so they are left out")


def _table(sheet: str, rows: Iterator[tuple[int, list[Any]]], wanted: Wanted) -> Table | NoHeader:
    missing = NoHeader()
    above: list[Any] = []
    for number, cells in islice(rows, MAX_LINES_TO_HEADER):
        names = as_names(cells)
        if is_header(names, above, wanted):
            return Table(names, number, rows, sheet)
        if not missing.first and filled(names):
            missing = NoHeader(names, number)
        above = cells
    return missing


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    """openpyxl gives a cell's formula or its value, so a book with formulas is opened twice."""
    import openpyxl

    def load(data_only: bool) -> Any:
        options = {"read_only": True, "data_only": data_only, "keep_links": False}
        return openpyxl.load_workbook(archive.fp, **options).worksheets

    with _guarded():
        has_formulas, is_uncalculated = _survey(archive)
        sheets, written = load(True), load(False) if has_formulas else repeat(None)
    for sheet, formulas in zip(sheets, written, strict=False):
        yield sheet.title, _values(sheet.title, _cells(sheet, formulas, is_uncalculated))


def _survey(archive: zipfile.ZipFile) -> tuple[bool, bool]:
    """Whether there are formulas, and whether the program that wrote them left them to Excel.

    On the way, the stream refuses more markup outside rows than openpyxl could hold.
    """
    has_formulas = is_uncalculated = False
    for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
        with archive.open(name) as member:
            stream, last = bounded(member, "xml"), b""
            while chunk := stream.read1():
                has_formulas |= bool(_FORMULA.search(last + chunk))
                is_uncalculated |= bool(_NEVER_CALCULATED.search(last + chunk))
                if _ROW_END.search(chunk):
                    stream.raw.count = 0
                last = chunk[-30:]
    return has_formulas, is_uncalculated


def _cells(sheet: Any, formulas: Any, is_uncalculated: bool) -> Iterator[Sequence[Any]]:
    # Some programs state a size that is too small, and the rest would be left out.
    sheet.reset_dimensions()
    if formulas is None:
        yield from sheet.iter_rows(values_only=True)
        return
    formulas.reset_dimensions()
    # XlsxWriter stores 0 for every formula. One that gives an empty text has the type `str`.
    lacking = (None, 0) if is_uncalculated else (None,)
    for stored, written in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
        yield [
            Unstored("=")
            if source.data_type == "f" and cell.data_type == "n" and cell.value in lacking
            else cell.value
            for cell, source in zip(stored, written, strict=True)
        ]


def _values(title: str, rows: Iterator[Sequence[Any]]) -> Iterator[list[Any]]:
    """Without the empty cells that end a row, and the empty rows that end the sheet."""
    from openpyxl.utils.escape import unescape

    blank = 0
    for _ in range(_MAX_ROWS + 1):
        with _guarded():
            row = next(rows, None)
        if row is None:
            return
        cells = [unescape(cell) if type(cell) is str else cell for cell in row]
        while cells and cells[-1] in (None, ""):
            cells.pop()
        blank += not cells
        if cells:
            yield from ([] for _ in range(blank))
            yield cells
            blank = 0
    raise InputError(f"sheet {title!r} has more than Excel's {_MAX_ROWS:,} rows")


@contextmanager
def _guarded() -> Iterator[None]:
    """openpyxl warns of styles that it lacks, and lets any kind of error out of a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError("not a readable .xlsx file; open it in Excel and save it again") from error
