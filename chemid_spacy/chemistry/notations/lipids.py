"""Lipid species in shorthand: `PC 34:1`, `TG(16:0/18:1/18:2)`, `SM 34:1;O2`, `16:0-18:1 PE`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chemid_spacy.article.model import BROADER
from chemid_spacy.chemistry.compositions import element_counts, hill_formula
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


class _Class(NamedTuple):
    """`core` is the formula with hydrogen in place of each chain. A sphingoid base is a chain."""

    chains: int
    core: str
    name: str
    is_sphingoid: bool


def _classes(entries: str, is_sphingoid: bool) -> dict[str, _Class]:
    rows = {code: row.split(" ", 2) for code, row in table(entries).items()}
    return {
        code: _Class(int(n), core, name, is_sphingoid) for code, (n, core, name) in rows.items()
    }


_CLASSES = _classes(
    """MG|MAG 1 C3H8O3 Monoglycerides; DG|DAG 2 C3H8O3 Diglycerides; TG|TAG 3 C3H8O3 Triglycerides;
    MGDG 2 C9H18O8 monogalactosyldiacylglycerol; DGDG 2 C15H28O13 digalactosyldiacylglycerol;
    MGMG 1 C9H18O8 Galactolipids; DGMG 1 C15H28O13 Galactolipids;
    SQDG 2 C9H18O10S sulfoquinovosyl diglyceride; SQMG 1 C9H18O10S Glycolipids;
    PA 2 C3H9O6P Phosphatidic Acids; LPA 1 C3H9O6P lysophosphatidic acid;
    cPA|CPA 1 C3H7O5P Phosphatidic Acids;
    PC|GPCho|PtdCho 2 C8H20NO6P Phosphatidylcholines; LPC 1 C8H20NO6P Lysophosphatidylcholines;
    PE|GPEtn|PtdEtn 2 C5H14NO6P Phosphatidylethanolamines;
    LPE 1 C5H14NO6P lysophosphatidylethanolamine; NAPE 3 C5H14NO6P Phosphatidylethanolamines;
    MMPE|PE-NMe 2 C6H16NO6P Phosphatidylethanolamines;
    DMPE|PE-NMe2 2 C7H18NO6P Phosphatidylethanolamines;
    PS|GPSer|PtdSer 2 C6H14NO8P Phosphatidylserines; LPS 1 C6H14NO8P lysophosphatidylserine;
    PG|GPGro|PtdGro 2 C6H15O8P Phosphatidylglycerols; LPG 1 C6H15O8P lysophosphatidylglycerol;
    PGP 2 C6H16O11P2 Phosphatidylglycerols; BMP|LBPA 2 C6H15O8P bis(monoacylglyceryl)phosphate;
    PI|GPIns|PtdIns 2 C9H19O11P Phosphatidylinositols; LPI 1 C9H19O11P lysophosphatidylinositol;
    PIP 2 C9H20O14P2 Phosphatidylinositol Phosphates;
    PIP2 2 C9H21O17P3 Phosphatidylinositol Phosphates;
    PIP3 2 C9H22O20P4 Phosphatidylinositol Phosphates; PEt|PEth 2 C5H13O6P phosphatidylethanol;
    CL 4 C9H22O13P2 Cardiolipins; MLCL 3 C9H22O13P2 monolysocardiolipin;
    CDP-DG|CDP-DAG 2 C12H21N3O13P2 Cytidine Diphosphate Diglycerides;
    CE|ChE 1 C27H46O Cholesterol Esters; CAR|AcCa|carnitine 1 C7H15NO3 acylcarnitine;
    CoA 1 C21H36N7O16P3S Acyl Coenzyme A; NAE 1 C2H7NO N-acylethanolamines""",
    is_sphingoid=False,
) | _classes(
    """SPB|LCB 1 H3N Sphingolipids; SPBP|S1P 1 H4NO3P Sphingolipids;
    Cer|CER|ceramide 2 H3N Ceramides; CerP|C1P 2 H4NO3P ceramide 1-phosphate;
    SM|sphingomyelin 2 C5H15N2O3P Sphingomyelins; LSM 1 C5H15N2O3P Sphingolipids;
    EPC|PE-Cer|CerPE 2 C2H9N2O3P Sphingolipids; IPC|PI-Cer 2 C6H14NO8P Glycosphingolipids;
    MIPC 2 C12H24NO13P Glycosphingolipids; M(IP)2C 2 C18H35NO21P2 Glycosphingolipids;
    HexCer|Hex1Cer 2 C6H13NO5 Cerebrosides; GlcCer|GluCer 2 C6H13NO5 Glucosylceramides;
    GalCer 2 C6H13NO5 Galactosylceramides; SHexCer 2 C6H13NO8S Sulfoglycosphingolipids;
    LacCer 2 C12H23NO10 Lactosylceramides; Hex2Cer 2 C12H23NO10 Glycosphingolipids;
    Hex3Cer|Gb3|Gb3Cer 2 C18H33NO15 Trihexosylceramides; Gb4|Gb4Cer 2 C26H46N2O20 Globosides;
    GM4 2 C17H30N2O13 Gangliosides; GM3 2 C23H40N2O18 G(M3) Ganglioside;
    GM2 2 C31H53N3O23 G(M2) Ganglioside; GM1 2 C37H63N3O28 G(M1) Ganglioside;
    GD3 2 C34H57N3O26 Gangliosides; GD2 2 C42H70N4O31 Gangliosides;
    GD1|GD1a|GD1b 2 C48H80N4O36 Gangliosides; GT1|GT1b 2 C59H97N5O44 Gangliosides""",
    is_sphingoid=True,
)
# Phosphatidylinositol with one to six mannoses.
_CLASSES |= {
    f"{lyso}PIM{n}": _Class(
        2 - len(lyso),
        f"C{9 + 6 * n}H{19 + 10 * n}O{11 + 5 * n}P",
        "phosphatidylinositol mannoside",
        False,
    )
    for n in range(1, 7)
    for lyso in ("", "L")
}
_LYSO = rf"[Ll]yso{DASH}?"
_CODE = "|".join(map(re.escape, sorted(_CLASSES, key=len, reverse=True)))
_CHAINS = rf"{CHAIN}(?:(?:[/_]|{DASH}){CHAIN}){{0,3}}"
_PHOSPHATES = r"(?<=IP|P[23])[(\[]\d['′](?:,\d['′])*[)\]]"
_SPECIES = re.compile(
    rf"{BEGINS}(?:(?P<lyso>{_LYSO})?(?P<code>{_CODE})(?:{_PHOSPHATES})?"
    # Biocrates writes `PC aa C34:1`, `PC ae C34:1` and `SM (OH) C22:1`.
    rf"(?:{SPACE}(?P<bonds>a[ae]?)|{SPACE}?(?P<hydroxy>\(OH\)))?"
    rf"(?:{SPACE}?\((?P<round>{_CHAINS}|1['′]-\[{_CHAINS}\],3['′]-\[{_CHAINS}\])\)"
    rf"|\[(?P<square>{_CHAINS})\]|(?:{SPACE}|{DASH})?(?P<bare>{_CHAINS}))(?:\[(?:iso\d|rac|U)\])?"
    rf"|(?<!\d[.:])(?P<first>{_CHAINS})(?:{SPACE}|{DASH})(?P<last_lyso>{_LYSO})?(?P<last>{_CODE})"
    rf"(?![:/][A-Z]|{SPACE}?\(?{CHAIN})){NO_RATIO}"
)
_CHAIN = re.compile(CHAIN)
_MIXED_WITH = re.compile(r"[A-Za-z][:/]")
_MIN_CARBONS, _MAX_CHAIN, _BASE_OXYGENS = 12, 38, 2
# Fewer carbons than this for each chain are one chain's, as in `C16:0 ceramide` or `18:1 PC`.
_MIN_MEAN_CHAIN = {False: 10, True: 14}


def find(text: str) -> Iterator[Written]:
    for species in around(SIGN, _SPECIES, text):
        kind, chains = _parts(species)
        start = species.start()
        # `PC:PE 20:1` and `EtOAc/PE 20:1` are mixtures.
        is_mixture = len(chains) == 1 and _MIXED_WITH.match(text, max(start - 2, 0), start)
        if _is_possible(kind, chains) and not is_mixture:
            yield Written(*species.span())


def read(name: str) -> Iterator[Meaning]:
    if species := _SPECIES.fullmatch(name):
        kind, chains = _parts(species)
        if _is_possible(kind, chains):
            for each in (kind.name, "Lipids"):
                yield Meaning((each,), BROADER, _formula(kind, chains, species))


def _parts(species: re.Match[str]) -> tuple[_Class, list[Chain]]:
    code = species["code"] or species["last"]
    written = next(filter(None, species.group("round", "square", "bare", "first")))
    chains = [Chain.of(re.sub(DASH, "-", chain)) for chain in _CHAIN.findall(written)]
    kind = _CLASSES[code]
    is_emptied = len(chains) == 2 and not all(chain.carbons for chain in chains)
    if species["lyso"] or species["last_lyso"] or (is_emptied and f"L{code}" in _CLASSES):
        kind = _CLASSES.get(f"L{code}") or kind._replace(chains=kind.chains - 1, name="Lipids")
    return kind, chains


def _is_possible(kind: _Class, chains: list[Chain]) -> bool:
    carbons = sum(chain.carbons for chain in chains)
    # Numbers as small as a ratio's count only with a second chain or a mark.
    is_marked = len(chains) > 1 or chains[0].prefix or not chains[0].double_bonds
    least = 2 if is_marked else _MIN_CARBONS
    return all(c.is_possible for c in chains) and least <= carbons <= _MAX_CHAIN * kind.chains


def _formula(kind: _Class, chains: list[Chain], species: re.Match[str]) -> str | None:
    """None where the name leaves a chain out."""
    filled = [chain for chain in chains if chain.carbons]
    is_sum = len(chains) == 1 and kind.chains > 1
    if is_sum and chains[0].carbons < kind.chains * _MIN_MEAN_CHAIN[kind.is_sphingoid]:
        return None
    if not is_sum and not len(filled) <= kind.chains <= len(chains):
        return None
    atoms = element_counts(kind.core)
    atoms["O"] += bool(species["hydroxy"])
    for chain in filled:
        is_first = chain is filled[0]
        alkyls = chain.is_ether + (is_first and (kind.is_sphingoid or species["bonds"] == "ae"))
        atoms.update(chain.atoms(acyls=(kind.chains if is_sum else 1) - alkyls))
        if is_first and kind.is_sphingoid and not chain.extra_atoms["O"]:
            atoms["O"] += _BASE_OXYGENS
    return hill_formula(atoms)
