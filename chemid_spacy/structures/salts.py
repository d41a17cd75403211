"""Put a compound together with its counter-ion or water, if the proportions are certain."""

import re
from fractions import Fraction
from typing import NamedTuple

from rdkit import Chem

from chemid_spacy.structures.molecules import charge_of, parsed, pattern

_NUMBERS = {
    name: Fraction(number)
    for number, name in enumerate("mono di tri tetra penta hexa hepta octa nona deca".split(), 1)
} | {"dodeca": Fraction(12), "hemi": Fraction(1, 2), "sesqui": Fraction(3, 2)}
# `·0.3H2O` is the result of an analysis, and no compound of ten molecules.
_MAX_MOLECULES = 4
_MULTIPLE = "|".join(_NUMBERS)
_HALIDES = {"chloride": "[Cl-]", "bromide": "[Br-]", "iodide": "[I-]"}
_METALS = {
    **{"lithium": "[Li+]", "sodium": "[Na+]", "potassium": "[K+]", "ammonium": "[NH4+]"},
    **{"calcium": "[Ca+2]", "magnesium": "[Mg+2]"},
}
# Each acid, with the number of bases that it saturates. Those with 0 form salts in several ratios.
_ACIDS = {
    name: (smiles, protons)
    for names, smiles, protons in (
        ("hydrochloride hcl", "Cl", 1),
        ("hydrobromide hbr", "Br", 1),
        ("hydroiodide", "I", 1),
        ("mesylate mesilate", "CS(=O)(=O)O", 1),
        ("besylate besilate", "OS(=O)(=O)c1ccccc1", 1),
        ("tosylate tosilate", "Cc1ccc(cc1)S(=O)(=O)O", 1),
        ("maleate", r"OC(=O)/C=C\C(=O)O", 1),
        ("nitrate", "O[N+](=O)[O-]", 1),
        ("acetate", "CC(=O)O", 1),
        ("trifluoroacetate", "OC(=O)C(F)(F)F", 1),
        ("bisulfate", "OS(=O)(=O)O", 1),
        ("sulfate sulphate", "OS(=O)(=O)O", 2),
        ("phosphate", "OP(=O)(O)O", 0),
        ("fumarate", "OC(=O)/C=C/C(=O)O", 0),
        ("succinate", "OC(=O)CCC(=O)O", 0),
        ("oxalate", "OC(=O)C(=O)O", 0),
        ("citrate", "OC(=O)CC(O)(CC(=O)O)C(=O)O", 0),
    )
    for name in names.split()
}
# Any other acid's name may stand for its ester with a hydroxy group.
_NEVER_ESTERS = ("hydro", "hcl", "hbr", "maleate", "mes", "bes", "fumarate")
_WATER = ("hydrate", "h2o")
_PARTNERS = "|".join([*_ACIDS, *_METALS, *_HALIDES, *_WATER])
# Unicode's own folding would take `ſodium` for a key of the tables above.
_ANY_CASE = re.IGNORECASE | re.ASCII
_AFTER = re.compile(
    rf"(?P<rest>.{{3,}}?)(?:,? | ?[·•∙⋅.×-] ?)(?P<count>{_MULTIPLE}|[1-9]\d?|\d\d?\.\d{{1,3}}|)"
    rf" ?(?P<partner>{_PARTNERS})(?: salt)?",
    _ANY_CASE,
)
_BEFORE = re.compile(
    rf"(?P<count>{_MULTIPLE}|)(?P<partner>{'|'.join(_METALS)}) (?P<rest>.+)", _ANY_CASE
)
# The likeliest sites first. The later ones count only where there is none of the former.
_ACIDIC = (
    "[$([OH][C,S,P]=O),$([nH]1nnnc1),$([nH]1nncn1),$([NH](C=O)S(=O)=O)]",
    "[$([OH]c),$([OH]C=C),$([NH](C=O)C=O),$([NH]S(=O)=O),$([nH]),$([SH])]",
)
_AMINE = "[NX3;+0;!$(N-[!#6]);!$(N-a);!$(N-C=,#[O,S,N,C])]"
_AMIDINE = "[NX2;+0;!$(N-[!#6]);!$(N-C=O)]=[CX3]-[NX3]"
_WEAK_BASE = "[$([nX2]),$([NX3;+0;!$(N-[!#6]);!$(N-C=[O,S,N])]-a)]"
_BIGUANIDE = "[NX2]=C(N)~N~C(~N)~N"


