"""Mine unlabelled articles for chemicals, and for the symbols, codes and names that are none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from chemid_spacy.chemistry.formulas import read_formula
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, OTHER_TERM, PROTEIN, Gazetteer
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.likeness import N_GRADES, likeness_grade
from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.tagging.inputs.company import Numbers, surroundings, uses_by_term
from chemid_spacy.text.abbreviations import is_acronym
from chemid_spacy.text.spelling import fold_word
from chemid_spacy.text.terms import TERM
from chemid_spacy.text.words import split_words

_UNSURE, _LOOK_ALIKE, _CHEMICAL = range(-1, 2)
_CHEMICAL_LIKENESS = 1 + N_GRADES // 2
_COMMON_TERMS, _MAX_SYMBOL = 1500, 4
# Otherwise a few words would teach most of the lessons.
_MAX_ARTICLES = 60
_RECURRING, _RARE_KEPT, _WORDS_KEPT = 3, 0.4, 0.3


class Sighting(NamedTuple):
    """A term in one article: the terms around each of its uses."""

    surroundings: Numbers
    is_chemical: bool


def sightings(
    articles: Iterable[tuple[str, Mapping[str, str]]], usage: Usage, knowledge: Knowledge
) -> Iterator[Sighting]:
    """Each text comes with the long form of each short form that it defines."""
    random, seen = np.random.default_rng(0), Counter[str]()
    number_of = cache(lambda term: usage.look_up(term)[0])
    listed = cache(lambda term: _listed_sense(term, number_of(term), knowledge))
    defined = cache(lambda long: _defined_sense(long, knowledge))

    def sense_of(term: str, count: int, long: str | None) -> int:
        sense = defined(long) if long else listed(term)
        seen[term] += 1
        if sense == _LOOK_ALIKE:
            kept = (1 if count >= _RECURRING else _RARE_KEPT) * (is_acronym(term) or _WORDS_KEPT)
            sense = sense if random.random() < kept else _UNSURE
        return sense if seen[term] <= _MAX_ARTICLES else _UNSURE

    for text, long_forms in articles:
        terms: dict[str, int] = {}
        spellings = np.array([terms.setdefault(t, len(terms)) for t in TERM.findall(text)], int)
        counts = np.bincount(spellings).tolist()
        senses = np.array([sense_of(t, counts[n], long_forms.get(t)) for t, n in terms.items()])
        if (are_sure := senses != _UNSURE).any():
            places, firsts = uses_by_term(spellings, are_sure)
            around = surroundings(np.array(list(map(number_of, terms)), "i4")[spellings], places)
            yield from map(Sighting, np.split(around, firsts[1:]), senses[are_sure] == _CHEMICAL)


def ending_kinds(name: str, names: Gazetteer) -> int:
    """Those of the longest name that ends this one."""
    matches = names.match(words := split_words(name))
    return next(iter(matches.kinds[matches.ends == len(words)]), 0)


def _listed_sense(term: str, number: int, knowledge: Knowledge) -> int:
    """Most codes that no list holds are strains, cell lines, plasmids and the like."""
    is_code = is_acronym(term)
    if not is_code and (len(term) <= _MAX_SYMBOL - 1 or not term.isalpha() or not number):
        return _UNSURE
    words, kinds = split_words(term), 0
    for table in (knowledge.names, knowledge.symbols):
        found = table.match(words)
        kinds |= found.kinds[(found.firsts == 0) & (found.ends == len(words))].sum()
    if is_code:
        is_chemical = len(term) > _MAX_SYMBOL and any(map(str.isdigit, term))
        is_other = not ((formula := read_formula(term)) and formula.is_certain)
    else:
        is_chemical = looks_chemical(term, knowledge)
        is_other = bool(kinds) and not is_chemical and number > _COMMON_TERMS
    if kinds & ANY_CHEMICAL:
        return _CHEMICAL if is_chemical and not kinds & (PROTEIN | OTHER_TERM) else _UNSURE
    return _LOOK_ALIKE if is_other else _UNSURE


def _defined_sense(long: str, knowledge: Knowledge) -> int:
    kinds = ending_kinds(long, knowledge.names)
    if kinds & PROTEIN:
        return _LOOK_ALIKE
    if kinds & ANY_CHEMICAL:
        return _UNSURE if kinds & OTHER_TERM else _CHEMICAL
    return _UNSURE if looks_chemical(long.split()[-1], knowledge) else _LOOK_ALIKE


def looks_chemical(word: str, knowledge: Knowledge) -> bool:
    return likeness_grade(fold_word(word), knowledge.likeness) >= _CHEMICAL_LIKENESS
