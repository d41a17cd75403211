"""The numbers of citations, which plain text glues to the word before them."""

import re

from chemid_spacy.chemistry.formulas import read_formula

_NUMBERS = r"[1-9]\d{0,2}(?:[,–−-][1-9]\d{0,2})*"
# `1-7` after a peptide counts its residues.
_CITATION = re.compile(rf"(?<=[a-z]{{4}})(?!1[–−-]){_NUMBERS}(?![^\W_]|[-‐/]\w)")
_AFTER_WORD = re.compile(rf"{_CITATION.pattern}$")
_AFTER_ACRONYM = re.compile(r"(?<=[A-Z]{3})[1-9]\d(?:[,–−-][1-9]\d)+$")
_SET_APART = re.compile(
    rf"(?<=[A-Za-z\d]{{3}})[.,]?[⁰¹²³⁴-⁹]+(?:[,˒–⁻-][⁰¹²³⁴-⁹]+)*$|(?<=[a-z]{{4}})[.,]{_NUMBERS}$"
)
_AFTER_FORMULA = re.compile(rf"(?:(?<=[a-z])(?=\d\d)|[.,]){_NUMBERS}$")
_NEW_SENTENCE = re.compile(r"\s+[A-Z][a-z\s]|\s*\n|\s*$")


def is_cited(text: str, start: int, end: int) -> bool:
    """Whether a name has what may be a citation glued to it. An author has an affiliation's."""
    before = text[max(start - 3, 0) : start]
    is_proper = (
        text[start:end].istitle() and "\n" not in before and before.strip()[-1:] not in ".!?"
    )
    return not is_proper and _CITATION.match(text, end) is not None


def before_number(name: str) -> str | None:
    """`cisplatin` for `cisplatin12,13`. A lexicon must tell that from the likes of `Tween80`."""
    number = _AFTER_WORD.search(name) or _AFTER_ACRONYM.search(name)
    return name[: number.start()] if number else None


def before_citation(text: str, start: int, end: int) -> int:
    """Where a name ends that is followed by what can only be a citation, as in `NaHCO3.12 It`."""
    name = text[start:end]
    if apart := _SET_APART.search(name):
        return start + apart.start()
    number = _AFTER_FORMULA.search(name)
    if not number or read_formula(name):
        return end
    formula = read_formula(name[: number.start()])
    # `WO2.72` is an oxide, unless a sentence begins after it.
    is_amount = (
        number[0][0] == "." and number[0][1:].isdigit() and not _NEW_SENTENCE.match(text, end)
    )
    return start + number.start() if formula and formula.is_certain and not is_amount else end
