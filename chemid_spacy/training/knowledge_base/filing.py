"""Find the concept under which MeSH files a substance, and how the two stand to each other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chemid_spacy.article.model import BROADER, EXACT, FORM
from chemid_spacy.chemistry.compositions import Composition, element_counts
from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.lexicon.compounds import SALT_WORD, is_other_form
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.keys import are_siblings, name_key
from chemid_spacy.text.spelling import uninverted
from chemid_spacy.training.knowledge_base.headings import HEADING, MAIN_TERM, Headings, is_class
from chemid_spacy.training.knowledge_base.species import Species
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.structures import StructureSources
from chemid_spacy.training.knowledge_base.unii_join import SALT_OR_ESTER, UniiJoin

_FORM_PART = re.compile(
    rf"(?<=\w),? {SALT_WORD.pattern}$|,? (?:(?:an|cat|zwitter)?ion|(?:mono|di|tri)basic)$"
    r"|\(\d?[+-]\)$|(?<=[a-z]{4}) [A-Z][a-z]?-\d{2,3}$|-D\d+$|^(?:anhydrous|(?:mono|di|tri)basic) "
    r"|^(?:\((?:[-+±]|\+/?-|(?:\d*[a-z]?[RSEZ]{1,2},?)+)\)|[DL]|DL|cis|trans|rac|meso)-",
    re.IGNORECASE,
)
_ALKALI_METALS = ("Li", "Na", "K")
# The largest part of a smaller salt is an ion that many other salts have.
_MAX_ION_CARBONS = 3


class Filed(NamedTuple):
    kb_id: str = ""
    match: str = ""


class Filer:
    def __init__(
        self,
        concepts: Mapping[str, Concept],
        structures: Mapping[str, Structure],
        ions: Mapping[str, list[Composition]],
        headings: Headings,
        unii: UniiJoin,
        sources: StructureSources,
    ) -> None:
        self._concepts, self._structures, self._ions = concepts, structures, ions
        self._headings, self._sources = headings, sources
        self._covering = {s.unii: kb_id for kb_id, group in unii.covered.items() for s in group}
        self._owners = {
            value: concept.id
            for concept in sorted(concepts.values(), key=lambda concept: len(concept.xrefs))
            for registry in ("inchikey", "unii", "chebi")
            for value in concept.xrefs.get(registry, ())
        }

        self._minerals = defaultdict(list)
        for kb_id, structure in structures.items():
            self._minerals[_mineral_core(structure)].append(kb_id)

    def __call__(self, species: Species) -> Filed:
        """Empty for a substance that MeSH does not file, as far as the sources show."""
        ranks = [pair for name in species.names for pair in self._headings.ranks(name).items()]
        ranks = sorted((pair for pair in ranks if pair[0] in self._concepts), key=lambda p: -p[1])
        if owner := self._owners.get(species.inchikey):
            return Filed(owner, EXACT)
        namesakes = [kb_id for kb_id, rank in ranks if rank == HEADING]
        owners = (self._owners.get(species.ids.get(each, "")) for each in ("unii", "chebi"))
        for kb_id in (*namesakes, *filter(None, owners)):
            own, other = self._structures.get(kb_id), species.structure
            if not (own and other) or own.composition == other.composition:
                return Filed(kb_id, EXACT)
        # The heading's name on another composition is an error of one source or the other.
        if namesakes and not self._is_form_of(namesakes[0], species):
            return Filed()
        for kb_id, rank in (*ranks, (self._covering.get(species.ids.get("unii", ""), ""), 0)):
            if kb_id in self._concepts:
                return Filed(kb_id, self._match_of_listed(species, kb_id, rank))
        return next((Filed(kb_id, FORM) for kb_id in self._parents(species)), Filed())

    def _match_of_listed(self, species: Species, kb_id: str, rank: int) -> str:
        record, own, other = (
            self._headings.records[kb_id],
            self._structures.get(kb_id),
            species.structure,
        )
        heading = record.names[0]
        is_marked = is_other_form(uninverted(species.names[0]), heading)
        if own and other:
            if own.composition != other.composition:
                is_salt = is_marked and max(own.parts, other.parts) > 1
                is_ion = own.parent == other.parent != "" and "C" in element_counts(own.formula)
                is_salt |= _elements(own) == _elements(other) and "C" not in _elements(own)
                return FORM if is_salt or is_ion or self._is_form(own, other) else BROADER
            if is_marked or (own.skeleton == other.skeleton and own.is_whole and other.is_whole):
                return FORM
            # Databases draw one compound as different tautomers.
            is_isomer = own.skeleton and other.skeleton and own.skeleton != other.skeleton
            return BROADER if is_isomer and rank < MAIN_TERM else EXACT
        names = {name_key(uninverted(name)) for name in species.names}
        if is_class(record):
            is_its_ion = other and other.composition in self._ions.get(kb_id, ())[:1]
            is_namesake = name_key(uninverted(heading)) in names
            return EXACT if is_its_ion or is_namesake or (rank and not other) else BROADER
        if are_siblings(uninverted(species.names[0]), heading) and not is_marked:
            return BROADER
        if is_marked or rank >= MAIN_TERM:
            return FORM if is_marked else EXACT
        if "unii" not in species.ids or "unii" not in self._concepts[kb_id].xrefs:
            return EXACT
        names |= set(map(name_key, species.synonyms))
        return FORM if any(name_key(uninverted(heading)) in name for name in names) else BROADER

    def _parents(self, species: Species) -> Iterator[str]:
        """The concepts of which it is a form, by its name or by its structure."""
        other = species.structure
        for name in map(uninverted, species.names):
            may_be_ester = False
            while part := _FORM_PART.search(name):
                name = name[: part.start()] + name[part.end() :]
                may_be_ester |= bool(SALT_OR_ESTER.search(part[0]) or "ide" in part[0][-3:])
                kb_id = self._headings.meaning(name) or ""
                if kb_id in self._concepts and not is_class(self._headings.records[kb_id]):
                    if other and kb_id in self._structures:
                        if self._is_form_of(kb_id, species):
                            yield kb_id
                    elif not may_be_ester or "hydrochloride" in part[0]:
                        yield kb_id
        if other and other.is_whole:
            dry = self._sources.anhydrous(other)
            for simpler in filter(None, (dry, self._sources.base(dry))):
                if kb_id := self._owners.get(simpler.inchikey, ""):
                    yield kb_id
            kin = self._minerals.get(core, ()) if (core := _mineral_core(dry)) else ()
            yield from sorted((i for i in kin if self._is_form_of(i, species)), reverse=True)

    def _is_form_of(self, kb_id: str, species: Species) -> bool:
        own, other = self._structures.get(kb_id), species.structure
        return bool(own and other and self._is_form(own, other))

    def _is_form(self, own: Structure, other: Structure) -> bool:
        """Whether they may differ only in water, counter-ions, protons or configuration."""
        own, other = self._sources.anhydrous(own), self._sources.anhydrous(other)
        if own.composition == other.composition or own.skeleton == other.skeleton != "":
            return True
        if element_counts(own.formula)["C"] > _MAX_ION_CARBONS and own.parent and other.parent:
            return own.parent == other.parent
        return any(
            Formula("", tuple(element_counts(one.formula).items()), one.charge).fits(
                *two.composition
            )
            for one, two in ((own, other), (other, own))
        )


def _elements(structure: Structure) -> set[str]:
    return element_counts(structure.formula).keys() - {"H"}


def _mineral_core(structure: Structure) -> tuple[tuple[str, int], ...]:
    """What KH2PO4 shares with K3PO4: the anion's atoms, and the kind of its alkali metal."""
    counts = element_counts(structure.formula)
    if "C" in counts or counts.keys().isdisjoint(_ALKALI_METALS) or not counts["O"]:
        return ()
    return tuple(
        sorted((s, 1 if s in _ALKALI_METALS else n) for s, n in counts.items() if s != "H")
    )
