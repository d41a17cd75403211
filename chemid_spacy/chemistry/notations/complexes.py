"""Complexes: `K3[Fe(CN)6]`, `[Ru(bpy)3]2+`, `cis-[PtCl2(NH3)2]`, `Pd(PPh3)4`, `[BMIM][PF6]`."""

import re
from collections import Counter
from collections.abc import Iterator

from chemid_spacy.article.model import BROADER, EXACT, FORM
from chemid_spacy.chemistry.compositions import hill_formula
from chemid_spacy.chemistry.formulas import atom_counts
from chemid_spacy.chemistry.notations.parts import (
    BEGINS,
    DASH,
    ENDS,
    SPACE,
    SYMBOL,
    Meaning,
    Written,
    around,
    table,
)
from chemid_spacy.chemistry.symbols import ELEMENTS

_METALS = """Sc Ti V Cr Mn Fe Co Ni Cu Zn Y Zr Nb Mo Tc Ru Rh Pd Ag Cd Hf Ta W Re Os Ir Pt Au Hg
    Al Ga In Sn Pb Sb Bi La Ce Nd Sm Eu Gd Tb Dy Er Yb Lu U""".split()
# A ligand's or a group's formula, and its name where MeSH has it.
_LIGANDS = table(
    """bpy|bipy C10H8N2 2,2'-Dipyridyl; phen C12H8N2 1,10-phenanthroline; py C5H5N pyridine;
    tpy|terpy|trpy C15H11N3 (2,2'-6',2'')-terpyridine; en C2H8N2 ethylenediamine; dien C4H13N3;
    ppy C11H8N; dppz C18H10N4; dtbbpy C18H24N2; acac C5H7O2 acetylacetone; hfac C5HF6O2; ox C2O4;
    cod|COD C8H12; nbd C7H8; dba C17H14O; dppm C25H22P2; dppe C26H24P2; dppp C27H26P2;
    dppf C34H28FeP2; Cp* C10H15; Cp C5H5; p-cymene C10H14; allyl C3H5; thf|THF C4H8O;
    dmso|DMSO C2H6OS; Me CH3; Et C2H5; Bu C4H9; Ph C6H5; Cy C6H11; Ac C2H3O; Tf CF3O2S"""
)
# The cations of ionic liquids, which are 1-alkyl-3-methylimidazolium.
_ALKYLS = table("e|c2 ethyl; b|c4 butyl; h|c6 hexyl; o|c8 octyl; a allyl")
_ANIONS = table(
    """Cl chloride; Br bromide; I iodide; BF4 tetrafluoroborate; PF6 hexafluorophosphate;
    OAc|Ac acetate; OTf trifluoromethanesulfonate;
    NTf2|Tf2N|TFSI bis(trifluoromethylsulfonyl)imide"""
)
# By composition and charge, and by the prefix that tells isomers apart.
_TRIVIAL = table(
    """C6FeN6/-3 ferricyanide; C6FeN6/-4 ferrocyanide; C5FeN6O/-2 nitroprusside;
    cis-Cl2H6N2Pt/0 cisplatin; trans-Cl2H6N2Pt/0 transplatin; C10H10Fe/0 ferrocene"""
)
_CATIONS = table("Li lithium; Na sodium; K potassium; (NH4) ammonium")

