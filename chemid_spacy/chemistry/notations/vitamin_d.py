"""Vitamin D's metabolites: `25(OH)D`, `1α,25-(OH)2D3`, `25-OH vitamin D`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import BROADER, EXACT, FORM
from chemid_spacy.chemistry.notations.parts import (
    BEGINS,
    DASH,
    ENDS,
    SPACE,
    Meaning,
    Written,
    around,
)

_GAP = rf"(?:{DASH}|{SPACE})?"
_PLACE = rf"(?:[12]\d|[14])(?:{DASH}?(?:α|β|alpha|beta)|[abRS]|\([RS]\))?"
_METABOLITE = re.compile(
    rf"{BEGINS}(?P<epimer>3{DASH}epi{DASH})?(?P<places>{_PLACE}(?:[,.]{SPACE}?{_PLACE}){{0,2}})"
    rf"{_GAP}(?:\(OH\)|\[OH\]|(?:di)?OH)(?:{SPACE}?[23₂₃]|\([23]\))?{_GAP}"
    rf"(?:[Vv]it(?:amin|\.)?{_GAP})?D(?:(?P<series>[23₂₃])|\((?P<bracketed>[23])\))?{ENDS}"
)
_SIGN = re.compile(r"OH[^D\n]{0,14}D")
_MULTIPLES = ("", "", "di", "tri")
_SKELETONS = {"2": "C28H44O", "3": "C27H44O"}


def find(text: str) -> Iterator[Written]:
    return (Written(*found.span()) for found in around(_SIGN, _METABOLITE, text))


def read(name: str) -> Iterator[Meaning]:
    if not (found := _METABOLITE.fullmatch(name)):
        return
    places, series = re.findall(r"\d+", found["places"]), found["series"] or found["bracketed"]
    hydroxy = f"{_MULTIPLES[len(places)]}hydroxy"
    formula = series and f"{_SKELETONS[series]}{1 + len(places)}"
    spelled = f"{','.join(places)}-{hydroxy}vitamin D{series or ''}"
    # MeSH's names stand for the natural isomers, which are 1α and 24R.
    is_epimer = found["epimer"] or re.search("[βbS]", found["places"])
    yield Meaning((spelled,), FORM if is_epimer else EXACT, formula)
    if series:
        kind = "Ergocalciferols" if series == "2" else f"{hydroxy}cholecalciferols"
        yield Meaning((kind,), BROADER, formula)
    yield Meaning(("Vitamin D",), BROADER, formula)
