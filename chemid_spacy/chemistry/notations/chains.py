"""A fatty chain in shorthand: carbons, double bonds and marks, as `18:1(9Z)` or `d18:1;O2`."""

import re
from collections import Counter
from typing import NamedTuple

from chemid_spacy.chemistry.notations.parts import DASH, ENDS, SPACE

_OMEGA = rf"(?:n{DASH}?|[ωw]{DASH}?)\d\d?[ct]?"
_BOND = r"Δ?\d\d?[EZct]?"
_SUBSTITUENT = r"\d{0,2}(?:OOH|OH|Me|oxo|Ke)(?:\[[RS]\]|\([RS]\))?"
_MARK = (
    rf"{SPACE}?{_OMEGA}{ENDS}|{SPACE}?\({_OMEGA}\)|Δ\d\d?[EZct]?(?:,\d\d?[EZct]?)*"
    rf"|\({_BOND}(?:,{SPACE}?{_BOND})*\)|\({_SUBSTITUENT}(?:,{_SUBSTITUENT})*\)"
    rf"|;(?:\(OH\)\d|{_SUBSTITUENT}(?:,{_SUBSTITUENT})*|O\d?|\dO?){ENDS}|{DASH}\d?OH{ENDS}"
    rf"|\(d\d\d?\)|{DASH}d\d\d?{ENDS}"
)
CHAIN = rf"(?:[OP]{DASH}|[mdth]|C)?(?:[1-9]\d?|0):(?:1\d|\d)(?!\d)(?:[ep]{ENDS})?(?:{_MARK})*"
# A time, a decimal or a longer ratio goes on where a chain would end.
NO_RATIO = rf"{ENDS}(?![.:]\d|,?{SPACE}?\(?(?:[vw]/[vw]|(?:molar |mol )?ratio|by (?:vol|weight)))"
SIGN = re.compile(r":(?<=\d:)(?:1\d|\d)(?!\d)")

_PARTS = re.compile(r"([OP]-|[mdth]|C)?(\d+):(\d+)([ep](?![a-z]))?(.*)")
_HYDROXYLS = {"m": 1, "d": 2, "t": 3, "h": 1}
_COUNTED_OXYGEN = re.compile(r";(?:\(OH\)(\d)|O(\d?)(?![HO])|(\d)O?(?![\dA-Za-z]))")
_SUBSTITUENTS = {
    "OOH": Counter(O=2),
    "OH": Counter(O=1),
    "Me": Counter(C=1, H=2),
    **dict.fromkeys(("oxo", "Ke"), Counter(O=1, H=-2)),
}
_DEUTERIUM = re.compile(r"[(-]d(\d+)")


class Chain(NamedTuple):
    """`marks` is all that follows the numbers. A vinyl ether's own double bond is counted."""

    carbons: int
    double_bonds: int
    prefix: str
    is_ether: bool
    marks: str

    @classmethod
    def of(cls, written: str) -> "Chain":
        """`written` fits `CHAIN`, and has plain dashes."""
        prefix, carbons, bonds, suffix, marks = _PARTS.findall(written)[0]
        ether = prefix[0].lower() if prefix.endswith("-") else suffix
        return cls(int(carbons), int(bonds) + (ether == "p"), prefix, bool(ether), marks)

    @property
    def is_possible(self) -> bool:
        return 2 * self.double_bonds < self.carbons or self.carbons == self.double_bonds == 0

    @property
    def extra_atoms(self) -> Counter[str]:
        """What its prefix and substituents add to a plain chain."""
        atoms = Counter(O=_HYDROXYLS.get(self.prefix, 0))
        for counts in _COUNTED_OXYGEN.findall(self.marks):
            atoms["O"] += int("".join(counts) or 1)
        for name in re.findall("|".join(_SUBSTITUENTS), _COUNTED_OXYGEN.sub("", self.marks)):
            atoms.update(_SUBSTITUENTS[name])
        for count in map(int, _DEUTERIUM.findall(self.marks)):
            atoms.update(D=count, H=-count)
        return atoms

    def atoms(self, acyls: int) -> Counter[str]:
        """What it adds in place of hydrogen, if it sums up that many acyl groups and any alkyls."""
        atoms = self.extra_atoms
        atoms.update(C=self.carbons, H=2 * (self.carbons - self.double_bonds - acyls), O=acyls)
        return atoms
