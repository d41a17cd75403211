"""The log-odds that a short form or a word gains or loses by the sense that fits its place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import cast

import numpy as np
from numpy.typing import NDArray
from spacy.lang.en.stop_words import STOP_WORDS

from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.senses import (
    FLATTENED,
    GENERAL_IDS,
    SOME_CHEMICAL,
    Prior,
    Readings,
    Senses,
    is_short_form,
    other_sense,
    pooled,
)
from chemid_spacy.lexicon.surroundings import Floats
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.judge.proposals import CERTAIN, Place
from chemid_spacy.text.abbreviations import singular
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import GLUED, REMEMBERED_WORDS, Words

_ELEMENT_NAMES = frozenset(ELEMENTS.values())
_POSSIBLE, _LIKELY = 0.001, 0.5
# The judge has read the same words, so only what goes past these log-odds is news to it.
_ELEMENT_DOUBT, _AS_ITS_KIN, _SHORT_DOUBT = -2.0, 0.75, 1.5
_AS_ANY_CHEMICAL, _BESIDE_KIN, _LIST_REACH = 2.0, 1.5, 10
_WORD_LOSS, _SHORT_GAIN, _SHORT_LOSS = 5.0, 4.0, 3.5
_NEAR, _MIN_KINSHIP, _OFTEN = 80, 0.1, 0.15
# In a field that no article here was from, a short form may well be some other chemical.
_LEAST_UNKNOWN = np.log(0.1)
# A short form before a noun or a hyphen is mostly part of another name, as in `GnRH neurons`.
_AFTER_NAME = re.compile(r"[,.;:]|\)(?!\w)|\s*$| \(| (\w+)")


def sense_odds(
    senses: Senses, analysis: Analysis, rated: Iterable[TaggedSpan]
) -> dict[Place, float]:
    """`rated` has the judge's chances so far. A place that gains may be none of its spans."""
    judged = {(span.start, span.end): span.confidence for span in rated}
    uses: dict[str, list[Place]] = defaultdict(list)
    sought = set()
    for name, place, is_sought in _ambiguous(senses, analysis, judged):
        uses[name].append(place)
        sought |= {place} if is_sought else set()
    if not uses:
        return {}
    readings = senses.read(analysis.words, [place for each in uses.values() for place in each])
    odds, end = dict[Place, float](), 0
    for name, places in uses.items():
        own = readings.of(range(end, end := end + len(places)))
        if is_short_form(name):
            shifts = _short_form_odds(senses, name, own)
        else:
            beside = np.array([_is_beside_an_element(analysis.words, place) for place in places])
            beside &= name.lower() in _ELEMENT_NAMES
            shifts = _word_odds(senses, name, own, _BESIDE_KIN * beside)
        pairs = zip(places, shifts.clip(-CERTAIN, CERTAIN).tolist(), strict=True)
        odds |= {place: n for place, n in pairs if n < 0 or (n > 0 and place in sought)}
    return odds


def _ambiguous(
    senses: Senses, analysis: Analysis, judged: dict[Place, float]
) -> Iterator[tuple[str, Place, bool]]:
    """Those that the judge thinks possible, and those that are sought though it may not."""
    words, text = analysis.words, analysis.text
    defined = {singular(each.short) for each in analysis.definitions if each.aligned}
    is_near = np.zeros(len(text), bool)
    for (start, end), chance in judged.items():
        if chance > _LIKELY:
            is_near[max(start - _NEAR, 0) : end + _NEAR] = True
    are_known = words.mapped(lambda word: _is_ambiguous(senses, word), bool)
    for word in np.flatnonzero(are_known).tolist():
        name, start, end = words.texts[word], words.starts.item(word), words.ends.item(word)
        # A definition settles `Sal`, but `As` stays a word too.
        if singular(name) in defined and not (name.istitle() and name.lower() in STOP_WORDS):
            continue
        if not is_short_form(name):
            # Of the words, `antioxidant` and `solvent` keep a chemical's company too.
            is_sought = name.lower() in _ELEMENT_NAMES and not words.is_mid_word(end)
        else:
            after = _AFTER_NAME.match(text, end) if is_near[start] else None
            is_sought = after is not None and (after[1] or "and") in STOP_WORDS
        is_sought = is_sought and (words.gaps[word] != GLUED or text[start - 1] in "(/")
        if is_sought or judged.get((start, end), 0) > _POSSIBLE:
            yield name, (start, end), is_sought


