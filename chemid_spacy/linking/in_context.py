"""Weigh the links of names that the article leaves undefined against the words around them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.senses import (
    FLATTENED,
    SOME_CHEMICAL,
    Prior,
    Readings,
    Senses,
    chances,
    is_short_form,
    pooled,
)
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.last_stage import Ranking

# How much of the first guess comes from other articles' use of the name, and not from the linker.
# They also fill half of what the linker leaves open.
_BORROWED = 0.1
# Senses whose fits are closer than this may be near-synonyms, between which annotators decide.
_NEGLIGIBLE = 1.5
# The chance that a chemical stands in surroundings unlike all that it was seen in.
_ASTRAY = 0.02
_TRUST = 0.7
_MAX_USES = 12
_SHORT_FORM = re.compile(r"(?:\d-)?[A-Za-z]{2,6}")


def ambiguous_names(context: Context, senses: Senses) -> Iterator[tuple[str, Prior]]:
    """The short forms that the article leaves undefined. `Cr` and `Glu` have fixed meanings."""
    for name in context.places:
        if _SHORT_FORM.fullmatch(name) and is_short_form(name):
            is_word = name.lower() in ELEMENTS.values()
            if not (is_word or context.defines(name) or context.formula(name)):
                if prior := senses.prior(name):
                    yield name, prior


def reweighed(
    rankings: Mapping[str, Ranking], context: Context, senses: Senses
) -> dict[str, Ranking]:
    """For each ambiguous name, the chances of its concepts and of NIL, the likeliest first."""
    priors = {name: prior for name, prior in ambiguous_names(context, senses) if name in rankings}
    if not priors or context.analysis is None:
        return {}
    places = [context.places[name][:_MAX_USES] for name in priors]
    readings = senses.read(context.analysis.words, [place for each in places for place in each])
    ends = np.cumsum(list(map(len, places))).tolist()
    return {
        name: _weighed(rankings[name], prior, readings.of(range(end - len(uses), end)), senses)
        for (name, prior), uses, end in zip(priors.items(), places, ends, strict=True)
    }


def _weighed(ranking: Ranking, prior: Prior, readings: Readings, senses: Senses) -> Ranking:
    """That the name is a chemical is settled: its other senses were the tagger's to weigh."""
    guesses = _first_guesses(ranking, prior, senses)
    numbers = np.array([SOME_CHEMICAL, *map(senses.sense_of, guesses)])
    fits = pooled(senses.fits(readings, numbers))
    evidence = np.logaddexp(fits[1:] - fits[0], np.log(_ASTRAY))
    if ranking and numbers[1] == SOME_CHEMICAL:
        # Nothing is known of where this concept stands, such as a buffer's several.
        evidence[0] = evidence.max() - _NEGLIGIBLE
    behind = (evidence.max() - evidence - _NEGLIGIBLE).clip(min=0)
    after = chances(np.log(np.array(list(guesses.values())).clip(1e-6)) - _TRUST * behind)
    if ranking and not behind[0]:
        # Where it fits as well as any, rare rivals take nothing from the linker's answer.
        after[0] = max(after[0], ranking[0][1])
    return sorted(zip(guesses, after.tolist(), strict=True), key=lambda pair: -pair[1])


def _first_guesses(ranking: Ranking, prior: Prior, senses: Senses) -> dict[str, float]:
    guesses: dict[str, float] = defaultdict(float)
    unknown = max(1 - sum(chance for _, chance in ranking), 0.02)
    for kb_id, chance in [*ranking, (NIL, unknown / 2)]:
        guesses[kb_id] += (1 - _BORROWED) * chance
    are_chemical = senses.are_chemical[prior.senses]
    shares = chances(FLATTENED * prior.log_shares[are_chemical])
    for sense, share in zip(prior.senses[are_chemical].tolist(), shares.tolist(), strict=True):
        guesses[senses.kb_ids[sense]] += (_BORROWED + unknown / 2) * share
    return guesses
