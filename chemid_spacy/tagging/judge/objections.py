"""The log-odds that a span loses because its neighbours give it another sense."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from chemid_spacy.chemistry.formulas import read_formula
from chemid_spacy.chemistry.look_alikes import is_beside, is_look_alike
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL
from chemid_spacy.lexicon.medicines import AMBIGUOUS, BRAND
from chemid_spacy.lexicon.usage import chemical_share
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.judge.proposals import CERTAIN, Place, is_dosed
from chemid_spacy.text.analysis import Analysis

_ACRONYM = re.compile(r"[A-Z]{2,5}(?:-\d)?")
# In each pattern @ stands for the name. Here it is a diagnosis, a procedure, a scale or a kit.
_NO_SUBSTANCE = re.compile(
    r"(?:(?:^|[.\n]\s|\b(?:[Ii]n|[Aa]mong) )(?i:patients|children|adults) with"
    r"|\b(?:diagnosed with|diagnosis of|suffering from|underwent|undergoing))"
    r" @(?:[,.;]| (?:had|have|were|are|who|in|for|at|between)\b)"
    r"|@ (?:scores?|scales?|subscales?|questionnaires?)\b|@\)? [Kk]it\b"
)
# The abbreviations of a prescription, which say how often and by which route.
_DOSINGS = frozenset("QD QOD QID QHS BID TID TDS PRN PO IM IV SC SL".split())
_AFTER_DOSE = re.compile(r"\d ?(?:mg|mcg|[µμ]g|g|IU|units)(?:/kg|/m2)?,? (?:[A-Z]{2} )?@")
_PROPER_NAME = re.compile(r"[A-Z][a-z]+(?:[ -]?[A-Z][a-z]+){0,2}")
_IN_ASIDE = re.compile(r"\((?:[^()@]{1,30}[,;] )?@[),;]")
_AS_A_PERSON = re.compile(r"@,? et al|\b(?:Dr|Prof|Mr|Ms|Mrs)\.? @")
# A heading has more capitals than a person's name.
_AS_A_FIRST_NAME = re.compile(
    r"@ (?:[A-Z]\. )?[A-Z][a-z]+\b(?! (?:(?:in|of|on|for|with|to|the) )?[A-Z][a-z])"
)
_COMPOUNDED = re.compile(r"[a-z][A-Z][a-z]{4}")
_UNLIKE_A_CHEMICAL = 5


def objections(analysis: Analysis, rows: Rows, places: Sequence[Place]) -> dict[Place, float]:
    """No single use decides for the article.

    An acronym's other uses lose only in proportion to the uses that show another sense.
    """
    text, found, doubted = analysis.text, dict[Place, float](), Counter[str]()

    @cache
    def is_ever_dosed(name: str) -> bool:
        return any(text[slice(*place)] == name and is_dosed(text, place) for place in places)

    for place in places:
        name = text[slice(*place)]
        if is_look_alike(text, *place) or (
            name in _DOSINGS and is_beside(_AFTER_DOSE, text, *place)
        ):
            found[place] = float("inf")
        elif name[0].isupper():
            first, end = analysis.words.covering(*place)
            if _is_no_substance(text, place, rows[first]) and not is_ever_dosed(name):
                doubted[name] += 1
                found[place] = CERTAIN
            elif _PROPER_NAME.fullmatch(name) and _is_person_or_firm(text, place, rows[first]):
                found[place] = CERTAIN
            elif _is_first_name(text, place, rows[first : end + 1]):
                found[place] = CERTAIN
    if doubted:
        names = [text[start:end] for start, end in places]
        uses = Counter(names)
        for place, name in zip(places, names, strict=True):
            found.setdefault(place, CERTAIN * doubted[name] / uses[name])
    return found


def _is_no_substance(text: str, place: Place, row: Rows) -> bool:
    """Not an acronym that this article defines, or that others define as nothing but a chemical."""
    if not (_ACRONYM.fullmatch(text, *place) and is_beside(_NO_SUBSTANCE, text, *place)):
        return False
    return not _is_defined(row) and bool(chemical_share(row[[columns.SENSE]]) < 1)


def _is_defined(row: Rows) -> bool:
    return row[columns.FIRST_WORD_FEATURE + features.SHORT_FORM] >= features.FIRST_ALIGNED


def _is_person_or_firm(text: str, place: Place, row: Rows) -> bool:
    """A brand cited as an author, or an unlisted proper name in a bracket, as suppliers stand."""
    if grade := row[columns.MEDICINE]:
        return grade in (AMBIGUOUS, BRAND) and is_beside(_AS_A_PERSON, text, *place)
    known, name = row[columns.FIRST_WORD_FEATURE :], text[slice(*place)]
    is_listed = known[features.CHEMICAL_NAME] or known[features.SYMBOL] & ANY_CHEMICAL
    if is_listed or _is_defined(row) or len(name) <= 4 or read_formula(name):
        return False
    # `MedChemExpress` is made of words, and `NaOMe` or `PtdCho` of short symbols.
    is_unlike = _COMPOUNDED.search(name) or (
        name.istitle() and known[features.LIKENESS] <= _UNLIKE_A_CHEMICAL
    )
    return bool(is_unlike) and is_beside(_IN_ASIDE, text, *place)


def _is_first_name(text: str, place: Place, rows: Rows) -> bool:
    """A brand that is not dosed, before a capitalised word that is no medical term.

    `rows` go on to that word. So `Allegra Smith` is a person, and `Tylenol Sinus` a product.
    """
    if rows[0, columns.MEDICINE] not in (AMBIGUOUS, BRAND) or is_dosed(text, place):
        return False
    is_term = rows[-1, columns.FIRST_WORD_FEATURE + features.NAME]
    return not is_term and is_beside(_AS_A_FIRST_NAME, text, *place)