class Partner(NamedTuple):
    """`ratio` is the number of partners for each molecule of the `rest`, if the name states it."""

    rest: str
    name: str
    ratio: Fraction | None


def split_partner(name: str) -> Partner | None:
    """Part `metformin hydrochloride`, `CaCl2·2H2O` or `sodium diclofenac`."""
    if not (match := _AFTER.fullmatch(name) or _BEFORE.fullmatch(name)):
        return None
    count, partner = match["count"].lower(), match["partner"].lower()
    stated = _NUMBERS.get(count) or Fraction(count or int(partner == "h2o"))
    return Partner(match["rest"], partner, stated or None)


def is_addition(partner: Partner) -> bool:
    """Whether the word can only mean an added molecule, and no ester or bound atom."""
    return partner.name.startswith((*_NEVER_ESTERS[:3], *_WATER))


def may_be_salt(smiles: str, partner: Partner) -> bool:
    """OPSIN reads an aminophenol's sulfate as the ester."""
    molecule = parsed(smiles) if partner.name.startswith("sul") and "." not in smiles else None
    return molecule is not None and bool(_sites(molecule, _AMINE) or _sites(molecule, _WEAK_BASE))


def with_partner(smiles: str, partner: Partner, is_systematic: bool) -> str | None:
    """A systematic name means what it says; a drug's `hydrochloride` may be a dihydrochloride."""
    if partner.ratio and partner.ratio.denominator > _MAX_MOLECULES:
        return None
    if partner.name in _WATER:
        return together(smiles, "O", partner.ratio) if partner.ratio else None
    if "." in smiles or (molecule := parsed(smiles)) is None:
        return None
    charge = Chem.GetFormalCharge(molecule)
    if partner.name in _HALIDES:
        is_balanced = charge > 0 and partner.ratio in (None, charge)
        return together(smiles, _HALIDES[partner.name], Fraction(charge)) if is_balanced else None
    if charge:
        return None
    if partner.name in _METALS:
        return _metal_salt(molecule, _METALS[partner.name], partner.ratio)
    acid, protons = _ACIDS[partner.name]
    if not partner.name.startswith(_NEVER_ESTERS) and _sites(molecule, "[OH][#6;!$(C=O)]"):
        return None
    bases = len(_sites(molecule, _AMINE)) + len(_sites(molecule, _WEAK_BASE))
    bases += 1 if _sites(molecule, _BIGUANIDE) else len(_sites(molecule, _AMIDINE))
    forced = Fraction(1, protons) if protons and bases == 1 else None
    literal = Fraction(1) if is_systematic and protons in (1, bases) else None
    count = partner.ratio or forced or literal
    return together(smiles, acid, count) if count and (bases or is_addition(partner)) else None


def together(smiles: str, other: str, ratio: Fraction) -> str:
    return ".".join([smiles] * ratio.denominator + [other] * ratio.numerator)


def _metal_salt(molecule: Chem.Mol, metal: str, count: Fraction | None) -> str | None:
    sites = next(filter(None, (_sites(molecule, acidic) for acidic in _ACIDIC)), [])
    valence = charge_of(metal) or 1
    taken = count * valence if count else Fraction(len(sites) == 1)
    if taken.denominator > 1 or not 0 < taken <= len(sites):
        return None
    for atom in map(molecule.GetAtomWithIdx, sites[: taken.numerator]):
        atom.SetNumExplicitHs(atom.GetTotalNumHs() - 1)
        atom.SetNoImplicit(True)
        atom.SetFormalCharge(-1)
    return together(Chem.MolToSmiles(molecule), metal, taken / valence)


def _sites(molecule: Chem.Mol, smarts: str) -> list[int]:
    return sorted({atoms[0] for atoms in molecule.GetSubstructMatches(pattern(smarts))})
