"""What RDKit is asked about a molecule, which is passed around as its SMILES."""

from collections import Counter
from functools import lru_cache

from rdkit import Chem, rdBase
from rdkit.Chem import rdCIPLabeler

from chemid_spacy.chemistry.compositions import hill_formula
from chemid_spacy.formats.records import InputError
from chemid_spacy.structures.structure import UNKNOWN, Structure

# InChI takes up to 1,024 atoms.
_MAX_SMILES = 4000
_MAX_PATTERN = 1000
_HYDROGEN_ISOTOPES = {2: "D", 3: "T"}


def parsed(smiles: str) -> Chem.Mol | None:
    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(smiles) if 0 < len(smiles) <= _MAX_SMILES else None


def checked(smiles: str, source: str) -> Structure:
    """In canonical form, or no structure if its valences are impossible."""
    with rdBase.BlockLogs():
        key = (molecule := parsed(smiles)) and Chem.MolToInchiKey(molecule)
    if not (molecule and key):
        return Structure(UNKNOWN)
    return Structure(source, Chem.MolToSmiles(molecule), key, formula_of(molecule))


def formula_of(molecule: Chem.Mol) -> str:
    """In Hill order and without the charge, as the lexicon has it."""
    counts: Counter[str] = Counter()
    for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
        symbol = atom.GetSymbol()
        counts[_HYDROGEN_ISOTOPES.get(atom.GetIsotope(), "H") if symbol == "H" else symbol] += 1
        counts["H"] += atom.GetTotalNumHs()
    return hill_formula(counts)


@lru_cache(1 << 12)
def charge_of(smiles: str) -> int | None:
    molecule = parsed(smiles)
    return None if molecule is None else Chem.GetFormalCharge(molecule)


def racemic(smiles: str) -> str:
    """Without the configuration of its centres, if it has a mirror image that differs from it."""
    mirrored = smiles.replace("@@", "\0").replace("@", "@@").replace("\0", "@")
    if checked(mirrored, "").inchikey == checked(smiles, "").inchikey:
        return smiles
    return smiles.replace("@", "")


def configured(smiles: str, descriptor: str) -> str | None:
    """The R or S isomer of a molecule that has just one centre."""
    if (molecule := parsed(smiles)) is None:
        return None
    found = Chem.FindPotentialStereo(molecule)
    centres = [each.centeredOn for each in found if each.type == Chem.StereoType.Atom_Tetrahedral]
    for hand in (Chem.CHI_TETRAHEDRAL_CW, Chem.CHI_TETRAHEDRAL_CCW) if len(centres) == 1 else ():
        (atom := molecule.GetAtomWithIdx(centres[0])).SetChiralTag(hand)
        rdCIPLabeler.AssignCIPLabels(molecule)
        if atom.HasProp("_CIPCode") and atom.GetProp("_CIPCode") == descriptor:
            return Chem.MolToSmiles(molecule)
    return None


def deuterated(smiles: str) -> str:
    molecule = Chem.AddHs(parsed(smiles) or Chem.Mol())
    for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
        if atom.GetAtomicNum() == 1:
            atom.SetIsotope(2)
    return Chem.MolToSmiles(molecule)


@lru_cache(1 << 6)
def pattern(smarts: str) -> Chem.Mol:
    with rdBase.BlockLogs():
        # RDKit would take what follows a space for the pattern's title.
        is_one_word = len(smarts.split()) == 1 and smarts.isascii()
        query = Chem.MolFromSmarts(smarts) if is_one_word and len(smarts) <= _MAX_PATTERN else None
    if query is None or not query.GetNumAtoms():
        raise InputError(
            f"--substructure {smarts!r:.80} is not a SMARTS pattern of at most {_MAX_PATTERN:,} "
            "characters, such as c1ccncc1 for pyridine or 'C(=O)[OH]' for a carboxylic acid"
        )
    return query


@lru_cache(1 << 14)
def contains(smiles: str, smarts: str) -> bool:
    molecule = parsed(smiles)
    return molecule is not None and any(map(molecule.HasSubstructMatch, _readings(smarts)))


@lru_cache(1 << 6)
def _readings(smarts: str) -> list[Chem.Mol]:
    """A drawing program writes benzene as `C1=CC=CC=C1`, which as SMARTS fits no aromatic ring."""
    drawn = parsed(smarts) if "=" in smarts and "[" not in smarts else None
    is_kekulised = drawn is not None and len(drawn.GetAromaticAtoms()) and smarts.isupper()
    return [pattern(smarts), *([drawn] if drawn and is_kekulised else [])]


def mol_block(smiles: str | None, title: str) -> str:
    """With coordinates in a plane. With no SMILES it has no atoms."""
    molecule = parsed(smiles or "") or Chem.Mol()
    molecule.SetProp("_Name", title)
    with rdBase.BlockLogs():
        return Chem.MolToMolBlock(molecule)
