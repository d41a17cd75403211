"""Leave each id of another database to one concept, and fill the gaps that this shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.codes import STRUCTURES
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.sources.drugbank import Drug
from chemid_spacy.training.knowledge_base.filing import Filed
from chemid_spacy.training.knowledge_base.headings import Headings, is_macromolecule, join_key
from chemid_spacy.training.knowledge_base.species import Species
from chemid_spacy.training.knowledge_base.xrefs import Registries

Concepts = dict[str, Concept]


def with_unshared_ids(
    concepts: Concepts, species: Iterable[Species], drugs: Iterable[Drug], headings: Headings
) -> Concepts:
    """An id stays with the concept that best has the name under which its database lists it.

    MeSH has two records for some compounds, and their structure is true of both.
    """
    names: dict[str, list[str]] = defaultdict(list)
    for each in species:
        for value in each.ids.values():
            names[value] += each.names
    names |= {drug.id: [drug.name] for drug in drugs}
    holders = defaultdict(list)
    for concept in concepts.values():
        for registry, values in concept.xrefs.items():
            for value in values if registry not in STRUCTURES else ():
                holders[registry, value].append(concept)
    settled = dict(concepts)
    for (registry, value), rivals in holders.items():
        if len(rivals) > 1:
            ranks = [headings.ranks(name) for name in names.get(value, ())]
            scores = {
                c.id: (max((r.get(c.id, 0) for r in ranks), default=0), c.id[5], len(c.xrefs))
                for c in rivals
            }
            keeper = max(scores, key=scores.__getitem__)
            for kb_id in scores.keys() - {keeper}:
                settled[kb_id] = _without(settled[kb_id], registry, value)
    return settled


def with_checked_ids(
    concepts: Concepts, filed: Mapping[Species, Filed], registries: Registries, headings: Headings
) -> Concepts:
    """Drop the numbers of other substances, and add those of each concept's own."""
    concepts = dict(concepts)
    places = _places(filed)
    formulas = {s.ids.get("cas"): s.structure.formula for s in filed if s.structure}
    for concept in concepts.values():
        for registry in ("cas", "pubchem", "chembl"):
            for value in concept.xrefs.get(registry, ()):
                kb_id, match = places.get(value, Filed())
                is_form = match == FORM and formulas.get(value) not in (None, concept.formula)
                if (is_form and concept.formula) or (match == EXACT and kb_id != concept.id):
                    concepts[concept.id] = _without(concepts[concept.id], registry, value)
    taken = {value for c in concepts.values() for values in c.xrefs.values() for value in values}

    def fill(kb_id: str, registry: str, values: Sequence[str]) -> None:
        xrefs = concepts[kb_id].xrefs
        if registry not in xrefs and len(values) == 1 and values[0] not in taken:
            concepts[kb_id] = replace(concepts[kb_id], xrefs={**xrefs, registry: list(values)})
            taken.update(values)

    for species, (kb_id, match) in filed.items():
        if match == EXACT and species.inchikey in concepts[kb_id].xrefs.get("inchikey", ()):
            for registry, value in species.ids.items():
                fill(kb_id, registry, [value])
    for kb_id, concept in concepts.items():
        if not is_macromolecule(headings.records[kb_id]):
            fill(kb_id, "chebi", registries.class_entries(join_key(concept.name)))
        # ChEBI's links lead from an atom to its ion.
        is_compound = len(element_counts(concept.formula or "")) > 1
        for entry in concepts[kb_id].xrefs.get("chebi", ()) if is_compound else ():
            for registry, table in (("cas", registries.cas), ("chembl", registries.chembl)):
                values = table.get(entry, ())
                fill(kb_id, registry, [v for v in values if places.get(v) == (kb_id, EXACT)])
    return concepts


def unshared_form_codes(
    codes: Mapping[str, Iterable[str]], filed: Mapping[Species, Filed]
) -> dict[str, tuple[str, ...]]:
    """A form's code stays where its substance is filed, or else with a descriptor."""
    places = _places(filed)
    holders = defaultdict(list)
    for kb_id, values in codes.items():
        for value in values:
            holders[value].append(kb_id)
    kept = defaultdict(list)
    for value, rivals in holders.items():
        kb_id, match = places.get(value, Filed())
        if not kb_id or match in (EXACT, FORM):
            kept[kb_id or max(rivals, key=lambda rival: rival[5])].append(value)
    return {kb_id: tuple(values) for kb_id, values in kept.items()}


def _places(filed: Mapping[Species, Filed]) -> dict[str, Filed]:
    return {
        value: place
        for species, place in filed.items()
        for value in (*species.ids.values(), species.inchikey)
        if value and place.kb_id
    }


def _without(concept: Concept, registry: str, value: str) -> Concept:
    xrefs = {
        **concept.xrefs,
        registry: [other for other in concept.xrefs[registry] if other != value],
    }
    return replace(concept, xrefs={name: values for name, values in xrefs.items() if values})
