"""Find runs of element symbols and amounts, whose valences need not add up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chemid_spacy.chemistry.symbols import ELEMENTS

_SYMBOL = "(?:{})".format("|".join(sorted(ELEMENTS, key=len, reverse=True)))
_SIGN = "[-‐–−+±]"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,4}|/\d)?(?!\d)|[₀-₉]{1,2}(?:\.[₀-₉]{1,4})?)"
_VARIABLE = rf"(?:{_NUMBER}?[xyzδ](?![a-z]))"
_AMOUNT = rf"(?:(?:{_VARIABLE}|{_NUMBER})(?:{_SIGN}{_VARIABLE}){{0,2}}|{_SIGN}δ)"
_ATOMS = rf"{_SYMBOL}{_AMOUNT}?"
_GROUP = rf"\((?:{_ATOMS},?){{2,8}}\){_AMOUNT}?"
_RUN = re.compile(rf"(?=[A-Z(][A-Za-z\d₀-₉])(?<![^\W_])(?>{_ATOMS}|{_GROUP}){{2,16}}(?![^\W_])")
_SYMBOLS = re.compile(_SYMBOL)
# A last decimal alone may be a full stop and a citation, as in `NaHCO3.12`.
_BROKEN_AMOUNT = re.compile(rf"[0₀]\.[\d₀-₉]|\.[\d₀-₉]+[A-Z(]|{_SIGN}{_VARIABLE}")
_WHOLE_AMOUNT = re.compile("[2-9₂-₉]")


class ElementRun(NamedTuple):
    """A run `is_solid` if it can hardly be a gene or a code, as `Fe0.9Ni0.1` or `LiCoO2`."""

    start: int
    end: int
    is_solid: bool


def find_element_runs(text: str) -> Iterator[ElementRun]:
    """Those in capitals alone are left out, since most acronyms can be read as symbols."""
    for run in _RUN.finditer(text):
        symbols = _SYMBOLS.findall(run[0])
        # In `PCBs` and `NOs` the last letter is a plural's.
        is_plural = run[0].endswith("s") and run[0][:-1].isupper()
        if not is_plural and any(len(symbol) == 2 for symbol in symbols):
            yield ElementRun(*run.span(), _is_solid(run[0], symbols))


def _is_solid(run: str, symbols: list[str]) -> bool:
    two_lettered = sum(len(symbol) == 2 for symbol in symbols)
    is_oxide = symbols[-1] == "O"
    if _BROKEN_AMOUNT.search(run):
        return two_lettered > 1 or is_oxide
    return two_lettered > 1 and is_oxide and bool(_WHOLE_AMOUNT.search(run))
