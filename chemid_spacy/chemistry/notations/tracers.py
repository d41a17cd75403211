"""Tracers of nuclear medicine, without the scan's name: `18F-FDG`, `[11C]PiB`, `Tc-99m MDP`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import FORM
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
from chemid_spacy.chemistry.symbols import ELEMENTS

_NUCLIDES = [
    nuclide.split("-")
    for nuclide in """11-C 13-N 15-O 18-F 51-Cr 64-Cu 67-Ga 68-Ga 82-Rb 89-Zr 90-Y 99m-Tc 111-In
    123-I 124-I 131-I 153-Sm 177-Lu 186-Re 188-Re 201-Tl 211-At 223-Ra 225-Ac""".split()
]
# What MeSH calls the carriers that it does not list by their short forms.
_CARRIERS = table(
    """FDG fluorodeoxyglucose; FLT fluorothymidine; FMISO fluoromisonidazole; FCH fluorocholine;
    FET fluoroethyltyrosine; FDOPA|DOPA fluorodopa; MIBG|mIBG 3-iodobenzylguanidine;
    PiB|PIB 2-(4'-(methylamino)phenyl)-6-hydroxybenzothiazole; MET methionine; MIBI sestamibi;
    DTPA pentetate; PYP pyrophosphate; MDP medronate; MAA aggregated albumin;
    HMPAO exametazime; MAG3 mertiatide; HMDP HDP; NaF sodium fluoride"""
)
# A cold compound with these in it is the tracer but for its isotope.
_BUILT_IN = ("C", "N", "O", "F", "I")
_RAISED = str.maketrans("0123456789m", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵐ")
_GAP = rf"(?:{DASH}|{SPACE})"


def _spellings(mass: str, symbol: str) -> str:
    masses = rf"{mass.replace('m', SPACE + '?m')}|\({mass}\)|{mass.translate(_RAISED)}"
    return rf"(?:{masses}){SPACE}?{symbol}|{symbol}{DASH}?{mass}"


_NUCLIDE = "|".join(_spellings(*nuclide) for nuclide in _NUCLIDES)
_SCAN = r"(?:[mµμ]?(?:icro)?-?(?:PET|SPECT)|CT|MRI?|NMR|MRS|PEM|SUV\w*|RAI|SIRT|PRRT|RLT|TARE)"
_CODE = rf"(?!{_SCAN}{ENDS})(?=[a-z]?[A-Z][a-z]{{0,2}}[A-Z\d])[A-Za-z][A-Za-z\d]{{1,11}}"
_CARRIER = rf"(?P<code>{_CODE}(?:{DASH}(?:{_CODE}|\d{{1,5}}[A-Z]?)){{0,3}})"
_WORD = r"(?P<word>[A-Za-z][a-z]{4,}(?<!ed)(?<!ing))"
_TRACER = re.compile(
    rf"{BEGINS}(?<![\d][.,])(?:(?:2{DASH})?(?P<bracketed>[\[(](?:{_NUCLIDE})[\])]){_GAP}?"
    rf"|(?P<nuclide>{_NUCLIDE})(?P<gap>{_GAP}|(?=FDG)|(?<=18F)(?=DG|LT)))(?:{_CARRIER}|{_WORD}){ENDS}"
    rf"|{BEGINS}(?P<bare>FDG|FLT|FET|FDOPA|FMISO|PiB|PIB|MIBG|MIBI)(?={_GAP}{_SCAN}{ENDS})"
)
# A mass number before its symbol, or after it.
_SIGN = re.compile(
    r"[1-9¹²⁵⁶⁸⁹](?<![\d⁰-⁹¹²³.].)(?:[\d⁰-⁹¹²³]{1,2}(?: ?m|ᵐ)?\)?[\] ]?[A-Z]"
    r"|(?<=[A-Za-z]-.)\d|(?<=Tc9|.F1))"
)
_SCANS = re.compile(r"PET|SPECT")
_LONGEST_BARE = len("FDOPA PET")
_PLAINLY_LABELLED = re.compile(
    rf"(?:2{DASH})?\[|\(?[\d⁰-⁹¹²³]+\)?(?:[A-Z]{DASH}|{SPACE}?[mᵐ]|[A-Z][a-z])|[A-Z][a-z]{DASH}|Tc"
)
_BEFORE_SCAN = re.compile(rf"{_GAP}{_SCAN}{ENDS}")
_MASS, _SYMBOL = re.compile(r"\d+ ?m?"), re.compile("[A-Z][a-z]?")


def find(text: str) -> Iterator[Written]:
    for tracer in around(_SIGN, _TRACER, text):
        is_sure = _is_sure(tracer) or _BEFORE_SCAN.match(text, tracer.end()) is not None
        if is_sure or (tracer["bracketed"] and " " not in tracer[0]):
            yield Written(*tracer.span(), is_sure)
    for scan in _SCANS.finditer(text):
        before = _TRACER.search(text, max(scan.start() - _LONGEST_BARE, 0), scan.end() + 1)
        if before and before["bare"]:
            yield Written(*before.span())


def _is_sure(tracer: re.Match[str]) -> bool:
    """`Figure 11C MAPK`, the bond `C11-C12` and the fimbriae of `F18-ETEC` are no tracers."""
    is_plain = _PLAINLY_LABELLED.match(tracer[0]) is not None
    return bool(tracer["code"]) and (is_plain or _carrier(tracer) in _CARRIERS)


def read(name: str) -> Iterator[Meaning]:
    """MeSH has some tracers as concepts, and files the others under the compound that is cold."""
    if not (tracer := _TRACER.fullmatch(name)):
        return
    (mass, symbol), written = _nuclide(tracer), _carrier(tracer)
    carrier, element = _CARRIERS.get(written, written), ELEMENTS[symbol]
    for each in dict.fromkeys((written, carrier)):
        for spelled in (
            f"{mass}{symbol}-{each}",
            f"{element} {symbol} {mass} {each}",
            f"{element} {mass} {each}",
            f"{symbol}-{mass} {each}",
            f"{each} {symbol} {mass}",
        ):
            yield Meaning((spelled,), FORM, isotope=mass)
    has_element = symbol in ("C", "N", "O") or element[:3] in carrier.lower() or symbol in written
    if symbol in _BUILT_IN and has_element and (tracer["word"] or written in _CARRIERS):
        yield Meaning((carrier,), FORM)


def _nuclide(tracer: re.Match[str]) -> tuple[str, str]:
    written = (tracer["bracketed"] or tracer["nuclide"] or "").replace(" ", "")
    symbol = _SYMBOL.search(written)
    return "".join(_MASS.findall(written)), symbol[0] if symbol else ""


def _carrier(tracer: re.Match[str]) -> str:
    """In `18FDG` the nuclide's symbol is the carrier's first letter too."""
    carrier = tracer["code"] or tracer["word"] or tracer["bare"]
    return f"F{carrier}" if f"F{carrier}" in _CARRIERS and _nuclide(tracer)[1] == "F" else carrier
