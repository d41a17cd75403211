"""The facts of a name as it was written, which need not be those of its MeSH heading."""

from collections.abc import Sequence
from typing import Any

from chemid_spacy.article.identifiers import XREFS
from chemid_spacy.article.model import BROADER, EXACT
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.facts import Fact
from chemid_spacy.linking.composition import certain_formula
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.notations import notation_link
from chemid_spacy.text.abbreviations import is_acronym


def own_facts(
    name: str, ids: Sequence[str], match: str | None, dictionary: Dictionary
) -> dict[str, Any]:
    """Lists, but for `formula` and `charge`. A form acts like its parent; a derivative need not."""
    fact = _listed_fact(name, ids, match, dictionary)
    if not fact.formula:
        # A database may list a lipid's ids without its formula.
        fact = _written_fact(name, dictionary)._replace(xrefs=fact.xrefs)
    acting = () if match == BROADER else ids
    actions = (action for each in acting for action in dictionary.lexicon.actions_of(each))
    return {
        **{key: list(fact.xrefs.get(key, ())) for key in XREFS},
        "formula": fact.formula,
        "charge": fact.charge,
        "actions": [*dict.fromkeys(actions)],
    }


def _listed_fact(name: str, ids: Sequence[str], match: str | None, dictionary: Dictionary) -> Fact:
    lexicon = dictionary.lexicon
    concepts = [Fact(c.xrefs, c.formula, c.charge) for c in filter(None, map(lexicon.get, ids))]
    if name in ELEMENTS and any(fact.formula == f"{name}2" for fact in concepts):
        # The heading Chlorine has the facts of the gas, which `Cl` is not.
        return Fact({}, name, 0)
    if match == EXACT and len(ids) == len(concepts) == 1:
        # Nitrates is a class, but `nitrate` is also one ion.
        return (not concepts[0].formula and lexicon.facts_named(name)) or concepts[0]
    # The lexicon may know a short form that this article uses for something else.
    is_doubted = name.isalpha() and is_acronym(name) and not certain_formula(name)
    named = None if is_doubted else lexicon.facts_named(name, is_typed=bool(ids))
    return named if named and named not in concepts else Fact({})


def _written_fact(name: str, dictionary: Dictionary) -> Fact:
    """The composition that a notation or a formula spells out."""
    if (notated := notation_link(name, dictionary)) and notated.formula:
        return Fact({}, notated.formula, notated.charge)
    if (formula := certain_formula(name)) and not formula.oxidation:
        if hill := formula.hydrated_hill:
            return Fact({}, hill, formula.charge)
    return Fact({})
