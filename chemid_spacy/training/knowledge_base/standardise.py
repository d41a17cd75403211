"""Bring each source's structures into one form with RDKit, and read names with OPSIN."""

import bz2
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize.rdMolStandardize import Uncharger

from chemid_spacy.lexicon.sources.plain_pickle import load_plain_data
from chemid_spacy.lexicon.sources.pubchem import Compound, read_compounds
from chemid_spacy.structures.molecules import formula_of
from chemid_spacy.structures.opsin import Opsin
from chemid_spacy.training.knowledge_base.structure_table import (
    ANHYDROUS,
    BASE,
    DRUG_LIST,
    LINCS,
    OPSIN,
    PUBCHEM,
    Row,
    Structure,
)

# OPSIN writes one enantiomer for a name that gives only the relative configuration.
_RELATIVE = re.compile(r"\+/?-|±|\brel-|\brac-|\bdl-|[RS]\*|\b\d+[a-z]?(RS|SR)\b", re.IGNORECASE)
_DESCRIPTOR = r"(?:\d+[a-z]?'*|\.?alpha\.?)?[RSEZ]\*?"
_DESCRIPTORS = re.compile(
    rf", \({_DESCRIPTOR}[-,(].*\)-(?:isomer)?$|\({_DESCRIPTOR}(?:,{_DESCRIPTOR})*\)-"
    r"|, \(\d+[a-z]?\.?(?:alpha|beta)\S*\)-(?:isomer)?$",
    re.IGNORECASE,
)
_RADICAL = re.compile(r" radical$", re.IGNORECASE)


def listed_structures(tables: Path, lincs: bytes, drug_list: bytes) -> Iterator[Row]:
    """The structures of the PubChem tables, of LINCS's small molecules and of the drug list."""
    for compound in read_compounds(tables):
        if structure := _of_compound(compound):
            yield PUBCHEM, compound.cas, structure
    drugs = load_plain_data(bz2.decompress(drug_list))["drug_canonical_to_data"]
    for source, pairs in (
        (LINCS, {entry["Name"]: entry["SMILES"] for entry in json.loads(lincs).values()}),
        (DRUG_LIST, {name: entry.get("smiles") for name, entry in drugs.items()}),
    ):
        for name, smiles in pairs.items():
            if smiles and (structure := standardised(smiles)):
                yield source, " ".join(name.split()), structure


def named_structures(names: Iterable[str]) -> Iterator[Row]:
    """The structures of those names that are systematic."""
    opsin, for_radicals = Opsin(), Opsin("--allowRadicals")
    for name in dict.fromkeys(names):
        structure = _read(name, opsin)
        if not structure and _RADICAL.search(name):
            structure = _read(_RADICAL.sub("", name), for_radicals)
        # OPSIN cannot read some stereodescriptors, but can the skeleton without them.
        if not structure and _DESCRIPTORS.search(name):
            skeleton = _read(_DESCRIPTORS.sub("", name), opsin)
            structure = skeleton and skeleton.skeleton_only()
        if structure:
            yield OPSIN, name, structure


def _read(name: str, opsin: Opsin) -> Structure | None:
    reading, is_racemic = opsin.read(name), bool(_RELATIVE.search(name))
    structure = standardised(reading.smiles, is_racemic) if reading.smiles else None
    # OPSIN reads the phosphoryl of biochemists' names as if it lacked its hydroxy groups.
    if not structure or ("phosphoryl" in name.lower() and "[PH" in structure.smiles):
        return None
    if reading.is_ambiguous:
        return None if structure.charge else structure.composition_only()
    if reading.ignores_stereochemistry and not (is_racemic or structure.stereo):
        return structure.skeleton_only()
    return structure


def simpler_forms(rows: Iterable[Row]) -> Iterator[Row]:
    """Each hydrate without its water, and each organic salt or ion as its neutral parent."""
    for structure in {structure.smiles: structure for *_, structure in rows}.values():
        parts = structure.smiles.split(".")
        dry = [part for part in parts if part != "O"]
        if dry and dry != parts:
            if anhydrous := standardised(dry[0] if len(set(dry)) == 1 else ".".join(dry)):
                yield ANHYDROUS, structure.smiles, anhydrous
        if structure.smiles and (len(parts) > 1 or structure.charge):
            with rdBase.BlockLogs():
                molecule = Chem.MolFromSmiles(structure.smiles)
                base = molecule and _described(Uncharger().uncharge(_largest_part(molecule)))
            if base:
                yield BASE, structure.smiles, base


def standardised(smiles: str, flat: bool = False) -> Structure | None:
    """None for what is no single molecule or salt, such as a polymer."""
    with rdBase.BlockLogs():
        molecule = None if "*" in smiles else Chem.MolFromSmiles(smiles)
        if molecule and flat:
            Chem.RemoveStereochemistry(molecule)
        return _described(molecule) if molecule else None


def _of_compound(compound: Compound) -> Structure | None:
    """A row counts only if its formula, its InChIKey and its SMILES or InChI agree."""
    structure = standardised(compound.smiles) if compound.smiles else None
    if not structure or structure.inchikey != compound.inchikey:
        with rdBase.BlockLogs():
            molecule = Chem.MolFromInchi(f"InChI=1S/{compound.inchi}")
            structure = _described(molecule) if molecule else None
    if not structure or structure[:3] != (*compound.composition, compound.inchikey):
        return None
    # Rows from outside PubChem that list loose atoms often have them in the wrong ratio.
    return structure if structure.smiles or compound.cid else None


def _largest_part(molecule: Chem.Mol) -> Chem.Mol:
    return max(Chem.GetMolFrags(molecule, asMols=True), key=Chem.Mol.GetNumHeavyAtoms)


def _described(molecule: Chem.Mol) -> Structure | None:
    key = Chem.MolToInchiKey(molecule)
    if not key:
        return None
    smiles = Chem.MolToSmiles(molecule)
    parts = smiles.split(".")
    parent = Chem.MolToInchiKey(_largest_part(molecule)) if len(parts) > 1 else key
    has_loose_atoms = len(parts) > 1 and any(re.fullmatch(r"\[[A-Za-z]+\]", p) for p in parts)
    return Structure(
        formula_of(molecule),
        Chem.GetFormalCharge(molecule),
        key,
        "" if has_loose_atoms else smiles,
        parent[:14],
        len(parts),
        len(re.findall("@+", smiles)) + (len(re.findall(r"[/\\]", smiles)) + 1) // 2,
    )
