"""Read a user's vocabulary or block list from a table, JSONL or a text file."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from chemid_spacy.article.identifiers import as_kb_id, parse_ids
from chemid_spacy.formats.records import InputError, logger
from chemid_spacy.formats.tables.delimited import delimited_tables
from chemid_spacy.formats.tables.spoilt_cells import cas_number, is_date, spoilt, taken_for_date
from chemid_spacy.formats.tables.table import MAX_LINES_TO_HEADER, NoHeader, Table, is_total
from chemid_spacy.formats.tables.workbook import workbook_tables
from chemid_spacy.lexicon.doubtful_ids import doubtful_ids, is_split_name
from chemid_spacy.lexicon.keys import MAX_NAME_LENGTH, name_key
from chemid_spacy.lexicon.vocabulary import Entry

_COLUMNS = ("name", "id", "preferred_name", "block")
_YES, _NO = {"true", "yes", "1", "x"}, {"false", "no", "0", ""}
_MISSING = {"NA", "nan", "NaN", "#N/A"}
_NOT_UTF8 = 'not UTF-8: save it as UTF-8, or as "CSV UTF-8"'
_R_ROW_NUMBER = re.compile(r'"\d+"[,;\t]|\d+\t')
_MAX_WARNINGS = 20
# No name holds a tab, or a `#` with a space after it.
_REMARK = re.compile(r"\t.*|(?:^|\s)#(?:\s.*)?$")
# But a name may hold a comma, also between words: `cis,trans-farnesol`, `Acids, Acyclic`.
_LIKE_A_REASON = re.compile(r"[^\W\d_]{2}[\d)]*(?:;|,(?![\w'′]+[-,)]))\s*[^\W\d_]{3}")

# Where it is, as "line 3" or "sheet 'A', row 3", and its cells.
Row = tuple[str, dict[str, str]]


class TableError(ValueError):
    def __init__(self, path: Path, line: int | str, cause: str) -> None:
        super().__init__(f"{path}, {f'line {line}' if isinstance(line, int) else line}: {cause}")


def read_vocabulary(path: Path, is_known: Callable[[str], bool] | None = None) -> list[Entry]:
    """Rows of `name`, `id` and perhaps `preferred_name`; or of `name` and a true `block`.

    An id that is unlike the others gets a warning, as does a MeSH id that `is_known` denies.
    """
    rows = list(_rows(path, ("name", "id")))
    entries = [_entry(path, line, row) for line, row in rows]
    doubts = doubtful_ids(dict(enumerate(entries)), is_known)
    _warn(path, [(rows[index][0], doubt) for index, doubt in doubts], "ids")
    return entries


def read_block_list(path: Path) -> list[Entry]:
    """A name on each line, or a table with a `name` column."""
    entries = []
    for line, row in _rows(path, ("name",)):
        # Corrections mix blocks with new links; a table without a `block` column holds only blocks.
        may_link = "block" in row or path.suffix.lower() == ".jsonl"
        is_settled = row.get("block") or (may_link and row.get("id"))
        entries.append(_entry(path, line, row if is_settled else row | {"block": "true"}))
    return [entry for entry in entries if entry.kb_id is None]


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise TableError(path, error.object.count(b"\n", 0, error.start) + 1, _NOT_UTF8) from None
    if "\0" in text:
        raise TableError(path, 1, _NOT_UTF8)
    return text


def _warn(path: Path, doubts: list[tuple[str, str]], things: str) -> None:
    for line, doubt in doubts[:_MAX_WARNINGS]:
        logger.warning("%s, %s: %s", path, line, doubt)
    if more := len(doubts[_MAX_WARNINGS:]):
        logger.warning("%s: %d more %s like those", path, more, things)


def _entry(path: Path, line: str, row: dict[str, str]) -> Entry:
    # R writes NA in an empty cell. As a name it is noradrenaline.
    row = {key: value for key, value in row.items() if key == "name" or value not in _MISSING}
    name, block = row.get("name", ""), row.get("block", "").lower()
    if not name_key(name).strip("_'"):
        raise TableError(path, line, "the name has no letters or digits")
    if len(name) > MAX_NAME_LENGTH:
        raise TableError(path, line, f"the name is over {MAX_NAME_LENGTH} characters long")
    if block not in _YES | _NO:
        raise TableError(path, line, f"block must be true or false, not {row['block']!r}")
    if block in _YES:
        return Entry(name, None)
    if not row.get("id"):
        raise TableError(path, line, f"{name!r} has no id; write NIL for a name without one")
    return Entry(name, as_kb_id(parse_ids(row["id"])), row.get("preferred_name") or None)


def _rows(path: Path, required: tuple[str, ...]) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix not in (".tsv", ".csv", ".xlsx", ".jsonl", ".txt"):
        raise ValueError(f"{path}: expected a .tsv, .csv, .xlsx, .jsonl or .txt file")
    if suffix == ".jsonl":
        return _json_rows(path, read_text(path))
    if suffix == ".txt" and len(required) == 1:
        lines = read_text(path).split("\n")
        # Spreadsheets save tables as .txt too.
        top = [[*map(_column, re.split("[\t,;]", line))] for line in lines[:MAX_LINES_TO_HEADER]]
        if top[0] != ["name"] and not any("name" in cells and len(cells) > 1 for cells in top):
            return _listed_rows(path, lines)
    return _table_rows(path, required)


def _listed_rows(path: Path, lines: list[str]) -> Iterator[Row]:
    doubts = []
    for number, line in enumerate(lines, 1):
        name = _REMARK.sub("", line.removeprefix("\ufeff").strip()).strip()
        # Excel quotes a cell that holds a comma.
        name = name[1:-1] if len(name) > 2 and name[0] == name[-1] == '"' else name
        if _LIKE_A_REASON.search(name):
            remedy = "put a tab or ' # ' before a reason"
            doubts.append((f"line {number}", f"all of {name!r:.80} is taken for a name; {remedy}"))
        if name:
            yield f"line {number}", {"name": name}
    _warn(path, doubts, "lines")


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    for line, source in enumerate(text.split("\n"), 1):
        if not source.strip():
            continue
        try:
            # Python writes the empty cells of a pandas table as NaN.
            record = json.loads(source.removeprefix("\ufeff"), parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply, or with too long a number")
            raise TableError(path, line, f"not JSON: {cause}") from None
        if not isinstance(record, dict):
            raise TableError(path, line, "expected an object with a name")
        row = {column: record[column] for column in _COLUMNS if record.get(column) is not None}
        if nested := [column for column, value in row.items() if isinstance(value, list | dict)]:
            raise TableError(path, line, f"{nested[0]} must be a string")
        yield f"line {line}", {column: _string(value) for column, value in row.items()}


def _table_rows(path: Path, required: tuple[str, ...]) -> Iterator[Row]:
    notes: list[str] = []
    try:
        for table in _tables(path, required, notes):
            yield from _rows_of(path, table)
    except NoHeader as error:
        wanted = f"the first row must name the columns {' and '.join(required)}"
        raise TableError(
            path, error.number, wanted if error.first else "the file is empty"
        ) from None
    except InputError as error:
        raise ValueError(f"{path}: {error}") from None
    for note in notes:
        logger.warning("%s: %s", path, note)


def _tables(path: Path, required: tuple[str, ...], notes: list[str]) -> Iterator[Table]:
    def wanted(names: list[str], header: object = None) -> bool:
        return set(required) <= set(map(_column, names))

    if path.suffix.lower() == ".xlsx":
        lack = f"no header with {' and '.join(required)}"
        return workbook_tables(io.BytesIO(path.read_bytes()), wanted, wanted, lack, notes)
    usual = "," if path.suffix.lower() == ".csv" else "\t"
    text = _with_index_heading(read_text(path))
    return delimited_tables(io.StringIO(text), usual, wanted, wanted, trim=True)


def _rows_of(path: Path, table: Table) -> Iterator[Row]:
    header = [_column(name) for name in table.header]
    if repeated := [column for column in _COLUMNS if header.count(column) > 1]:
        line = table.where(table.header_number)
        raise TableError(path, line, f"two columns are called {repeated[0]}")
    for number, raw in table.rows:
        line = table.where(number)
        if isinstance(raw, InputError):
            raise TableError(path, line, str(raw))
        cells = [_string(cell) for cell in raw]
        # pandas and R number the rows in a first column with no heading.
        if any(c for i, c in enumerate(cells) if i and not "".join(header[i : i + 1])):
            raise TableError(path, line, "a cell has no heading: quote names with commas")
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        if len(cells) > len(header) and is_split_name(row["name"], row.get("id", "")):
            raise TableError(path, line, "too many cells: quote names with commas")
        if not any(cell for column, cell in row.items() if column):
            continue
        # "SUM" may be a short form, and "total" alone a word to block.
        if is_total(raw) and "total" in row["name"].lower() and sum(map(bool, cells)) > 1:
            logger.warning("%s, %s sums up the table, and is left out", path, line)
            continue
        for column, cell in zip(header, raw, strict=False):
            if column in _COLUMNS:
                row[column] = _restored(path, line, column, cell)
        yield line, row


def _restored(path: Path, line: str, column: str, cell: object) -> str:
    if cause := spoilt(cell, column):
        raise TableError(path, line, cause)
    if is_date(cell) and (number := cas_number(cell)):
        return number
    if isinstance(cell, date):
        raise TableError(path, line, taken_for_date(cell, column))
    return _string(cell)


def _with_index_heading(text: str) -> str:
    """R's `write.table` starts each row with its number, and gives those no heading at all."""
    header, *rows = text.rstrip("\n").split("\n")
    numbers = [_R_ROW_NUMBER.match(row) for row in rows]
    if not rows or not all(numbers) or not numbers[0]:
        return text
    delimiter = numbers[0][0][-1]
    widths = {len(cells) for cells in csv.reader(rows, delimiter=delimiter)}
    return delimiter + text if widths == {header.count(delimiter) + 2} else text


def _column(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().strip('"').lower())


def _string(value: object) -> str:
    """pandas and Excel hold a whole number as `12.0`."""
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else str(value).removesuffix(".0" * is_whole).strip()
