"""Recognise element symbols and the formulas made of them."""

import re

ELEMENTS = frozenset(
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb "
    "Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am".split()
)
_SYMBOL = re.compile(r"[A-Z][a-z]?")


def element_symbols(letters: str) -> list[str]:
    """Split `NaCl` into its elements; empty when the letters spell anything else."""
    symbols = _SYMBOL.findall(letters)
    return symbols if "".join(symbols) == letters and ELEMENTS.issuperset(symbols) else []
