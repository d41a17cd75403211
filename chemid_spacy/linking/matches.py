"""How a name stands to the concept that it was linked to. When in doubt, the concept is broader."""

import re
from difflib import SequenceMatcher

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import BROADER, EXACT, FORM
from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.chemistry.relatives import is_form_of, is_vaguer
from chemid_spacy.chemistry.variants import respellings, split_isotope, variants
from chemid_spacy.lexicon.concepts import CROSS_REFERENCED, UNCURATED, Concept
from chemid_spacy.lexicon.keys import MAX_NAME_LENGTH, is_plural, name_key, numbers_in
from chemid_spacy.lexicon.names import key_of
from chemid_spacy.linking.composition import agreement, certain_formula
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.options import ESTABLISHED, STEM
from chemid_spacy.text.abbreviations import abbreviates, is_acronym

_MAX_SHORT_FORM, _WORD = 8, re.compile("[a-z]{4}")
# The letter of one member of a series, as in `gentamicin A`.
_LETTER = re.compile(r" [A-Z]$")
# `flavonoid compounds` or `phenolics` are this like their classes' names.
_SAME_CLASS = 0.85


def match_of(name: str, kb_id: str, dictionary: Dictionary) -> str | None:
    """`name` is the long form, where the article defines one."""
    if not (ids := parse_ids(kb_id)):
        return None
    if len(name) > MAX_NAME_LENGTH:
        return BROADER
    if labelled := split_isotope(name):
        if not (carrier := labelled[1]):
            heading = (dictionary.lexicon.name_of(ids[0]) or "").lower()
            is_own = heading[-1:].isdigit() or (heading == labelled[0] and not is_plural(heading))
            return EXACT if is_own else FORM
        if any(option.kb_id in ids for option in dictionary.options(carrier)[:1]):
            return FORM
    if len(ids) > 1 or not (concept := dictionary.lexicon.get(ids[0])):
        return BROADER
    if formula := certain_formula(name):
        if match := _by_composition(formula, concept, dictionary):
            return match
    match = _by_name(name, concept, dictionary) or _by_likeness(name, concept, dictionary)
    return _checked(name, concept, dictionary) if match == EXACT else match


def _checked(name: str, concept: Concept, dictionary: Dictionary) -> str:
    """A listed name is the compound itself, unless its spelling or another database denies it."""
    if not concept.formula or name_key(name) == key_of(concept.name):
        return EXACT
    if not concept.charge and is_form_of(name, concept.name, concept.synonyms, concept.formula):
        return FORM
    is_other = is_vaguer(name, concept.name, concept.synonyms)
    return BROADER if is_other or _is_disputed(name, concept, dictionary) else EXACT


def _is_disputed(name: str, concept: Concept, dictionary: Dictionary) -> bool:
    """UNII lists `methylmercury` for dimethylmercury, and the other databases do not."""
    other = dictionary.lexicon.compounds.named(name)
    if not other or other.kb_id == concept.id or other.fact.formula == concept.formula:
        return False
    weights = [r.weight for r in dictionary.lexicon.names.matching(name) if r.kb_id == concept.id]
    is_weak = bool(weights) and max(weights) <= CROSS_REFERENCED
    return is_weak and not is_acronym(name) and not concept.is_medicine


def _by_composition(formula: Formula, concept: Concept, dictionary: Dictionary) -> str | None:
    fits = agreement(formula, concept.id, dictionary.lexicon)
    if not fits:
        return None if fits is None else BROADER
    if formula.water or formula.oxidation not in ("", "0"):
        return FORM
    own = formula.hill, formula.charge
    return EXACT if own == dictionary.lexicon.composition_of(concept.id) else FORM


def _by_name(name: str, concept: Concept, dictionary: Dictionary) -> str | None:
    for spelling in (name, *respellings(name)):
        if match := dictionary.lexicon.match_of(spelling, concept.id):
            # Without the word `radical`, `methyl` and `hydroxyl` are parts of other molecules.
            is_group = name.endswith("yl") and concept.name.lower().endswith(" radical")
            return FORM if is_group else match
    is_form = any(_is_listed(variant, concept.id, dictionary) for variant in variants(name))
    return FORM if is_form else None


def _by_likeness(name: str, concept: Concept, dictionary: Dictionary) -> str:
    """A short form, a misspelling, or a class in other words."""
    names = (concept.name, *concept.synonyms)
    if is_acronym(name) and len(name) <= _MAX_SHORT_FORM and not _WORD.search(name):
        defined = (row.kb_id for row in dictionary.short_forms.matching(name))
        is_same = concept.id in defined or any(_shortens(name, long) for long in names)
        is_same = is_same or _is_usual_name(name, concept, dictionary)
    elif dictionary.is_compound(concept.id) or not is_plural(concept.name):
        is_same = any(option.kb_id == concept.id for option in dictionary.slips(name))
        is_word = name.isalpha() and not name.endswith(("yl", "s"))
        is_same = is_same or (is_word and _is_usual_name(name, concept, dictionary))
    else:
        is_stem = any(option.match == STEM for option in dictionary.options(name))
        is_same = is_stem or any(_is_same_class(name, other) for other in names)
    return EXACT if is_same else BROADER


def _is_usual_name(short: str, concept: Concept, dictionary: Dictionary) -> bool:
    """Annotators of several articles take `GSH` for glutathione, and `alcohol` for ethanol."""
    rows = () if is_plural(concept.name) else dictionary.aliases.matching(short)
    return sum(row.weight for row in rows if row.kb_id == concept.id) >= ESTABLISHED


def _shortens(short: str, long: str) -> bool:
    """`PCB-153` has the letters of its class, and a number that makes it one member."""
    return abbreviates(short, long) > 0 and {*numbers_in(short)} <= {*numbers_in(long)}


def _is_same_class(name: str, listed: str) -> bool:
    key, other = name_key(name), key_of(listed)
    is_numbered = not {*numbers_in(key)} <= {*numbers_in(other)}
    is_member = key != other and (key.endswith(other) or is_numbered or _LETTER.search(name))
    return not is_member and SequenceMatcher(None, key, other).ratio() >= _SAME_CLASS


def _is_listed(name: str, concept_id: str, dictionary: Dictionary) -> bool:
    rows = dictionary.lexicon.names.matching(name)
    return any(row.kb_id == concept_id and row.weight > UNCURATED for row in rows)
