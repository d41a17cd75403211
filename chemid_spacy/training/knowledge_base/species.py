"""Merge what PubChem, ChEBI, UNII and DrugBank each say of one substance."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from chemid_spacy.lexicon.facts import Fact
from chemid_spacy.lexicon.names import Source
from chemid_spacy.lexicon.sources.drugbank import Drug
from chemid_spacy.lexicon.sources.pubchem import Compound
from chemid_spacy.lexicon.sources.unii import UniiSubstance, respelled
from chemid_spacy.training.knowledge_base.drug_names import usable_names
from chemid_spacy.training.knowledge_base.headings import join_key
from chemid_spacy.training.knowledge_base.inorganic import is_credible
from chemid_spacy.training.knowledge_base.stereo import open_centres
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.structures import StructureSources
from chemid_spacy.training.knowledge_base.xrefs import MAX_CAS_LENGTH, Registries

_RACEMIC = re.compile(r"\bdl-|\+/?-|±|\brac-|\(rs\)")
_TRANSITION_METAL = re.compile(r"\[(?:Cr|Mn|Fe|Co|Ni|Cu|Mo|Tc|Ru|Rh|Pd|Os|Ir|Pt|Gd).*[A-Z]")
_CONFIGURED = re.compile(r"(?:^|, | )(?:\([-+]\)|\((?:\d*[a-z]?[rsez],?)+\)|[dl]|cis|trans)-")


@dataclass(eq=False)
class Species:
    """`names` are those under which a database lists it. It has at most one id in each."""

    names: list[str]
    ids: dict[str, str] = field(default_factory=dict)
    structure: Structure | None = None
    synonyms: list[str] = field(default_factory=list)

    @property
    def inchikey(self) -> str:
        return self.structure.inchikey if self.structure and self.structure.is_whole else ""

    @property
    def fact(self) -> Fact:
        ids = dict(self.ids)
        if self.structure and self.inchikey:
            ids |= {"inchikey": self.inchikey, "smiles": self.structure.smiles}
        xrefs = {registry: [value] for registry, value in ids.items() if value}
        return Fact(xrefs, *(self.structure.composition if self.structure else ()))


def merged_species(
    sources: StructureSources,
    registries: Registries,
    substances: Iterable[UniiSubstance],
    drugs: Iterable[Drug],
) -> list[Species]:
    found = [_of_row(*row) for row in sources.rows()]
    found += _with_chebi(found, registries)
    found += _with_unii(found, substances, sources)
    by_unii = _sole((species.ids.get("unii"), species) for species in found)
    for drug in drugs:
        if (species := by_unii.get(drug.unii)) and _is_drug(species, drug):
            species.ids["drugbank"] = drug.id
            if not species.inchikey:
                drawn = (vote.structure for vote in sources.by_drugbank(drug))
                species.structure = next(drawn, species.structure)
            if drug.cas:
                species.ids.setdefault("cas", drug.cas)
    _settle_numbers(found, registries)
    return found


def _of_row(compound: Compound, structure: Structure) -> Species:
    """PubChem's tables draw many stereoisomers flat, under the id of the flat structure."""
    title, systematic = compound.names[:2]
    names = [name for name in (title, systematic) if name and ";" not in name]
    if _is_misdrawn(structure) or not is_credible(title, structure):
        return Species(names)
    if not structure.stereo and not _RACEMIC.search(title):
        if _CONFIGURED.search(title) or open_centres(structure.smiles) > 1:
            return Species(names[:1], structure=structure.skeleton_only())
    ids = {"pubchem": compound.cid, "cas": compound.cas * (len(compound.cas) <= MAX_CAS_LENGTH)}
    return Species(names, {registry: value for registry, value in ids.items() if value}, structure)


def _is_misdrawn(structure: Structure) -> bool:
    """Depositors leave a salt charged or its metal loose, and guess at a complex's ligands."""
    if not structure.smiles or (structure.parts > 1 and structure.charge):
        return True
    parts = [part for part in structure.smiles.split(".") if "C" in part.replace("Cl", "")]
    return any(_TRANSITION_METAL.search(part) for part in parts)


