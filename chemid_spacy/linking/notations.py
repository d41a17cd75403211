"""Link a name that is written in one of chemistry's notations."""

from typing import NamedTuple

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import BROADER, EXACT
from chemid_spacy.chemistry.notations import meanings
from chemid_spacy.chemistry.notations.parts import Meaning
from chemid_spacy.lexicon.keys import MAX_NAME_LENGTH, name_key, tidy
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.matches import match_of
from chemid_spacy.linking.options import is_curated, merged


class Notated(NamedTuple):
    """`formula` and `charge` are those of what was written. With them alone, `kb_id` is NIL."""

    kb_id: str
    match: str | None
    formula: str | None = None
    charge: int = 0


def notation_link(name: str, dictionary: Dictionary) -> Notated | None:
    """None if the name is in no notation, or if that says nothing of it."""
    unlinked = None
    for meaning in meanings(tidy(name)) if len(name) <= MAX_NAME_LENGTH else ():
        if concepts := _concepts(meaning, dictionary):
            match = _match(meaning, concepts[0], dictionary)
            return Notated(merged(*concepts), match, meaning.formula, meaning.charge)
        if meaning.formula:
            unlinked = Notated(NIL, None, meaning.formula, meaning.charge)
    return unlinked


def _match(meaning: Meaning, kb_id: str, dictionary: Dictionary) -> str | None:
    if meaning.isotope and meaning.isotope in (dictionary.lexicon.name_of(kb_id) or ""):
        return EXACT
    if meaning.match == EXACT and meaning.names:
        return match_of(meaning.names[0], kb_id, dictionary)
    return meaning.match


def _concepts(meaning: Meaning, dictionary: Dictionary) -> list[str]:
    """All of the meaning's concepts, or none."""
    if meaning.composition:
        holders = dictionary.lexicon.with_composition(*meaning.composition)
        return holders if len(holders) == 1 else []
    concepts = [_named(name, meaning, dictionary) for name in meaning.names]
    return concepts if NIL not in concepts else []


def _named(name: str, meaning: Meaning, dictionary: Dictionary) -> str:
    options = dictionary.spelled(name)
    if not is_curated(options):
        return NIL
    kb_id, lexicon = options[0].kb_id, dictionary.lexicon
    if meaning.match == BROADER and len(meaning.names) == 1 and dictionary.is_compound(kb_id):
        # One isomer may have its class's name as a synonym.
        return kb_id if name_key(lexicon.name_of(kb_id) or "") == name_key(name) else NIL
    return kb_id