_METAL = rf"(?:{'|'.join(sorted(_METALS, key=len, reverse=True))})"
_LIGAND = "|".join(map(re.escape, sorted(_LIGANDS, key=len, reverse=True)))
_COUNT = r"[1-9₁-₉][\d₀-₉]?"
_ROUND = r"\((?:[^\s()\[\]]|\([^\s()]{1,16}\)){1,32}\)"
_RUN = rf"(?>(?:Cp\*?|Me|Et|Bu|Ph|Cy|Tf|{SYMBOL}|L|{_ROUND})(?:{_COUNT})?)"
_ION = rf"(?>(?:Tf|{SYMBOL}|\((?:Tf|Ph|Bu|Et|Me|{SYMBOL}|[\d₀-₉])+\))(?:{_COUNT})?)"
_SIGNS = "[-+−–‐⁺⁻]"
_CHARGE = (
    rf"(?:{SPACE}?[1-6²³⁴])?(?:[+−⁺⁻]|[-–‐](?![^\W_]|[(\[]))(?:/[0-6]?{_SIGNS}?(?<!/))?"
    rf"|\([1-6]?{_SIGNS}\)"
)
_WATER = rf"{SPACE}?[·•∙⋅.*×x]{SPACE}?(?P<water>\d{{0,2}}|[nx]){SPACE}?H[2₂]O"
_COMPLEX = re.compile(
    rf"{BEGINS}(?P<isomer>(?:cis|trans|fac|mer|[ΔΛ]){DASH})?(?:"
    rf"(?P<body>(?P<cation>{_ION}{{1,3}}|\[{_RUN}{{1,4}}\](?:{_COUNT})?)?"
    rf"\[(?P<sphere>{_RUN}{{2,12}})\]"
    rf"(?!{_CHARGE})(?:{_COUNT})?(?:{_ION}{{1,4}}|\[{_RUN}{{1,4}}\](?:{_COUNT})?)?"
    rf"|\[(?P<ion>{_RUN}{{2,12}})\](?={_CHARGE})"
    rf"|(?P<bare>(?=[A-Z]){_RUN}{{2,8}}))"
    rf"(?P<charge>{_CHARGE})?(?:{_WATER})?){ENDS}"
)
_IONIC_LIQUID = re.compile(
    r"\[(?P<alkyl>[A-Za-z]|[Cc]\d\d?)(?:mim|MIM|MIm|Mim)\]"
    rf"(?:\[(?P<bracketed>[A-Za-z\d()]{{1,10}})\]|(?P<bare>{'|'.join(_ANIONS)}){ENDS}|\+)"
)
# A square bracket, or a round one that holds a ligand.
_SIGN = re.compile(
    rf"[\[(](?:(?<=\[)[A-Z(][^\s\]]{{2,60}}\]|(?<=[A-Za-z\d]\()(?:{_LIGAND}|P[A-Z]|C[ON]\)|NH3))"
)
_CENTRE = re.compile(rf"(?<![a-z(]{{2}}){_METAL}(?![a-z])|^(?:B|P|Si|As)(?=F[46₄₆]$)")
_COORDINATED = re.compile(r"\((?![IV0]+\)|[IV]+[,/]).*[A-Za-z]|(?:F|Cl|Br|I)[4-6₄-₆]|Cp")
_NAMED_LIGAND = re.compile(rf"\((?:{_LIGAND}|P(?:Ph|Cy|Me|Et|Bu)3)\)|\((?:CN|CO|NH3)\)[2-9]")
_ABBREVIATION = re.compile(
    rf"(?<![a-z])(?=[a-z])(?:{_LIGAND})(?![a-z])|(?=[A-Z])(?:{_LIGAND})(?![a-z])"
)
_SALT = re.compile(r"(Li|Na|K|\(NH4\))(\d?)(\[?[A-Z].+)")
_LAST_COUNT = re.compile(r"(?<=\)\d)[2-4]$")


def find(text: str) -> Iterator[Written]:
    for found in filter(_is_complex, around(_SIGN, _COMPLEX, text)):
        # NLM-Chem leaves out brackets that enclose the whole.
        is_enclosed = found["sphere"] and len(found[0]) == len(found["sphere"]) + 2
        yield Written(*found.span("sphere" if is_enclosed else 0), may_go_on=True)
    for found in _IONIC_LIQUID.finditer(text):
        yield Written(*found.span())