def _with_chebi(known: Sequence[Species], registries: Registries) -> list[Species]:
    """Join each entry by its name, or else by an id that no other entry cites. Return the rest."""
    by_name = _sole((join_key(name), species) for species in known for name in species.names[:1])
    by_id = _sole((pair, species) for species in known for pair in species.ids.items())
    added = []
    entries = registries.chebi_names.items()
    for entry, name in sorted(entries, key=lambda pair: join_key(pair[1]) not in by_name):
        cids = [c for c in registries.cids.get(entry, ()) if len(registries.chebi_of_cid[c]) == 1]
        listed = {"pubchem": cids, "cas": registries.cas.get(entry, [])}
        ids = {registry: values[0] for registry, values in listed.items() if len(values) == 1}
        species = by_name.get(join_key(name)) or by_id.get(("pubchem", ids.get("pubchem")))
        if not species and (row := by_id.get(("cas", ids.get("cas")))) and _is_definite(row):
            species = row
        if not species or "chebi" in species.ids:
            added.append(species := Species([]))
        if len(chembl := registries.chembl.get(entry, [])) == 1:
            ids["chembl"] = chembl[0]
        species.names.append(name)
        species.ids = ids | species.ids | {"chebi": entry}
    return added


def _with_unii(
    known: Sequence[Species], substances: Iterable[UniiSubstance], sources: StructureSources
) -> list[Species]:
    """Join each substance by its main name, or else by its structure. Return the rest."""
    by_name = _sole((join_key(name), species) for species in known for name in species.names)
    by_key = _sole((species.inchikey, species) for species in known if _is_definite(species))
    added = []
    named = ((respelled(substance.display_name), substance) for substance in substances)
    for name, substance in sorted(named, key=lambda pair: join_key(pair[0]) not in by_name):
        structure = sources.parsed_substance(substance)
        official = [n.text for n in substance.names if n.source == Source.UNII_OFFICIAL]
        matches = (by_name.get(join_key(text)) for text in (name, *official))
        species = next(filter(None, matches), None) or by_key.get(structure and structure.inchikey)
        if not species or "unii" in species.ids or _conflict(species.structure, structure):
            added.append(species := Species([]))
        species.names += dict.fromkeys([name, *official])
        species.synonyms += (
            n.text for n in usable_names(substance) if n.source != Source.UNII_BRAND
        )
        species.ids["unii"] = substance.unii
        if structure and not species.inchikey and (structure.stereo or not species.structure):
            species.structure = structure
    return added


def _is_definite(species: Species) -> bool:
    """Whether its structure cannot be a flat drawing of several stereoisomers."""
    structure = species.structure
    if not (structure and structure.is_whole):
        return False
    return bool(structure.stereo) or not (
        open_centres(structure.smiles) or "C=C" in structure.smiles
    )


def _conflict(one: Structure | None, other: Structure | None) -> bool:
    """A hydrate or another ratio of base and acid may go under a salt's name."""
    return bool(
        one and other and one.composition != other.composition and one.parent != other.parent
    )


def _is_drug(species: Species, drug: Drug) -> bool:
    """DrugBank may put a drug under the UNII of its salt or isomer."""
    return join_key(drug.name) in map(join_key, species.names)


def _settle_numbers(found: Sequence[Species], registries: Registries) -> None:
    """A CAS number or PubChem id of several is left to the one that ChEBI gives it."""
    for registry, cited in (("cas", registries.cas), ("pubchem", registries.cids)):
        for value, holders in _grouped((s.ids.get(registry), s) for s in found):
            drawn = [species for species in holders if _is_definite(species)]
            citing = [s for s in holders if value in cited.get(s.ids.get("chebi", ""), ())]
            keepers = drawn if len(drawn) == 1 else citing if len(citing) == 1 else []
            for species in holders if len(holders) > 1 else ():
                if species not in keepers:
                    del species.ids[registry]


def _grouped(pairs: Iterable[tuple[Hashable, Species]]) -> Iterator[tuple[Hashable, list[Species]]]:
    groups = defaultdict(list)
    for key, species in dict.fromkeys(pairs):
        if key:
            groups[key].append(species)
    return iter(groups.items())


def _sole(pairs: Iterable[tuple[Hashable, Species]]) -> dict[Hashable, Species]:
    return {key: group[0] for key, group in _grouped(pairs) if len(group) == 1}
