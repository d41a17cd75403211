"""Gather a record's ids in ChEBI, PubChem, CAS, ChEMBL and DrugBank."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.lexicon.sources.drugbank import Drug
from chemid_spacy.lexicon.sources.mesh_xml import registry_xrefs
from chemid_spacy.lexicon.sources.unii import UniiSubstance, respelled
from chemid_spacy.training.knowledge_base.headings import (
    is_class,
    is_distinctive,
    is_macromolecule,
    join_key,
)
from chemid_spacy.training.knowledge_base.structures import element_symbol
from chemid_spacy.training.knowledge_base.votes import DRUGBANK, WEIGHTS, Verdict

Xrefs = dict[str, list[str]]

# PubChem's tables make up longer numbers for compounds that have none.
MAX_CAS_LENGTH = 12
_CONFIGURATION = re.compile(
    r"^(?:\([-+\dRSEZ,']+\)-|[DL]-|\d*(?:alpha|beta)-|cis-|(?:all-)?trans-)+"
)
_ION = re.compile(r"^[a-z]+(?:ide|ate|ite)$")
_LISTED_JOINS = {"MeSH CAS number": "cas", "PubChem's MeSH link": "pubchem", "ChEBI": "chebi"}


class Registries:
    def __init__(self, tables: Path) -> None:
        def rows(name: str) -> Iterable[list[str]]:
            return indra.read_rows(tables / name)

        self._listed = indra.read_xrefs(tables)
        self.chebi = indra.read_chebi(tables)
        self.chebi_names = {i: entry.name for i, entry in self.chebi.items()}
        members = [(parent, i) for i, entry in self.chebi.items() for parent in entry.parents]
        self._classes = {parent for parent, _ in members}
        members += ((i, part) for i, entry in self.chebi.items() for part in entry.parts)
        self._chebi = _grouped(
            (join_key(name.removesuffix(" (anhydrous)")), i) for i, name in self.chebi_names.items()
        )
        self._stereoisomers = _grouped(
            (whole, part)
            for whole, part in members
            if _is_stereoisomer(self.chebi_names.get(part, ""), self.chebi_names.get(whole, ""))
        )
        self.cas = _grouped((f"CHEBI:{row[1]}", row[0]) for row in rows(indra.CHEBI_TABLES[0]))
        self.chembl = _grouped((f"CHEBI:{row[0]}", row[1]) for row in rows(indra.CHEBI_TABLES[1]))
        self.cids = _grouped((f"CHEBI:{row[0]}", row[1]) for row in rows(indra.CHEBI_COMPOUNDS))
        self.chebi_of_cid = _grouped((c, i) for i, cids in self.cids.items() for c in cids)
        checked = [row for row in rows(indra.CHEBI_COMPOUNDS) if row[2:] == ["Y"]]
        self._checked_chebi = _grouped((row[1], f"CHEBI:{row[0]}") for row in checked)
        # ChEBI's links to DrugBank lead from a salt to its parent, and from an atom to its ion.
        drugs = [row for row in rows(indra.DRUGBANK) if row[3] == "drugbank" or "SALT" in row[0]]
        self._chebi_of_drug = _grouped(
            (row[0], f"CHEBI:{row[2]}") for row in drugs if row[1] == "CHEBI"
        )
        self._drugs = _grouped(
            (join_key(value) if kind == "NAME" else f"{kind}:{value}", drug)
            for drug, kind, value, _ in drugs
        )
        self.chembl |= _grouped((row[0], row[2]) for row in drugs if row[1] == "CHEMBL")

    def listed(self, record: MeshRecord, substance: UniiSubstance | None) -> Xrefs:
        """The ids that MeSH or a table gives the record, and its namesake in ChEBI."""
        xrefs = {**self._listed.get(record.id, {}), **registry_xrefs(record)}
        xrefs.pop("drugbank", None)
        keys = [*_name_keys(record, substance), join_key(f"{record.names[0]} atom")]
        if "chebi" not in xrefs and (chebi := _first_sole(self._chebi, keys)):
            xrefs["chebi"] = chebi
        if substance and not is_class(record):
            xrefs.setdefault("unii", [substance.unii])
        return xrefs

    def class_entries(self, key: str) -> list[str]:
        """ChEBI names many a class, and each ion, in the singular of MeSH's heading."""
        entries = self._chebi.get(key.removesuffix("|s"), ()) if key.endswith("|s") else ()
        return [i for i in entries if i in self._classes or _ION.search(self.chebi_names[i])]

    def codes_in_chebi(self, xrefs: Mapping[str, list[str]]) -> list[str]:
        entries = xrefs.get("chebi", ())
        return [code for table in (self.cids, self.cas) for code in _all(table, entries)]

    def completed(
        self,
        record: MeshRecord,
        substance: UniiSubstance | None,
        drug: Drug | None,
        listed: Xrefs,
        verdict: Verdict,
    ) -> Xrefs:
        """Less the ids whose structures are of something else, and with those that follow."""
        xrefs = dict(listed)
        if is_class(record):
            return {name: ids for name, ids in xrefs.items() if name in ("chebi", "cas", "unii")}
        if is_macromolecule(record) and not verdict.structure:
            for join in ("PubChem's MeSH link", *(vote.join for vote in verdict.votes)):
                xrefs.pop(_LISTED_JOINS.get(join, ""), None)
            verdict = Verdict(None, [])
            drug = None if drug and drug.inchikey else drug
        if drug and _is_other_form(drug, record, verdict):
            drug = None
        drugs = [drug.id] if drug else _first_sole(self._drugs, _name_keys(record, substance))
        is_element = element_symbol(record) is not None
        if structure := verdict.structure:
            for join, voted, _ in verdict.votes:
                is_other = voted.composition != structure.composition or (
                    bool(voted.stereo and structure.stereo)
                    and voted.inchikey != structure.inchikey
                    and voted.skeleton == structure.skeleton
                )
                # ChEBI's tables take an atom for its hydride, which is no fault of the entry.
                is_atom = is_element and join == "ChEBI" and structure.formula.isalpha()
                if join in _LISTED_JOINS and is_other and not is_atom:
                    xrefs.pop(_LISTED_JOINS[join], None)
            if drug and drug.cas and drug.inchikey == structure.inchikey != "":
                xrefs.setdefault("cas", [drug.cas])
            for compound in verdict.compounds:
                if len(compound.cas) <= MAX_CAS_LENGTH:
                    xrefs.setdefault("cas", [compound.cas])
            xrefs["inchikey"] = [structure.inchikey] * bool(structure.inchikey)
            xrefs["smiles"] = [structure.smiles] * bool(structure.smiles)
        if drug and _stands_alone(drug, record, verdict):
            xrefs["inchikey"] = [drug.inchikey]
            xrefs.setdefault("cas", [drug.cas] * bool(drug.cas))
        cids = [compound.cid for compound in verdict.compounds if compound.cid][:1]
        is_drug = drug and xrefs.get("inchikey") == [drug.inchikey] and not is_element
        chebi = (
            xrefs.get("chebi")
            or _first_sole(self._chebi_of_drug, drugs if is_drug else ())
            or _first_sole(self._checked_chebi, [*cids, *xrefs.get("pubchem", ())])
            or _first_sole(self.chebi_of_cid, [*cids, *xrefs.get("pubchem", ())])
        )
        exact = self._exact_entry(chebi, drugs, cids, verdict)
        if exact != chebi:
            # PubChem links a heading to the compound of unknown configuration too.
            if set(xrefs.get("pubchem", ())) & set(_all(self.cids, chebi)):
                del xrefs["pubchem"]
            xrefs["chebi"] = exact or chebi
        if cids and (is_element or (structure and structure.stereo)):
            xrefs["pubchem"] = cids
        leads = [] if is_element else exact
        drugs = drugs or _first_sole(self._drugs, leads)
        following = {
            "chebi": chebi,
            "cas": _first_sole(self.cas, exact),
            "pubchem": cids or _first_sole(self.cids, leads),
            "drugbank": drugs,
            "chembl": _first_sole(self.chembl, [*drugs, *leads]),
        }
        found = {name: xrefs.get(name) or following.get(name) for name in (*following, *xrefs)}
        return {name: ids for name, ids in found.items() if ids}

    def _exact_entry(
        self, chebi: list[str], drugs: list[str], cids: list[str], verdict: Verdict
    ) -> list[str]:
        """ChEBI's nicotine is the racemate and its alanine either enantiomer, with ids to match."""
        children = _all(self._stereoisomers, chebi)
        if not (children and verdict.structure and verdict.structure.stereo):
            return chebi
        for entries in (_all(self.chebi_of_cid, cids), _all(self._chebi_of_drug, drugs)):
            if len(found := [entry for entry in children if entry in entries]) == 1:
                return found
            if set(chebi) & set(entries):
                return chebi
        return []


