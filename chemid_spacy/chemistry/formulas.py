"""Read a formula's elements, charge and hydrate water, however it is typed."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from chemid_spacy.chemistry.compositions import element_counts, hill_formula
from chemid_spacy.chemistry.symbols import ELEMENTS, ION_CHARGES
from chemid_spacy.chemistry.valence import is_balanced

MAX_FORMULA_LENGTH = 80
# The mark before a charge whose typing sets it apart from the counts.
_RAISED = "^"
_RADICAL = "·"
_CHARACTERS = str.maketrans(
    {
        **dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)),
        **dict.fromkeys("‐‑‒–—−₋", "-"),
        **dict.fromkeys("•∙⋅˙●・･*×", _RADICAL),
        **dict.fromkeys("\xa0\u2009\u200a\u202f\n", " "),
        "＋": "+",
        "₊": "+",
    }
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
_MARKED_COUNT = re.compile(r" ?\((\d{1,3})\)|_\{?(\d{1,3})\}?")
_STATE = re.compile(r" ?\((?:aq|[slg])\)$")
_HYDRATE = re.compile(r"(?:[ ]?[·.x][ ]?|[ -](?=\d(?!\.)))([nx½]|\d{1,2}(?:[./⁄]\d)?)?[ ]?H ?2 ?O$")
_OXIDATION = re.compile(r"([A-Z][a-z]?)(?: ?\((0|I{1,3}|IV|VI{0,3})\)|(?<=[a-z])(0|II|III|IV|VI))")
_SIGNED = r"[·.]?(?:[1-8]? ?[+-]|[+-][1-8]|\+{2,3}|-{2,3})[·.]?"
_SET_APART = re.compile(rf"(?: ?\(({_SIGNED})\)|\^\{{?({_SIGNED})\}}?|(?<=\d) ([1-8] ?[+-]))$")
_SIGN = re.compile(r" ?[·.]?([+-][1-8]|\+{1,3}|-{1,3})[·.]?$")
_PART = re.compile(r"(?:([A-Z][a-z]?)|([)\]]))([2-9]|[1-9]\d\d?)?(?!\d)|([(\[])")
_SPLIT_NUMBER = re.compile(r"\d \d|[A-Za-z] [A-Za-z]")
_LAST_DIGIT = re.compile(r"(.+?) ?([1-8])")
# With these the digit counts atoms: superoxide, azide, triiodide.
_HOMONUCLEAR_IONS = ("O2", "N3", "I3")
_SALT_ENDINGS = ("F", "Cl", "Br", "I", "O", "S", "H")
_ALKALI_METALS = ("Li", "Na", "K")


@dataclass(frozen=True)
class Formula:
    """`body` has no charge or water. `oxidation` is a Roman numeral, as in Fe(III)."""

    body: str
    atoms: tuple[tuple[str, int], ...]
    charge: int = 0
    water: str = ""
    oxidation: str = ""
    is_radical: bool = False

    @property
    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for symbol, count in self.atoms:
            counts[symbol] += count
        return counts

    @property
    def hill(self) -> str:
        return hill_formula(self.counts)

    @property
    def hydrated_hill(self) -> str | None:
        """With its water. None if that is no whole number of molecules."""
        if self.water and not self.water.isdecimal():
            return None
        water = int(self.water or 0)
        return hill_formula(self.counts + Counter(H=2 * water, O=water))

    @property
    def anhydrous(self) -> str:
        """As it is most often typed: `SO42-`, `Ca2+`, `Fe(III)`."""
        if self.oxidation:
            return f"{self.body}({self.oxidation})"
        size = str(abs(self.charge)) if abs(self.charge) > 1 else ""
        return self.body + size + ("+" if self.charge > 0 else "-" if self.charge else "")

    @property
    def is_certain(self) -> bool:
        """Whether it can hardly be an abbreviation, as `CO` and `PBS` can."""
        if self.charge or self.water or self.oxidation:
            return True
        symbols = [symbol for symbol, _ in self.atoms]
        if self.is_radical and len(symbols) > 1 and set(symbols) <= set("HNO"):
            return True
        if self.body.isalpha():
            return not self.body.isupper() and len(symbols) > 1 and symbols[-1] in _SALT_ENDINGS
        is_organic = symbols[0] == "C" and "H" in symbols
        is_usual = len(symbols) == 2 or "O" in symbols[-2:] or is_organic
        return len(symbols) > 1 and (is_usual or not self.body.isupper())

    def fits(self, hill: str, charge: int) -> bool:
        """Whether a concept of that composition may stand for it.

        MeSH files together an element and its cations, an acid and its anions, a salt and its
        hydrates, and the sodium or potassium salts of one acid.
        """
        own, other = self.counts, element_counts(hill)
        if len(own) == 1 and own.keys() == other.keys():
            is_element = max(own.total(), other.total()) <= 2 and min(self.charge, charge) >= 0
            return is_element or (own, self.charge) == (other, charge)
        if own.keys() - {"H", "O"} != other.keys() - {"H", "O"}:
            return False
        # These go by whole or half molecules: P2O5 is P4O10, and HgCl is Hg2Cl2.
        is_double = own + own == other or other + other == own
        if len(own) == 2 and own.keys() & {"P", "As", "Sb", "Hg"} and is_double:
            return charge == self.charge
        own, other = _as_acid(own, self.charge), _as_acid(other, charge)
        other.subtract(own)
        water = other.pop("O", 0)
        is_salt = bool(own.keys() - set("HCNOPS")) or any(m in self.counts for m in _ALKALI_METALS)
        is_hydrate = other.pop("H", 0) == 2 * water and (not water or (water > 0 and is_salt))
        return is_hydrate and not any(other.values())


@lru_cache(maxsize=1 << 12)
def read_formula(text: str) -> Formula | None:
    """The likeliest reading whose valences add up; None if the text is no formula."""
    if not 0 < len(text) <= MAX_FORMULA_LENGTH:
        return None
    text = _SUPERSCRIPT.sub(lambda raised: _RAISED + raised[0].translate(_SUPERSCRIPTS), text)
    text = _STATE.sub("", text.translate(_CHARACTERS).strip())
    if (state := _OXIDATION.fullmatch(text)) and state[1] in ELEMENTS:
        return Formula(state[1], ((state[1], 1),), oxidation=state[2] or state[3])
    text, water = _MARKED_COUNT.sub(lambda count: count[1] or count[2], text), ""
    if (hydrate := _HYDRATE.search(text)) and hydrate.start():
        text, water = text[: hydrate.start()], hydrate[1] or "1"
    for body, charge in _splits(text):
        bare = body.strip(_RADICAL + " ")
        if _SPLIT_NUMBER.search(bare) or not (atoms := _atoms(bare := bare.replace(" ", ""))):
            continue
        formula = Formula(bare, atoms, charge, water, is_radical=_RADICAL in text)
        if is_balanced(atoms, charge) or (formula.is_radical and len(atoms) <= 3 and not charge):
            return formula
        if not charge and not water and bare in ION_CHARGES and not bare.isalpha():
            # NO3 and NH4 are often typed without their sign.
            return replace(formula, charge=ION_CHARGES[bare])
    return None


def _splits(text: str) -> Iterator[tuple[str, int]]:
    """The ways to part body and charge. In `SO42-` the 2 is charge, and in `NO2-` a count."""
    if apart := _SET_APART.search(text):
        yield text[: apart.start()], _charge(apart[1] or apart[2] or apart[3])
    elif sign := _SIGN.search(text):
        body, charge = text[: sign.start()], _charge(sign[1])
        splits = [(body, charge)]
        if abs(charge) == 1 and (last := _LAST_DIGIT.fullmatch(body)):
            is_one_atom = last[1] in ELEMENTS and body.replace(" ", "") not in _HOMONUCLEAR_IONS
            is_charge = is_one_atom or last[1][-1] in "]0123456789"
            splits.insert(0 if is_charge else 1, (last[1], charge * int(last[2])))
        yield from splits
    else:
        yield text, 0


def _charge(signed: str) -> int:
    size = "".join(filter(str.isdigit, signed))
    return (signed.count("+") - signed.count("-")) * int(size or 1)


def atom_counts(body: str) -> Counter[str]:
    """Whatever its valences, and with `D` for deuterium. Empty if it is no formula."""
    return Formula(body, _atoms(body, {*ELEMENTS, "D"})).counts


def _atoms(body: str, symbols: Container[str] = ELEMENTS) -> tuple[tuple[str, int], ...]:
    """Empty unless all of it is element symbols, counts and matched brackets."""
    groups: list[list[tuple[str, int]]] = [[]]
    position = 0
    while part := _PART.match(body, position):
        position, count = part.end(), int(part[3] or 1)
        if part[4]:
            groups.append([])
        elif part[1] in symbols:
            groups[-1].append((part[1], count))
        elif part[2] and len(groups) > 1 and (inner := groups.pop()):
            groups[-1] += [(symbol, each * count) for symbol, each in inner]
        else:
            return ()
    return tuple(groups[0]) if position == len(body) and len(groups) == 1 else ()


def _as_acid(counts: Counter[str], charge: int) -> Counter[str]:
    """With protons in place of its charge and its alkali metals."""
    acid = Counter(counts)
    acid["H"] += sum(acid.pop(metal, 0) for metal in _ALKALI_METALS) - charge
    return acid
