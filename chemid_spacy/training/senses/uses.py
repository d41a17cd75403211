"""Collect the uses of names in articles, with what each article says that they mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from chemid_spacy.article.model import CHEMICAL, Article
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, Gazetteer
from chemid_spacy.lexicon.keys import tidy
from chemid_spacy.lexicon.surroundings import Floats, Numbers, WordVectors, words_around
from chemid_spacy.text.abbreviations import is_acronym, singular
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import word_texts

DEFINED, LISTED, UNDEFINED, ANY_WORD = range(4)
_USES_OF_A_NAME = {DEFINED: 5, LISTED: 3, UNDEFINED: 2, ANY_WORD: 1}
_ANY_WORDS, _MAX_SYMBOL = 0.01, 6


class Name(NamedTuple):
    """`long` is what the article defines it as. `is_chemical` is what annotators said, if any."""

    kind: int
    text: str
    long: str = ""
    is_chemical: bool | None = None


class Uses(NamedTuple):
    """One article's. `around` has `counts[n]` rows for `names[n]`."""

    names: list[Name]
    counts: list[int]
    around: Numbers
    topic: Floats


def uses_in(articles: Sequence[Article], vectors: WordVectors, listed: Gazetteer) -> list[Uses]:
    random = Random(0)
    return [_uses(article, vectors, listed, random) for article in articles]


def _uses(article: Article, vectors: WordVectors, listed: Gazetteer, random: Random) -> Uses:
    analysis = Analysis(article.text)
    marked = {analysis.words.covering(m.start, m.end): m.label for m in article.mentions}
    within = {word for place in marked for word in range(*place)}
    places: dict[Name, list[tuple[int, int]]] = defaultdict(list)
    for name, first, end in _occurrences(analysis, listed, random):
        if marked and name.kind != DEFINED and ((first, end) in marked or first not in within):
            name = name._replace(is_chemical=marked.get((first, end)) == CHEMICAL)
        places[name].append((first, end))
    drawn = [
        random.sample(each, min(len(each), _USES_OF_A_NAME[name.kind]))
        for name, each in places.items()
    ]
    firsts, ends = np.array([place for each in drawn for place in each], int).reshape(-1, 2).T
    numbers = vectors.numbers(analysis.words)
    around = words_around(numbers, firsts, ends)
    return Uses(list(places), list(map(len, drawn)), around, vectors.topic(numbers))


def _occurrences(
    analysis: Analysis, listed: Gazetteer, random: Random
) -> Iterator[tuple[Name, int, int]]:
    """A definition itself is no example: it would give the answer away."""
    words, text = analysis.words, analysis.text
    is_free = np.ones(len(words), bool)

    def claim(first: int, end: int) -> bool:
        edges = words.starts.item(first), words.ends.item(end - 1)
        is_whole = is_free[first:end].all() and not any(map(words.is_mid_word, edges))
        is_free[first:end] &= not is_whole
        return bool(is_whole)

    defined = {}
    for each in (each for each in analysis.definitions if each.aligned):
        short, long = singular(each.short), tidy(text[each.long_start : each.long_end])
        for form in (short, f"{short}s"):
            defined[tuple(word_texts(form))] = Name(DEFINED, tidy(short), long)
        is_free[slice(*words.covering(each.short_start, each.short_start + len(short)))] = False
        is_free[slice(*words.covering(each.long_start, each.long_end))] = False
    for first, phrase in words.find(defined):
        if claim(first, first + len(phrase)):
            yield defined[phrase], first, first + len(phrase)
    found = listed.match(words)
    for row in found.longest():
        first, end = found.firsts.item(row), found.ends.item(row)
        if found.kinds[row] & ANY_CHEMICAL and claim(first, end):
            name = tidy(text[words.starts[first] : words.ends[end - 1]])
            yield Name(LISTED, name), first, end
    are_symbols = words.mapped(_is_symbol, bool)
    for word in np.flatnonzero(are_symbols & is_free).tolist():
        if claim(word, word + 1):
            yield Name(UNDEFINED, singular(words.texts[word])), word, word + 1
    # Short words are mostly particles, in whose place no chemical's namesake stands.
    for word in random.sample(range(len(words)), round(_ANY_WORDS * len(words))):
        if words.texts[word].isalpha() and len(words.texts[word]) > 3 and claim(word, word + 1):
            yield Name(ANY_WORD, words.texts[word]), word, word + 1


def _is_symbol(word: str) -> bool:
    return word.isalpha() and len(word) <= _MAX_SYMBOL and is_acronym(word)