def _is_other_form(drug: Drug, record: MeshRecord, verdict: Verdict) -> bool:
    """DrugBank may put the UNII of a salt on its ion or acid."""
    own = verdict.structure
    voted = [vote.structure for vote in verdict.votes if vote.join == DRUGBANK]
    differs = own is not None and any(other.composition != own.composition for other in voted)
    return differs and join_key(drug.name) != join_key(record.names[0])


def _stands_alone(drug: Drug, record: MeshRecord, verdict: Verdict) -> bool:
    """Whether DrugBank's key, which no source draws, may be given on its name and UNII alone."""
    is_named = join_key(drug.name) == join_key(record.names[0])
    is_disputed = any(vote.structure.inchikey and WEIGHTS[vote.join] > 1 for vote in verdict.votes)
    is_open = not (verdict.structure and verdict.structure.inchikey)
    return bool(drug.inchikey) and is_named and is_open and not is_disputed


def _is_stereoisomer(name: str, parent: str) -> bool:
    return name != parent and _CONFIGURATION.sub("", name) == parent


def _name_keys(record: MeshRecord, substance: UniiSubstance | None) -> list[str]:
    """The heading, and then UNII's names for the same substance: rifampin is rifampicin."""
    names = [record.names[0]]
    if substance:
        inns = (n.text for n in substance.names if n.tag == "INN" and n.listed.isalpha())
        names += [respelled(substance.display_name), *inns]
    return [join_key(name) for name in names if is_distinctive(name) or name[1:].islower()]


def _grouped(pairs: Iterable[tuple[str, str]]) -> Xrefs:
    groups = defaultdict(list)
    for key, value in dict.fromkeys(pairs):
        groups[key].append(value)
    return dict(groups)


def _all(table: Xrefs, keys: Iterable[str]) -> list[str]:
    return [value for key in keys for value in table.get(key, ())]


def _first_sole(table: Xrefs, keys: Iterable[str]) -> list[str]:
    return next((table[key] for key in keys if len(table.get(key, ())) == 1), [])
