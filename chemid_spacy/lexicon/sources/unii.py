"""Read FDA's list of UNII names, and spell its capitals as articles do."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.names import Source
from chemid_spacy.lexicon.sources.indra import read_rows

UNII_NAMES = "UNII_Names.txt"
# The tags of the bodies that name drugs, and of the lists of those that are sold.
INN_TAGS = frozenset(("INN", "USAN"))
APPROVED_TAGS = frozenset(("ORANGE BOOK", "PURPLE BOOK CDER", "EMA EPAR"))
SOLD_TAGS = APPROVED_TAGS | {"VANDF"}
_SOURCES = {
    "of": Source.UNII_OFFICIAL,
    "cn": Source.UNII_COMMON,
    "sys": Source.UNII_SYSTEMATIC,
    "cd": Source.UNII_CODE,
    "bn": Source.UNII_BRAND,
}
_TAG = re.compile(r" \[([^\[\]]*)\]$")
_GREEK = re.compile(
    r"\.(ALPHA|BETA|GAMMA|DELTA|EPSILON|ZETA|ETA|THETA|IOTA|KAPPA|LAMBDA|MU|NU|XI|PI|RHO|SIGMA"
    r"|TAU|PHI|CHI|PSI|OMEGA)\."
)
_SCRIPT = re.compile(r"\(SU[BP] ?([^()]*)\)")
_CODE = re.compile(r"[A-Z&]{1,5}[- ]?\d[\d-]*[A-Z]{0,2}")
_LETTERS = re.compile(r"[A-Z]+")
_CAPITALS = re.compile(r"[A-Z]|DL|RS|SR|[IVX]+|PEG|PPG|[DR]NA")


class UniiName(NamedTuple):
    """`listed` is as FDA writes it, less its `tag`, which names an authority such as `INN`."""

    listed: str
    source: Source
    tag: str = ""

    @property
    def text(self) -> str:
        return respelled(self.listed, self.source)


class UniiSubstance(NamedTuple):
    unii: str
    display_name: str
    names: list[UniiName]


def read_unii(folder: Path) -> list[UniiSubstance]:
    substances: dict[str, UniiSubstance] = {}
    for name, kind, unii, display_name in read_rows(folder / UNII_NAMES):
        if kind in _SOURCES:
            if unii not in substances:
                substances[unii] = UniiSubstance(unii, _TAG.sub("", display_name), [])
            tag = _TAG.search(name)
            listed = UniiName(_TAG.sub("", name), _SOURCES[kind], tag[1] if tag else "")
            substances[unii].names.append(listed)
    return list(substances.values())


def tags_of(substances: Iterable[UniiSubstance]) -> set[str]:
    return {name.tag for substance in substances for name in substance.names}


def respelled(name: str, source: Source = Source.UNII_COMMON) -> str:
    """Words go to lower case, or a brand's to title case; locants, symbols and codes do not."""
    name = _SCRIPT.sub(r"\1", _GREEK.sub(lambda greek: greek[1].lower(), name))
    if source == Source.UNII_CODE or _CODE.fullmatch(name):
        return name
    if source == Source.UNII_BRAND:
        return _LETTERS.sub(lambda word: word[0].title() if len(word[0]) > 2 else word[0], name)
    return _LETTERS.sub(_cased, name)


def _cased(letters: re.Match[str]) -> str:
    word, before = letters[0], letters.string[: letters.start()]
    if _CAPITALS.fullmatch(word):
        # In benzo(a)pyrene and pyrazolo(3,4-c)pyridine the letter is a bond of a ring.
        is_bond = len(word) == 1 and re.search(r"[A-Z]{3}[OZ]\((\d[\d,]*-)?$", before)
        return word.lower() if is_bond and word < "I" else word
    if before[-1:].isdigit() and re.fullmatch(r"[A-F][RSH]", word):
        return word[0].lower() + word[1]
    is_symbol = word.title() in ELEMENTS and re.match(r"[- ]?\d", letters.string[letters.end() :])
    return word.title() if is_symbol else word.lower()