def _is_beside_an_element(words: Words, place: Place) -> bool:
    first, end = words.covering(*place)
    near = {word.lower() for word in words.texts[max(first - _LIST_REACH, 0) : end + _LIST_REACH]}
    return bool(near & _ELEMENT_NAMES - {words.texts[first].lower()})


def _word_odds(senses: Senses, word: str, readings: Readings, given: Floats) -> Floats:
    """Each use counts alone, since `lead` is metal and verb in one article.

    An element often means itself, and only a plain sign takes that away. Another word, such as
    `amaranth`, must stand where its kin do.
    """
    odds = senses.word_odds(word, readings.around) + given
    chemical, other = senses.fits(readings, np.array([SOME_CHEMICAL, other_sense(word)])).T
    # `rutile` is unlike its kin in MeSH wherever it stands, but it stands where chemicals do.
    may_lose = chemical - other < _AS_ANY_CHEMICAL
    least = _ELEMENT_DOUBT if word.lower() in _ELEMENT_NAMES or len(word) < 4 else 0
    return may_lose * _WORD_LOSS * (odds - least).clip(max=0) + CERTAIN * (odds > _AS_ITS_KIN)


def _short_form_odds(senses: Senses, name: str, readings: Readings) -> Floats:
    """A use counts with the article's others. One that gains must stand among its own kin."""
    prior = cast(Prior, senses.prior(name))
    fits = senses.fits(readings, prior.senses)
    fits = (fits + pooled(fits)) / 2
    odds, before = _odds(senses, prior, fits), _odds(senses, prior, 0 * fits)
    likeliest = prior.senses[(fits + FLATTENED * prior.log_shares).argmax(axis=1)]
    heads, columns = np.unique(senses.heads[likeliest], return_inverse=True)
    kinship = senses.vectors.kinship(readings.around, heads)[np.arange(len(columns)), columns]
    has_kin = senses.are_chemical[likeliest] & (kinship > _MIN_KINSHIP)
    gained = has_kin * (odds - before.clip(min=0) - _SHORT_DOUBT).clip(min=0)
    is_often_other = np.exp(prior.log_shares[_are_namesakes(senses, prior)]).sum() > _OFTEN
    return _SHORT_GAIN * gained + is_often_other * _SHORT_LOSS * odds.clip(max=0)


def _odds(senses: Senses, prior: Prior, fits: Floats) -> Floats:
    """The log-odds of a chemical against the name's own other senses."""
    shares = prior.log_shares
    shares = np.where(prior.senses == SOME_CHEMICAL, shares.clip(min=_LEAST_UNKNOWN), shares)
    scores, are_chemical = fits + FLATTENED * shares, senses.are_chemical[prior.senses]
    chemical = np.logaddexp.reduce(scores[:, are_chemical], axis=1)
    if not (are_own := _are_namesakes(senses, prior)).any():
        # That any symbol might stand there is no reason to drop one.
        return (chemical - np.logaddexp.reduce(scores[:, ~are_chemical], axis=1)).clip(min=0)
    return chemical - np.logaddexp.reduce(scores[:, are_own], axis=1)


def _are_namesakes(senses: Senses, prior: Prior) -> NDArray[np.bool_]:
    return ~senses.are_chemical[prior.senses] & (prior.senses >= len(GENERAL_IDS))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _is_ambiguous(senses: Senses, word: str) -> bool:
    return senses.prior(word) is not None if is_short_form(word) else senses.has_namesake(word)
