"""Cells that a spreadsheet has changed or never worked out."""

import re
from datetime import date

ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NULL!", "#NUM!", "#SPILL!", "#CALC!"}
_DATE = re.compile(r"(\d\d?)([/.])(\d\d?)\2(\d{4})|(\d{4})-(\d\d)-(\d\d)(?:[ T]00:00:00)?")


class Unstored(str):
    """Stands in a workbook's cell for a formula whose value the file does not hold."""

    __slots__ = ()


def spoilt(cell: object, column: str) -> str | None:
    """Why the cell does not hold its value, if so."""
    if isinstance(cell, Unstored):
        remedy = "open the workbook in Excel or LibreOffice and save it again"
        return f"the formula under {column!r} has no stored value; {remedy}"
    if isinstance(cell, str) and cell in ERRORS:
        return f"a spreadsheet has put its error {cell} under {column!r}; format the column as text"
    return None


def is_date(cell: object) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and bool(_DATE.fullmatch(cell.strip())))


def cas_number(cell: object) -> str | None:
    """The CAS number that Excel took for this date: `75-05-8` for 8 May 1975.

    Its check digit tells the century, and the day from the month.
    """
    if not (parts := _DATE.fullmatch(str(cell).strip())):
        return None
    first, _, second, year = parts.groups()[:4]
    dates = [(year, first, second), (year, second, first)] if year else [parts.groups()[4:]]
    candidates = {
        f"{start}-{int(month):02}-{int(day)}"
        for year, month, day in dates
        for start in (year, year[2:] if "1930" <= year < "2030" else year)
        if 0 < int(month) <= 12 and 0 < int(day) < 10
    }
    valid = [number for number in candidates if _has_check_digit(number)]
    return valid[0] if len(valid) == 1 else None


def taken_for_date(cell: object, column: str) -> str:
    day = str(cell).removesuffix(" 00:00:00")
    return f"a spreadsheet has made the date {day} of a name under {column!r}; format it as text"


def _has_check_digit(number: str) -> bool:
    check, *digits = map(int, reversed(number.replace("-", "")))
    is_right = sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check
    return is_right and not number.startswith("0")
