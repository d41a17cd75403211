"""Formulas with decimal or variable amounts: `La0.6Sr0.4CoO3−δ`, `LixCoO2`, `(La,Sr)MnO3`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.compositions import hill_formula
from chemid_spacy.chemistry.notations.parts import (
    BEGINS,
    ENDS,
    SPACE,
    SYMBOL,
    Meaning,
    Written,
    around,
)
from chemid_spacy.chemistry.symbols import ELEMENTS

_SIGN_OF = rf"{SPACE}?[-‐‑‒–−+±₋₊]{SPACE}?"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,4}|/\d)?(?![\d%])|[₀-₉]{1,2}(?:\.[₀-₉]{1,4})?)"
_VARIABLE = r"[xyzδₓ](?![a-z])"
# A `d` or a `σ` is typed for the δ of missing oxygen.
_TERM = rf"(?:{_NUMBER}?{_VARIABLE}(?:/\d)?|(?<!\s)[dσΔ∂]{ENDS})"
_SUM = rf"(?:{_NUMBER}?{_VARIABLE}|{_NUMBER})(?:{_SIGN_OF}{_TERM}){{0,2}}"
_AMOUNT = rf"(?:{_SUM}|\({_SUM}\)|[-‐–−+±]δ)"
# Methylammonium and formamidinium stand in perovskites as if they were elements.
_UNIT = rf"(?:[MF]A(?=[\dA-Zxy])|{SYMBOL})"
_ATOMS = rf"{_UNIT}{_AMOUNT}?"
_GROUP = rf"(?:\((?:{_ATOMS}(?:,{SPACE}?)?){{2,8}}\){_AMOUNT}?)"
_SPACED = rf"(?:{_UNIT}{{1,3}}{SPACE}(?:0\.\d{{1,3}}|{_SUM})(?:{SPACE}(?=[A-Z]))?)"
_SOLID = re.compile(
    rf"{BEGINS}(?:(?>{_ATOMS}|{_GROUP}){{2,16}}(?:(?<=[\d₀-₉])T[xₓ])?"
    rf"|(?=[A-Za-z]{{2,4}}{SPACE}(?:0\.|1{_SIGN_OF}[xy])){_SPACED}{{3,10}}){ENDS}"
)
# A decimal point, a variable that is no part of a word, or the comma in `(La,Sr)`.
_SIGN = re.compile(
    r"[.,xyδₓ](?:(?<=[A-Za-z)][\d₀-₉]\.)[\d₀-₉]|(?<=[a-z] 0\.)\d+ [A-Z]"
    r"|(?<![.,])(?<![a-z]{2}.)(?<![ ][a-z].)(?![a-z])|(?<=[(][A-Z][a-z],) ?[A-Z])"
)
_SYMBOLS = re.compile(_UNIT)
_FRACTION = re.compile(r"(?<![\d₀-₉])[0₀]\.[\d₀-₉]|\.[\d₀-₉]+ ?(?!H[2₂]O)[A-Z(]")
_UNKNOWN = re.compile(rf"{_SIGN_OF}\d?[xyδₓ]|(?<!He|Ne)[xₓ][A-Z].*[A-Z].*[\d₀-₉y]|[ONSCT][xyₓ]$")
_SHARED_SITE = re.compile(r"\([A-Z][a-z]?,.*(?:\)[A-Z\d]|O\d)")
_ANIONS = ("O", "S", "N", "C", "F", "I")
_DEFICIT = re.compile("[-+±][xyδdσΔ∂]$")
_DOPED = re.compile(
    r"[-‐ ](?:doped|stabili[sz]ed)[-‐\s](?:[a-z]+\s){0,2}\w+(?:ia|ina|ica|ate|ite|xide|O\d)$"
)
_MIN_INITIALS = 3
_PART = re.compile(r"([A-Z][a-z]?|\))(\d+(?:\.\d+)?)?|\(")


def find(text: str) -> Iterator[Written]:
    for solid in around(_SIGN, _SOLID, text):
        if _is_solid(solid[0]):
            yield Written(*solid.span(), may_go_on=True)


def _is_solid(written: str) -> bool:
    """Genes and channels can be read as symbols too, as `SOx`, `CaV1.2` and `KCa3.1` can."""
    symbols = _SYMBOLS.findall(written)
    two_lettered = sum(len(symbol) == 2 for symbol in symbols)
    if len(set(symbols)) < len(symbols) / 2 or not two_lettered:
        return False
    is_compound = two_lettered > 1 or (symbols[-1] in _ANIONS and len(symbols[0]) == 2)
    is_broken = _FRACTION.search(written) or _UNKNOWN.search(written)
    return bool(is_broken or _SHARED_SITE.search(written)) and (is_compound or "O" in symbols[-1])


def read(name: str) -> Iterator[Meaning]:
    """One that lacks a little oxygen is a form of the whole. Only known amounts give a formula."""
    if _SOLID.fullmatch(name) and _is_solid(name):
        name = name.replace(" ", "")
        if formula := _formula(name):
            yield Meaning((), EXACT, formula)
        elif whole := _formula(_DEFICIT.sub("", name)):
            yield Meaning((), FORM, composition=(whole, 0))


def _formula(name: str) -> str | None:
    if _PART.sub("", name) or not all(map(ELEMENTS.get, re.findall("[A-Z][a-z]?", name))):
        return None
    groups = [dict[str, float]()]
    for part in _PART.finditer(name):
        if not part[1]:
            groups.append({})
            continue
        counts = groups.pop() if part[1] == ")" else {part[1]: 1}
        for symbol, count in counts.items():
            groups[-1][symbol] = groups[-1].get(symbol, 0) + count * float(part[2] or 1)
    return hill_formula(groups[0])


def short_forms(formula: str) -> list[str]:
    """An oxide goes by its metals' initials: `La0.8Sr0.2MnO3` is `LSM` or `LSMO`."""
    initials = "".join(symbol[0] for symbol in _SYMBOLS.findall(formula))
    return [each for each in (initials, initials.removesuffix("O")) if len(each) >= _MIN_INITIALS]


def is_doped(name: str) -> bool:
    """Whether it is a solid in words, as `yttria-stabilized zirconia` is."""
    return _DOPED.search(name) is not None
