"""Decide on a record's structure from the votes of the joins."""

import re
from collections import Counter
from collections.abc import Iterator

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.compounds import SALT_WORD
from chemid_spacy.training.knowledge_base.stereo import isomer, stereoisomer
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.votes import (
    DRUGBANK,
    Verdict,
    Vote,
    majority,
    weight,
)

# The least weight of votes that a structure needs.
_ENOUGH = 2
NONMETALS = frozenset("H D T B C N O F Si P S Cl As Se Br I".split())
ONE_VALENCE = frozenset("Li Na K Rb Cs Be Mg Ca Sr Ba Al Zn Cd Ag Sc Y La Ga".split())


def decide(heading: str, votes: list[Vote]) -> Verdict:
    """Settle the compound, its form, its isomer and its stereoisomer, as far as the votes allow."""
    fitting = [vote for vote in votes if _fits(heading, vote) and not _lacks_ligands(vote, votes)]
    same = majority(fitting, lambda s: s.composition, _are_forms)
    if not same:
        return Verdict(None, votes)
    support = weight(same)
    # A salt of the same base still vouches for the compound.
    if weight([v for v in votes if v in same or _are_forms(v, same[0])]) < _ENOUGH:
        return Verdict(None, votes)
    best = stereoisomer(isomer(same))
    return Verdict(best or same[0].structure.composition_only(), votes, support)


def _lacks_ligands(vote: Vote, votes: list[Vote]) -> bool:
    """Databases drop the ligands of a metal, as PubChem's table does the ammines of carboplatin."""
    own = element_counts(vote.structure.formula).keys()
    if not vote.compound or "C" not in own or own <= NONMETALS | ONE_VALENCE:
        return False
    others = (other for other in votes if other.join in (DRUGBANK, "LINCS name"))
    return any(element_counts(other.structure.formula).keys() > own for other in others)


def is_salt(heading: str) -> bool:
    words = heading.split()
    return len(words) > 1 and any(SALT_WORD.fullmatch(word) for word in words)


def _fits(heading: str, vote: Vote) -> bool:
    """A salt is not its parent, nor the parent its salt, unless a source names it so."""
    structure = vote.structure
    counts = element_counts(structure.formula)
    if vote.join in ("PubChem name", DRUGBANK) or "heading" in vote.join or counts["C"] < 4:
        return True
    names_salt = is_salt(heading)
    if structure.parts == 1:
        return not names_salt or vote.join == "parsed UNII names" or _may_be_ester(heading)
    has_heavy_metal = not counts.keys() <= NONMETALS | ONE_VALENCE
    return names_salt or has_heavy_metal or vote.join == "parsed UNII names"


def _may_be_ester(heading: str) -> bool:
    return not re.search(r"hydro(chlor|brom)ide|ium\b|hydrate|salt", heading, re.IGNORECASE)


def of_element(symbol: str, votes: list[Vote]) -> Verdict:
    """Databases give an element's name to its ions and hydrides too.

    OPSIN reads the name as one atom, and so does ChEBI, even where the substance is Cl2.
    """
    own = [v for v in votes if {*element_counts(v.structure.formula)} == {symbol}]
    own = [vote for vote in own if not vote.structure.charge]
    listed = [v for v in own if v.compound and v.join not in ("ChEBI", "PubChem synonym")]
    verdict = decide("", listed or own)
    return Verdict(verdict.structure or Structure(symbol, 0), votes, verdict.support)


def agreed(join: str, rows: list[Vote]) -> Iterator[Vote]:
    """One vote for a join that finds several rows, if most of them are of one compound."""
    compositions = Counter(row.structure.composition for row in rows).most_common(2)
    if not rows or (len(compositions) > 1 and compositions[0][1] == compositions[1][1]):
        return
    rows = [row for row in rows if row.structure.composition == compositions[0][0]]
    skeletons = Counter(filter(None, (row.structure.skeleton for row in rows))).most_common(2)
    if not skeletons or (len(skeletons) > 1 and skeletons[0][1] == skeletons[1][1]):
        yield Vote(join, rows[0].structure.composition_only())
        return
    rows = [row for row in rows if row.structure.skeleton == skeletons[0][0]]
    keys = Counter(row.structure.inchikey for row in rows)
    best = max(rows, key=lambda row: (row.structure.stereo, keys[row.structure.inchikey]))
    # Names that are as full as each other but differ are those of several stereoisomers.
    rivals = {r.structure.inchikey for r in rows if r.structure.stereo == best.structure.stereo}
    if sum(keys[key] == keys[best.structure.inchikey] for key in rivals) > 1:
        best = min(rows, key=lambda row: row.structure.stereo)
        if best.structure.inchikey in rivals:
            best = Vote("", best.structure.skeleton_only())
    yield best._replace(join=join)


def _are_forms(one: Vote, other: Vote) -> bool:
    return bool(one.structure.parent) and one.structure.parent == other.structure.parent