def _is_complex(found: re.Match[str]) -> bool:
    """Square brackets also mean a concentration, as in `[Ca2+]i` and `[Fe(III)]`."""
    if bare := found["bare"]:
        is_whole = bare.count("(") == bare.count(")")
        return bool(is_whole and _CENTRE.search(bare) and _NAMED_LIGAND.search(bare))
    sphere = _sphere(found)
    has_ligands = _COORDINATED.search(sphere) and re.search(r"[\d₂-₉]|Cp|\([a-z]{2}", sphere)
    return bool(has_ligands and _CENTRE.search(sphere))


def read(name: str) -> Iterator[Meaning]:
    """NLM-Chem links one that MeSH lacks to its metal, its ligands and the class."""
    if liquid := _IONIC_LIQUID.fullmatch(name):
        alkyl = _ALKYLS.get(liquid["alkyl"].lower())
        anion = _ANIONS.get(liquid["bracketed"] or liquid["bare"])
        if alkyl and anion:
            yield Meaning((f"1-{alkyl}-3-methylimidazolium {anion}",), EXACT)
        yield Meaning(("Ionic Liquids",), BROADER)
    if not (found := _COMPLEX.fullmatch(name)) or not _is_complex(found):
        return
    body, signed = found["body"], (found["charge"] or "").strip("() ")
    if len(signed) == 1 and (digit := _LAST_COUNT.search(body)):
        body, signed = body[:-1], digit[0] + signed
    is_couple = "/" in signed
    charge = 0 if is_couple or not signed else int(signed[-1] + (signed[:-1] or "1"))
    dry, water = _atoms(body), found["water"]
    formula = None
    if dry and not is_couple and water not in ("n", "x"):
        waters = 0 if water is None else int(water or 1)
        formula = hill_formula(dry + Counter(H=2 * waters, O=waters))
    if dry and not is_couple:
        for meaning in _identities(found, hill_formula(dry), charge):
            match = meaning.match if water is None else FORM
            yield meaning._replace(match=match, formula=formula, charge=charge)
    sphere = _sphere(found)
    metals = [ELEMENTS[symbol] for symbol in _CENTRE.findall(sphere) if symbol in _METALS]
    ligands = (_LIGANDS[each].partition(" ")[2] for each in _ABBREVIATION.findall(sphere))
    if metals and not found["bare"]:
        for parts in ([*metals, *filter(None, ligands)], metals):
            yield Meaning((*parts, "Coordination Complexes"), BROADER, formula, charge)
    elif formula:
        yield Meaning((), EXACT, formula, charge)


def _identities(found: re.Match[str], formula: str, charge: int) -> Iterator[Meaning]:
    """The substance itself, and then the complex ion that it is a salt of."""
    if name := _TRIVIAL.get(f"{found['isomer'] or ''}{formula}/{charge}"):
        yield Meaning((name,), EXACT)
    salt = _SALT.fullmatch(found["body"])
    if salt and (ion := _TRIVIAL.get(f"{hill_formula(_atoms(salt[3]))}/-{salt[2] or 1}")):
        # MeSH files the salts of nitroprusside under the ion, and those of the others apart.
        if ion != "nitroprusside":
            yield Meaning((f"{_CATIONS[salt[1]]} {ion}",), EXACT)
        yield Meaning((ion,), FORM)
    # With ligands of several kinds, one composition has several isomers.
    if len(re.findall(_RUN, _sphere(found))) == 2:
        yield Meaning((), EXACT, composition=(formula, charge))
        sphere = hill_formula(_atoms(_sphere(found)))
        for size in range(1, 5) if found["sphere"] else ():
            yield Meaning((), FORM, composition=(sphere, -size if found["cation"] else size))


def _sphere(found: re.Match[str]) -> str:
    return found["sphere"] or found["ion"] or found["bare"]


def _atoms(body: str) -> Counter[str]:
    """Empty if a ligand is unknown."""
    body = re.sub(r"[ηκμ]\d?-|\([IV]+\)", "", body)
    return atom_counts(_ABBREVIATION.sub(lambda part: f"({_LIGANDS[part[0]].split()[0]})", body))
