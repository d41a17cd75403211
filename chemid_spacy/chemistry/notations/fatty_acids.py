"""Fatty acids in shorthand: `C16:0`, `18:2n-6`, `cis-9,trans-11 C18:2`, `iso-C15:0`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import BROADER, EXACT
from chemid_spacy.chemistry.compositions import hill_formula
from chemid_spacy.chemistry.notations.chains import CHAIN, NO_RATIO, SIGN, Chain
from chemid_spacy.chemistry.notations.parts import (
    BEGINS,
    DASH,
    SPACE,
    Meaning,
    Written,
    around,
    table,
)

_GEOMETRY = rf"(?:(?:cis|trans){DASH}?\d\d?|[ct]\d\d?|\d\d?(?:[ctEZ]|{DASH}(?:cis|trans)))"
_BONDS = rf"{_GEOMETRY}(?:,{SPACE}?{_GEOMETRY})*"
_ACID = re.compile(
    rf"{BEGINS}(?<!\d[.:])(?:(?P<before>{_BONDS}|\d\d?(?:,\d\d?)*(?={DASH}C)|cis|trans)"
    rf"(?:{DASH}|{SPACE})|(?P<branch>(?:ante)?iso(?:{DASH}|{SPACE})?|a?i{DASH}?(?=C))"
    rf"|(?P<hydroxy>\d{DASH}?OH(?:{DASH}|{SPACE})))?"
    rf"(?P<class>F?FA{SPACE}?(?P<bracket>\()?)?(?=C?[1-9])(?P<chain>{CHAIN})(?(bracket)\))"
    rf"(?:{SPACE}?(?P<after>{_BONDS})|(?P<letter>[ct]))?{NO_RATIO}"
)
_OMEGA = re.compile(r"[nωw]-?(\d+)")
_POSITION = re.compile(r"(cis|trans|[ct])?-?(\d+)(?:-?(cis|trans|[ctEZ])(?!-?\d))?")
_MAX_CARBONS = 38
# By carbons, double bonds and the place of the last from the methyl end. Their bonds are cis and
# one methylene apart, unless a `t` follows.
_TRIVIAL = table(
    """14:1-5 myristoleic; 16:1-7 palmitoleic; 16:1-10 sapienic; 18:1-7 cis-vaccenic;
    18:1-7t vaccenic; 18:1-9 oleic; 18:1-9t elaidic; 18:1-12 petroselinic; 18:2-6 linoleic;
    18:3-3 alpha-linolenic; 18:3-6 gamma-linolenic; 18:4-3 stearidonic; 20:0 arachidic;
    20:1-9 gondoic; 20:3-6 dihomo-gamma-linolenic; 20:3-9 mead; 20:4-6 arachidonic;
    20:5-3 eicosapentaenoic; 22:1-9 erucic; 22:4-6 adrenic; 22:5-3 docosapentaenoic;
    22:6-3 docosahexaenoic; 24:1-9 nervonic"""
)
_SHORT = dict(enumerate("eth prop but pent hex hept oct non dec undec".split(), 2))
_SHORT |= {20: "eicos", 21: "heneicos"}
_UNITS = ("", "hen", "do", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona")
_TENS = {1: "dec", 2: "cos", 3: "triacont"}
_UNSATURATION = dict(enumerate("an en adien atrien atetraen apentaen ahexaen".split()))


def find(text: str) -> Iterator[Written]:
    for acid in filter(_is_acid, around(SIGN, _ACID, text)):
        yield Written(*acid.span())


def _is_acid(acid: re.Match[str]) -> bool:
    """Numbers alone are a ratio, so it needs a `C`, an `FA` or its double bonds' places."""
    chain = Chain.of(acid["chain"])
    is_placed = chain.double_bonds and re.search(r"[nωw]\W?\d|Δ|\d[EZ]", chain.marks)
    is_marked = chain.prefix == "C" or acid["class"] or acid["branch"] or is_placed
    return bool(is_marked) and chain.is_possible and 2 <= chain.carbons <= _MAX_CARBONS


def read(name: str) -> Iterator[Meaning]:
    if not (acid := _ACID.fullmatch(name)) or not _is_acid(acid):
        return
    chain = Chain.of(acid["chain"])
    atoms = chain.atoms(acyls=1)
    atoms.update(H=2, O=1 + bool(acid["hydroxy"]))
    formula, size = hill_formula(atoms), f"{chain.carbons}:{chain.double_bonds}"
    is_plain = not (acid["branch"] or acid["hydroxy"] or any(chain.extra_atoms.values()))
    series, systematic = _series(acid, chain), _systematic(chain)
    if is_plain and (trivial := _TRIVIAL.get(size + series)):
        yield Meaning((f"{trivial} acid",), EXACT, formula)
    if systematic and is_plain and not chain.double_bonds:
        yield Meaning((systematic,), EXACT, formula)
    classes = [f"{systematic}s"] if systematic and is_plain else []
    if series in ("-3", "-6") and chain.double_bonds > 1:
        classes.append(f"Omega{series} Fatty Acids")
    kind = ("", "Monounsaturated ", "Unsaturated ")[min(chain.double_bonds, 2)]
    for each in (*classes, f"{kind}Fatty Acids"):
        yield Meaning((each,), BROADER, formula)


def _series(acid: re.Match[str], chain: Chain) -> str:
    """`-6` for n-6, with a `t` if a bond is trans. Empty if the bonds are unplaced or irregular."""
    marks = ",".join(filter(None, (*acid.group("before", "after", "letter"), chain.marks)))
    trans = "t" if re.search("t|E", marks) else ""
    if omega := _OMEGA.search(marks.replace("trans", "t")):
        return f"-{omega[1]}{trans}"
    bonds = _POSITION.findall(marks)
    places = sorted(int(place) for _, place, _ in bonds)
    has_geometry = trans or "c" in marks or "Z" in marks or "Δ" in marks
    if places and has_geometry and places == [places[0] + 3 * n for n in range(chain.double_bonds)]:
        return f"-{chain.carbons - places[-1]}{trans}"
    return ""


def _systematic(chain: Chain) -> str | None:
    tens, units = divmod(chain.carbons, 10)
    stem = _SHORT.get(chain.carbons) or _UNITS[units] + _TENS[tens]
    ending = _UNSATURATION.get(chain.double_bonds)
    return ending and f"{stem}{ending}oic acid"
