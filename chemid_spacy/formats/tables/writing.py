"""Write CSV and TSV that a spreadsheet takes as text."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

# All but the tab and the line ends.
CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*(?![-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?\Z)[-=+@]")
# Where the list separator is a semicolon, Excel heeds only the quotation marks of the first cell.
_FORMULA_AFTER_SEMICOLON = re.compile(r'([;\r\n])(?="*[-=+@])')
# Needs no cleaning and no quotes, as most cells do.
_PLAIN = re.compile(r"[A-Za-z0-9](?:[!#-+\--:<-~]| (?=[^ ]))*+")
_NEEDS_QUOTES = {",": re.compile('[,;"\t\r\n]'), "\t": re.compile('["\t\r\n]')}


def write_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    file: TextIO,
    delimiter: str,
    keep_spacing: bool = False,
) -> None:
    """Each run of white space becomes one space, unless `keep_spacing`."""
    needs_quotes = _NEEDS_QUOTES.get(delimiter) or re.compile(f'[{re.escape(delimiter)}"\r\n]')

    def cell(column: int, value: object) -> str:
        if value is None or isinstance(value, int | float):
            return "" if value is None else str(value)
        if type(value) is str and delimiter in _NEEDS_QUOTES and _PLAIN.fullmatch(value):
            return value
        text = CONTROLS.sub(" ", str(value))
        text = text if keep_spacing else " ".join(text.split())
        if column and delimiter == ",":
            text = _FORMULA_AFTER_SEMICOLON.sub(r"\1 ", text)
        text = f"'{text}" if _FORMULA.match(text) else text
        return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) else text

    for row in chain([header], rows):
        file.write((delimiter.join(cell(*each) for each in enumerate(row)) or '""') + "\n")
