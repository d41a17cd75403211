"""The facts of a name as it was written, which need not be those of its MeSH heading."""

from collections.abc import Sequence
from typing import Any

from chemid_spacy.article.model import BROADER, EXACT
from chemid_spacy.lexicon.facts import Fact
from chemid_spacy.linking.composition import certain_formula
from chemid_spacy.linking.dictionary import Dictionary

XREFS = ("cas", "chebi", "pubchem", "drugbank", "inchikey", "smiles", "unii", "chembl")


def own_facts(
    name: str, ids: Sequence[str], match: str | None, dictionary: Dictionary
) -> dict[str, Any]:
    """Lists, but for `formula` and `charge`. A form acts like its parent; a derivative need not."""
    fact = _own_fact(name, ids, match, dictionary)
    acting = () if match == BROADER else ids
    actions = (action for each in acting for action in dictionary.lexicon.actions_of(each))
    return {
        **{key: list(fact.xrefs.get(key, ())) for key in XREFS},
        "formula": fact.formula,
        "charge": fact.charge,
        "actions": [*dict.fromkeys(actions)],
    }


def _own_fact(name: str, ids: Sequence[str], match: str | None, dictionary: Dictionary) -> Fact:
    if match == EXACT and len(ids) == 1 and (concept := dictionary.lexicon.get(ids[0])):
        return Fact(concept.xrefs, concept.formula, concept.charge)
    if (formula := certain_formula(name)) and not (formula.water or formula.oxidation):
        return Fact({}, formula.hill, formula.charge)
    substance = dictionary.lexicon.substance(name)
    return Fact({"unii": [substance.unii]} if substance else {})
