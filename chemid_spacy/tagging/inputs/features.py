"""Describe each word by its shape, the names it is part of and what it abbreviates."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.chemistry.symbols import element_symbols
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, N_CATEGORIES, N_KINDS, Matches
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.likeness import N_GRADES, likeness_grade
from chemid_spacy.text.abbreviations import Definition, singular
from chemid_spacy.text.spelling import fold_word
from chemid_spacy.text.words import GLUED, REMEMBERED_WORDS, Words, packed, word_texts

_N_SHAPES = 12
# A word's place in a name.
SINGLE, FIRST, INNER, LAST, N_PLACES = range(5)
# The SHAPE values of words with a capital after their first letter.
ACRONYM_SHAPES = [1 + shape + gap for shape in (6, 7, 9, 10, 11) for gap in (0, _N_SHAPES)]
# SHORT_FORM values from here on have a long form whose letters fit.
FIRST_ALIGNED = 1 + N_PLACES

# The columns of a word's row. Zero always means "nothing known".
(
    SHAPE,
    FORMULA,
    LIKENESS,
    NAME,
    NAME_CATEGORY,
    CHEMICAL_NAME,
    SYMBOL,
    SHORT_FORM,
    LONG_FORM_NAME,
    LONG_FORM_CATEGORY,
    LONG_FORM_LIKENESS,
) = range(11)
COLUMN_SIZES = (
    1 + 2 * _N_SHAPES,
    4,
    N_GRADES,
    N_PLACES * N_KINDS,
    N_CATEGORIES,
    1 + N_PLACES,
    N_PLACES * N_KINDS,
    1 + 2 * N_PLACES,
    4 * N_KINDS,
    N_CATEGORIES,
    N_GRADES,
)

Rows = NDArray[np.int32]


def word_features(
    words: Words, definitions: list[Definition], knowledge: Knowledge
) -> tuple[Rows, NDArray[np.int64]]:
    """A row for each word, and for short forms the index of their long form's last word."""
    rows = np.zeros((len(words), len(COLUMN_SIZES)), dtype=np.int32)
    rows[:, : LIKENESS + 1] = words.rows(_spelling, knowledge)
    rows[:, SHAPE] += 1 + _N_SHAPES * (words.gaps != GLUED)

    names, symbols = knowledge.names.match(words), knowledge.symbols.match(words)
    covered, places, match = _spread(names, names.longest())
    rows[covered, NAME] = places * N_KINDS + names.kinds[match]
    rows[covered, NAME_CATEGORY] = names.categories[match]
    covered, places, _ = _spread(names, names.longest(ANY_CHEMICAL))
    rows[covered, CHEMICAL_NAME] = 1 + places
    covered, places, match = _spread(symbols, symbols.longest())
    rows[covered, SYMBOL] = places * N_KINDS + symbols.kinds[match]
    return rows, _mark_short_forms(rows, words, definitions, names)


def _spread(matches: Matches, chosen: list[int]) -> tuple[NDArray[np.int64], ...]:
    """For each word in the chosen matches: its index, its place in the match, and the match."""
    lengths = matches.ends[chosen] - matches.firsts[chosen]
    owners = np.repeat(np.array(chosen, dtype=np.int64), lengths)
    depths = np.arange(len(owners)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    places = np.concatenate([places_in(1)[:0], *map(places_in, lengths.tolist())])
    return matches.firsts[owners] + depths, places, owners


def _mark_short_forms(
    rows: Rows, words: Words, definitions: list[Definition], names: Matches
) -> NDArray[np.int64]:
    meanings = {}
    for definition in definitions:
        meaning = _meaning(rows, words, definition, names)
        short = singular(definition.short)
        for form in (short, f"{short}s"):
            meanings[tuple(word_texts(form))] = meaning
    heads = np.full(len(words), -1)
    # Longer short forms are written last, over those they contain.
    for first, phrase in sorted(words.find(meanings), key=lambda found: len(found[1])):
        aligned, head, evidence = meanings[phrase]
        span = slice(first, first + len(phrase))
        rows[span, SHORT_FORM] = 1 + aligned * N_PLACES + places_in(len(phrase))
        rows[span, LONG_FORM_NAME:] = evidence
        heads[span] = head
    return heads


def _meaning(
    rows: Rows, words: Words, definition: Definition, names: Matches
) -> tuple[bool, int, tuple[int, int, int]]:
    """Judge a long form by the longest name that ends it: `retinoic acid receptor` is a protein."""
    first, end = words.covering(definition.long_start, definition.long_end)
    while end - first > 1 and not words.texts[end - 1][0].isalnum():
        end -= 1
    head = next((i for i in range(end - 1, first, -1) if len(words.texts[i]) > 2), first)
    nearby = np.arange(*names.firsts.searchsorted([first - 6 * (not definition.aligned), end]))
    ending = nearby[(names.ends[nearby] > head) & (names.ends[nearby] <= end)]
    kinds = category = is_whole = 0
    if len(ending):
        kinds, category = names.kinds[ending[0]], names.categories[ending[0]]
        is_whole = names.firsts[ending[0]] <= first
    name = (2 * definition.aligned + is_whole) * N_KINDS + kinds
    return definition.aligned, head, (name, category, rows[head, LIKENESS])


@lru_cache(maxsize=256)
def places_in(length: int) -> NDArray[np.int64]:
    return np.array([SINGLE] if length == 1 else [FIRST, *[INNER] * (length - 2), LAST])


@lru_cache(maxsize=REMEMBERED_WORDS)
def _spelling(word: str, knowledge: Knowledge) -> bytes:
    """The SHAPE, FORMULA and LIKENESS of a word."""
    likeness = likeness_grade(fold_word(word), knowledge.likeness)
    return packed(_shape(word), min(len(element_symbols(word)), 3), likeness)


def _shape(word: str) -> int:
    if word.isdigit():
        return 0 if len(word) < 3 else 1
    if not word[0].isalpha():
        return 2
    if word.islower():
        return 3 if len(word) > 1 else 4
    if word.isupper():
        return 5 if len(word) == 1 else 6 if len(word) < 5 else 7
    if word.istitle():
        return 8
    if word[-1] == "s" and word[:-1].isupper():
        return 9
    return 10 if word[0].isupper() else 11
