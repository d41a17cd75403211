"""Deuterated solvents and standards: `CDCl3`, `DMSO-d6`, `d4-methanol`, `[D6]DMSO`, `MeOD`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.compositions import hill_formula
from chemid_spacy.chemistry.formulas import atom_counts
from chemid_spacy.chemistry.notations.parts import (
    BEGINS,
    DASH,
    ENDS,
    SPACE,
    Meaning,
    Written,
    around,
    table,
)

# Those that are written as formulas, with hydrogen for deuterium. `CD3` and `CD4` are proteins.
_SOLVENTS = table(
    """CHCl3 chloroform; CH2Cl2 methylene chloride; C2H2Cl4 1,1,2,2-tetrachloroethane;
    CH3OH|MeOH methanol; C2H5OH|CH3CH2OH|EtOH ethanol; CH3CN acetonitrile; CH3NO2 nitromethane;
    (CH3)2SO|CH3SOCH3 dimethyl sulfoxide; (CH3)2CO|CH3COCH3|C3H6O acetone; C6H6 benzene;
    C6H12 cyclohexane; C7H8|C6H5CH3 toluene; C5H5N pyridine; C4H8O tetrahydrofuran;
    C6H5Cl chlorobenzene; C6H5Br bromobenzene; CH3COOH|CH3CO2H|AcOH acetic acid;
    CF3COOH|CF3CO2H trifluoroacetic acid; NaOH sodium hydroxide; HCl hydrochloric acid;
    H2SO4 sulfuric acid; NaBH4 sodium borohydride; LiAlH4 lithium aluminum hydride"""
)
_ACRONYMS = table(
    """DMSO dimethyl sulfoxide; DMF dimethylformamide; THF tetrahydrofuran; MeOH methanol;
    EtOH ethanol; MeCN|ACN acetonitrile; DCM methylene chloride; TFA trifluoroacetic acid;
    TFE trifluoroethanol"""
)
_COUNT = r"(?:[1-9]\d?|[₁-₉][₀-₉]?)"
_FORMULA = "|".join(re.escape(solvent).replace("H", "[HD]") for solvent in _SOLVENTS)
_FORMULA = re.sub(r"\d", lambda n: f"{SPACE}?[{n[0]}{chr(0x2080 + int(n[0]))}]", _FORMULA)
_PARENT = rf"{'|'.join(_ACRONYMS)}|[A-Za-z][a-z]{{2,}}(?:ane|ene|ine|one|ol|form|ile|ide|ic acid)"
_DEUTERATED = re.compile(
    rf"{BEGINS}(?:(?P<formula>{_FORMULA})"
    rf"|(?P<before>{_PARENT}){DASH}(?:d(?:{_COUNT}|{SPACE}[1-8](?![.\d]))?|D{_COUNT}(?={ENDS}))"
    rf"|(?:d{_COUNT}{DASH}|\[D{_COUNT}\]{DASH}?)(?P<after>{_PARENT})){ENDS}"
)
# A `D` that stands where it may be deuterium.
_SIGN = re.compile(
    r"[Dd](?:(?<=[-‐‑–]d)(?![a-z])|(?<=[CO\d₀-₉\[]D)(?![a-z])|(?<=BD|lD| D)(?=Cl|2S|4)|\d\d?[-‐])"
)


def find(text: str) -> Iterator[Written]:
    for found in around(_SIGN, _DEUTERATED, text):
        if not found["formula"] or "D" in found["formula"]:
            parent = found["before"] or found["after"]
            yield Written(*found.span(), is_sure=not parent or parent in _ACRONYMS)


def read(name: str) -> Iterator[Meaning]:
    """NLM-Chem links these to the solvent with ordinary hydrogen."""
    if name == "D2O":
        yield Meaning(("deuterium oxide",), EXACT, name)
    if not (found := _DEUTERATED.fullmatch(name)):
        return
    if parent := found["before"] or found["after"]:
        # `Cyclosporine-D2` or `resolvine-D1` would be another member of a series.
        if parent in _ACRONYMS or "-D" not in name:
            yield Meaning((_ACRONYMS.get(parent, parent),), FORM)
    elif "D" in name:
        formula = name.replace(" ", "")
        # `MeOD` is also written for methanol that has no hydrogen left.
        counts = atom_counts(formula) if formula[:2] != "Ac" else None
        solvent = _SOLVENTS[formula.replace("D", "H")]
        yield Meaning((solvent,), FORM, hill_formula(counts) if counts else None)
