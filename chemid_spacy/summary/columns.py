"""The values that a paper has in a column, for --per and --where."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from chemid_spacy.formats.indexing import LISTED_KEYS, listed
from chemid_spacy.formats.results import RECORD_KEYS, as_cell

Value = int | str
_WHOLE_NUMBER = re.compile(r"(0|-?[1-9]\d{0,14})(?:\.0)?")
_MAX_EXAMPLES = 12


def stored_name(column: str) -> str:
    """A kept column that is named like a record's own key has a prefix there."""
    return f"article_{column}" if column.casefold() in RECORD_KEYS else column


def values_in(meta: Mapping[str, Any], column: str) -> list[Value]:
    value = meta.get(stored_name(column))
    return [value] if type(value) is int else _values(column, value)


def _values(column: str, value: object) -> list[Value]:
    """The same for 2020 and "2020", since Parquet holds kept columns as text."""
    if column.casefold() in LISTED_KEYS:
        return [*listed(column.casefold(), value)]
    text = "" if value is None else " ".join(str(as_cell(value)).split())
    return [int(number[1])] if (number := _WHOLE_NUMBER.fullmatch(text)) else [text] if text else []


class Conditions:
    """A paper needs one of the wanted values in each column. An empty one asks for none."""

    def __init__(self, where: Iterable[tuple[str, str]]) -> None:
        self.wanted: dict[str, dict[str, str]] = {}
        for column, value in where:
            wanted = self.wanted.setdefault(column.casefold(), {})
            wanted |= {str(each).casefold(): value for each in _values(column, value) or [""]}
        self.examples: dict[str, dict[Value, None]] = {column: {} for column in self.wanted}
        self._met: set[tuple[str, str]] = set()

    def hold_for(self, meta: Mapping[str, Any]) -> bool:
        failed = False
        for column, wanted in self.wanted.items():
            values = values_in(meta, column)
            if len(examples := self.examples[column]) < _MAX_EXAMPLES:
                examples.update(dict.fromkeys(values[: _MAX_EXAMPLES - len(examples)]))
            met = wanted.keys() & {str(value).casefold() for value in values or [""]}
            self._met.update((column, value) for value in met)
            failed |= not met
        return not failed

    @property
    def unmet(self) -> list[tuple[str, str]]:
        """The columns and values that no paper had."""
        return [
            (column, given)
            for column, wanted in self.wanted.items()
            for value, given in wanted.items()
            if (column, value) not in self._met
        ]
