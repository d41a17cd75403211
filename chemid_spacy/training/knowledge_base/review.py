"""Check the joined concepts against the substances of other databases, and add their uses."""

from dataclasses import replace
from typing import NamedTuple

from chemid_spacy.lexicon.compounds import Compounds
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.facts import BIOLOGIC, CHEBI_ROLES, INN_STEM, REGIMEN, Extras
from chemid_spacy.lexicon.sources.unii import SOLD_TAGS, tags_of
from chemid_spacy.training.knowledge_base import registry_ids
from chemid_spacy.training.knowledge_base.compound_table import compound_table
from chemid_spacy.training.knowledge_base.filing import Filed, Filer
from chemid_spacy.training.knowledge_base.headings import is_class
from chemid_spacy.training.knowledge_base.ingredients import IngredientFinder, is_regimen
from chemid_spacy.training.knowledge_base.join import JoinedSources
from chemid_spacy.training.knowledge_base.species import Species, merged_species
from chemid_spacy.training.knowledge_base.therapies import (
    THERAPEUTIC_USES,
    Stems,
    Therapies,
    inn_of,
    medicine_families,
)


class Reviewed(NamedTuple):
    concepts: dict[str, Concept]
    extras: dict[str, Extras]
    compounds: Compounds


def reviewed(joined: JoinedSources) -> Reviewed:
    concepts, filed = _with_own_ids(joined)
    codes = registry_ids.unshared_form_codes({i: e.codes for i, e in joined.extras.items()}, filed)
    extras = {i: known._replace(codes=codes.get(i, ())) for i, known in joined.extras.items()}
    _add_medicines(joined, concepts, extras)
    _add_classes(joined, concepts, extras)
    return Reviewed(concepts, extras, compound_table(filed, joined.headings))


def _with_own_ids(joined: JoinedSources) -> tuple[dict[str, Concept], dict[Species, Filed]]:
    headings, unii = joined.headings, joined.unii
    substances = [*(s for covered in unii.covered.values() for s in covered), *unii.unjoined]
    species = merged_species(joined.sources, joined.registries, substances, joined.drug_list)
    concepts = {concept.id: concept for concept in joined.concepts}
    concepts = registry_ids.with_unshared_ids(concepts, species, joined.drug_list, headings)
    structures = {i: v.structure for i, v in joined.verdicts.items() if v.structure}
    ions = {kb_id: list(extras.compositions) for kb_id, extras in joined.extras.items()}
    filer = Filer(concepts, structures, ions, headings, unii, joined.sources)
    filed = {each: filer(each) for each in species}
    return registry_ids.with_checked_ids(concepts, filed, joined.registries, headings), filed


def _add_medicines(
    joined: JoinedSources, concepts: dict[str, Concept], extras: dict[str, Extras]
) -> None:
    records, covered = joined.headings.records, joined.unii.covered
    therapies = Therapies(joined.registries.chebi, joined.headings)
    medicines = {
        kb_id
        for kb_id, concept in concepts.items()
        if extras[kb_id].kind == BIOLOGIC
        or (concept.tree_numbers and records[kb_id].is_under((THERAPEUTIC_USES,)))
        or therapies.is_medicine(concept, covered.get(kb_id, ()))
    }
    families = medicine_families(concepts.values(), medicines)
    medicines |= {i for i in families if i in concepts and is_class(records[i])}
    sold = {kb_id for kb_id in concepts if tags_of(covered.get(kb_id, ())) & SOLD_TAGS}
    ingredients_of = IngredientFinder(joined.headings, concepts, sold)
    for kb_id, known in extras.items():
        ingredients, is_lacking = ingredients_of(records[kb_id])
        kind = REGIMEN if is_regimen(records[kb_id]) else known.kind
        extras[kb_id] = known._replace(
            kind=kind,
            is_medicine=kind == REGIMEN or not medicines.isdisjoint((kb_id, *ingredients)),
            ingredients=ingredients,
            lacks_ingredients=is_lacking,
        )


def _add_classes(
    joined: JoinedSources, concepts: dict[str, Concept], extras: dict[str, Extras]
) -> None:
    """Only to medicines: ChEBI gives a drug's role to whatever was active in an assay."""
    therapies = Therapies(joined.registries.chebi, joined.headings)
    inns = single_medicines(joined, extras)
    stems = Stems((inn, concepts[i].actions) for i, inn in inns.items() if concepts[i].actions)
    for kb_id, inn in inns.items():
        if not (concept := concepts[kb_id]).actions:
            by_role = therapies.classes_by_role(concept)
            if actions := by_role or stems.classes_of(inn):
                concepts[kb_id] = replace(concept, actions=actions)
                source = CHEBI_ROLES if by_role else INN_STEM
                extras[kb_id] = extras[kb_id]._replace(action_source=source)


def single_medicines(joined: JoinedSources, extras: dict[str, Extras]) -> dict[str, str]:
    """The INN of each medicine that is no combination; empty if it has none."""
    return {
        kb_id: inn_of(joined.headings.records[kb_id], joined.unii.covered.get(kb_id, ()))
        for kb_id, known in extras.items()
        if known.is_medicine and not (known.ingredients or known.lacks_ingredients)
    }
