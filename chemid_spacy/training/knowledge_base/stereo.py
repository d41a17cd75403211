"""Settle which drawing of a compound, and which of its stereoisomers, the votes stand for."""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.votes import (
    DRUG_LIST_NAME,
    DRUGBANK,
    UNII_NAMES,
    WEIGHTS,
    Vote,
    majority,
    weight,
)

# RDKit is imported where it is used, so that a lexicon with no structures needs no extra.
if TYPE_CHECKING:
    from rdkit.Chem import Mol

# With so many centres left open, a structure is hardly ever that of a real racemate.
_MANY_CENTRES = 4


def isomer(votes: list[Vote]) -> list[Vote]:
    """The votes for one skeleton. Tautomers, and a salt drawn in two ways, are no rivals."""
    drawn = [vote for vote in votes if vote.structure.inchikey]
    skeletons = defaultdict(list)
    for vote in drawn:
        skeletons[vote.structure.skeleton].append(vote)
    if len(skeletons) < 2:
        return drawn
    compounds = {key: _constitution(_best_drawn(same)) for key, same in skeletons.items()}
    winners = majority(_independent(drawn), lambda structure: compounds[structure.skeleton])
    drawings = [same for same in skeletons.values() if any(vote in winners for vote in same)]
    return max(drawings, key=_drawing_rank, default=[])


def stereoisomer(votes: list[Vote]) -> Structure | None:
    """Many sources leave the configuration out, so a vote counts for more if it gives one.

    UNII and DrugBank register each stereoisomer by itself, so they count double. Only DrugBank
    can be taken to mean a racemate by giving no configuration.
    """
    whole = [vote for vote in votes if vote.structure.is_whole]
    most = max((vote.structure.stereo for vote in whole), default=0)
    scores: dict[str, float] = defaultdict(float)
    for join, structure, _ in whole:
        share = structure.stereo / most if most and join != DRUGBANK else 1
        trust = 2 if join == DRUGBANK or (join == UNII_NAMES and structure.stereo) else 1
        scores[structure.inchikey] += trust * WEIGHTS[join] * (0.5 + 0.5 * share**2)
    ranked = sorted(scores, key=lambda key: -scores[key])
    if not ranked or (len(ranked) > 1 and scores[ranked[0]] == scores[ranked[1]]):
        return None
    found = [vote for vote in whole if vote.structure.inchikey == ranked[0]]
    best = _best_drawn(found)
    if any(vote.join == DRUGBANK for vote in found):
        return best
    # The drug list often has the right skeleton with another stereoisomer's configuration.
    if best.stereo and all(vote.join == DRUG_LIST_NAME for vote in found):
        return None
    return None if _has_lost_configuration(best, found, votes) else best


def _has_lost_configuration(best: Structure, found: list[Vote], votes: list[Vote]) -> bool:
    """PubChem's tables draw sucrose flat, and OPSIN skips descriptors that it cannot read."""
    others = [vote for vote in votes if vote not in found]
    is_stated = any(v.join == UNII_NAMES and not v.structure.is_whole for v in others)
    if is_stated and not best.stereo:
        return open_centres(best.smiles) > 0
    is_drawn = any(vote.structure.stereo > best.stereo for vote in others)
    is_named = any(vote.join == "parsed heading" for vote in found)
    is_suspect = is_drawn or any(vote.compound for vote in found)
    return is_suspect and not is_named and open_centres(best.smiles) >= _MANY_CENTRES


def _drawing_rank(votes: list[Vote]) -> tuple[bool, int, bool]:
    """Databases agree on how to draw a salt, while a name is the better guide to a tautomer."""
    has_row = any(vote.compound for vote in votes)
    return has_row and _is_mineral(votes[0].structure), weight(_independent(votes)), not has_row


def _independent(votes: list[Vote]) -> list[Vote]:
    """Joins that reach the same row of PubChem say nothing more about how it is drawn."""
    ranked = sorted(votes, key=lambda vote: WEIGHTS[vote.join])
    return list(
        {vote.compound.cas if vote.compound else vote.join: vote for vote in ranked}.values()
    )


def _best_drawn(votes: list[Vote]) -> Structure:
    return max((vote.structure for vote in votes), key=lambda structure: bool(structure.smiles))


def _is_mineral(structure: Structure) -> bool:
    return "C" not in element_counts(structure.formula)


def _constitution(structure: Structure) -> str:
    from rdkit import Chem
    from rdkit.Chem.rdMolHash import HashFunction, MolHash

    if _is_mineral(structure):
        return structure.formula
    if molecule := _molecule(structure.smiles):
        Chem.RemoveStereochemistry(molecule)
        return MolHash(molecule, HashFunction.HetAtomTautomer)
    return structure.skeleton


@cache
def open_centres(smiles: str) -> int:
    """The number of carbons whose configuration is not given."""
    from rdkit import Chem

    if not (molecule := _molecule(smiles)):
        return 0
    Chem.AssignStereochemistry(molecule, cleanIt=True, flagPossibleStereoCenters=True)
    return sum(
        atom.HasProp("_ChiralityPossible")
        and atom.GetSymbol() == "C"
        and atom.GetChiralTag() == Chem.ChiralType.CHI_UNSPECIFIED
        for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    )


def _molecule(smiles: str) -> "Mol | None":
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(smiles) if smiles else None
