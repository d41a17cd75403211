"""The cascade: the user's names, hard facts, the article's definitions, dictionary and ranker."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.symbols import AMINO_ACIDS, ELEMENTS
from chemid_spacy.lexicon.concepts import Holder
from chemid_spacy.lexicon.senses import Senses
from chemid_spacy.lexicon.vocabulary import Vocabulary
from chemid_spacy.linking.composition import agreement
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.in_context import reweighed
from chemid_spacy.linking.last_stage import NameRanker, Ranking
from chemid_spacy.linking.matches import match_of
from chemid_spacy.linking.notations import Notated, notation_link
from chemid_spacy.linking.options import (
    ALIAS,
    ESTABLISHED,
    ISOMER,
    LISTED,
    NOTATION,
    UNCURATED_NAME,
    VARIANT,
    WORD,
    Option,
    is_curated,
)
from chemid_spacy.linking.vetoes import is_no_chemical, vetoes
from chemid_spacy.text.abbreviations import is_acronym

VOCABULARY, ABBREVIATION, DICTIONARY, NEURAL = "vocabulary", "abbreviation", "dictionary", "neural"
# A part of the dictionary stage, whose precision is measured apart.
FORMULA = "formula"
_COMPOUND_NUMBER = re.compile(r"\d{1,3}[a-z]?")
_MAX_CANDIDATES = 5
# A rival with this share of the best option's weight makes a name ambiguous.
_CLOSE = 0.3
_UNMEASURED = 0.8
_SURE = 0.55
# Annotators differ among themselves even where the words leave no doubt.
_SUREST = 0.97
_SYMBOL_LENGTH = 3


class Link(NamedTuple):
    """`score` is the estimated chance that `kb_id` is right; `candidates` are (kb_id, score)."""

    kb_id: str
    score: float
    stage: str
    candidates: tuple[tuple[str, float], ...] = ()

    def above(self, threshold: float) -> "Link":
        return self if self.score >= threshold else self._replace(kb_id=NIL)


@dataclass(frozen=True)
class Linker:
    """`precisions` say how often each kind of dictionary match was right on unseen articles."""

    dictionary: Dictionary
    ranker: NameRanker | None = None
    precisions: Mapping[str, float] = field(default_factory=dict)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    senses: Senses | None = None

    def link(self, context: Context) -> dict[str, Link]:
        """A link for each name of the article. No link depends on the order of the names."""
        settled = self.settled(context)
        ranked = self.ranked(context, [n for n in context.counts if n not in settled], settled)
        # What the ranker is sure of is evidence in turn, as for a code name beside a long one.
        sure = {name: link for name, link in ranked.items() if link.score >= _SURE}
        sure = {name: link for name, link in sure.items() if link.kb_id != NIL}
        if sure and self.ranker and self.ranker.reads_links:
            ranked |= self.ranked(context, [n for n in ranked if n not in sure], settled | sure)
        return self._in_context(settled | ranked, context)

    def _in_context(self, links: dict[str, Link], context: Context) -> dict[str, Link]:
        rankings = {
            n: list(link.candidates) for n, link in links.items() if link.stage != VOCABULARY
        }
        weighed = reweighed(rankings, context, self.senses) if self.senses else {}
        for name, ranking in weighed.items():
            best = [(kb_id, round(_SUREST * chance, 4)) for kb_id, chance in ranking]
            known = [pair for pair in best if pair[0] == NIL or self._knows(pair[0])]
            concepts = tuple(pair for pair in known if pair[0] != NIL)[:_MAX_CANDIDATES]
            stage = links[name].stage if known[0][0] == links[name].kb_id else NEURAL
            links[name] = Link(*known[0], stage, concepts)
        return links

    def _knows(self, kb_id: str) -> bool:
        return all(concept in self.dictionary.lexicon for concept in parse_ids(kb_id))

    def meant(self, context: Context, name: str) -> str:
        """What the article says that the name stands for, or else the name."""
        options = self.dictionary.options
        if context.formula(name) or not (meanings := context.meanings(name)):
            return name
        spellings = meanings if context.defines(name) else [name, *meanings]
        return next((each for each in spellings if is_curated(options(each))), meanings[-1])

    def match_of(self, name: str, kb_id: str) -> str | None:
        """A user's own id is taken at its word, unless the lexicon knows the name as a form."""
        if kb_id != NIL and self.vocabulary and self.vocabulary.kb_id(name) == kb_id:
            return FORM if self.dictionary.lexicon.match_of(name, kb_id) == FORM else EXACT
        return self.dictionary.remembered(self._match, f"{kb_id}\n{name}")[0]

    def _match(self, pair: str) -> list[str | None]:
        kb_id, _, name = pair.partition("\n")
        said = [*self._notated(name), *(self.dictionary.lexicon.holders(name) or ())]
        matches = [each.match for each in said if each.kb_id == kb_id]
        return matches or [match_of(name, kb_id, self.dictionary)]

    def _notated(self, name: str) -> list[Notated]:
        notated = notation_link(name, self.dictionary)
        return [notated] if notated and notated.kb_id != NIL else []

    def settled(self, context: Context) -> dict[str, Link]:
        """The links that need no ranker."""
        links, options = {}, {}
        for name in context.counts:
            if link := self._beyond_doubt(context, name):
                links[name] = link
            else:
                options[name] = self.options(context, name)
        sure = {
            concept
            for found, _ in options.values()
            if is_curated(found) and len(_rivals(found)) == 1
            for concept in parse_ids(found[0].kb_id)
        }
        for name, (found, stage) in options.items():
            if found:
                links[name] = self._choose(name, found, stage, sure)
        return links

    def _beyond_doubt(self, context: Context, name: str) -> Link | None:
        if kb_id := self._own_id(context, name):
            return Link(kb_id, 1.0, VOCABULARY, () if kb_id == NIL else ((kb_id, 1.0),))
        if (holders := self.dictionary.lexicon.holders(name)) is not None:
            if holders or not self.dictionary.spelled(name):
                return self.best_known(holders)
        is_unvouched = name in context.unvouched and not context.defines(name)
        if is_unvouched and is_no_chemical(name, self.dictionary):
            return Link(NIL, 0.0, DICTIONARY)
        return None

    def best_known(self, holders: list[Holder]) -> Link:
        """A product may share its ingredient's number. Annotators' use or a descriptor decides."""
        usage = self.dictionary.usage
        weights = {i: 1 + 3 * (i in usage) + 3 * i.startswith("MESH:D") for i, _ in holders}
        shares = ((i, round(weight / sum(weights.values()), 4)) for i, weight in weights.items())
        best = tuple(sorted(shares, key=lambda pair: -pair[1])[:_MAX_CANDIDATES])
        return Link(*(best[0] if best and best[0][1] > 0.5 else (NIL, 0.0)), DICTIONARY, best)

    def options(self, context: Context, name: str) -> tuple[list[Option], str]:
        """The dictionary's options, unless the article may mean something else by the name."""
        formula = context.formula(name)
        for notated in self.dictionary.remembered(self._notated, name):
            # In `oleic acid (C18:1)` the article says more than the shorthand does.
            long_forms = context.meanings(name) if context.defines(name) else ()
            if not any(is_curated(self.dictionary.options(each)) for each in long_forms):
                return [Option(notated.kb_id, 1.0, NOTATION)], DICTIONARY
        own = [] if context.defines(name) and not formula else self.dictionary.options(name)
        if own and formula and not (own[0].match == ISOMER and context.defines(name)):
            return own, FORMULA
        if own and not _is_doubtful(name, own):
            return own, DICTIONARY
        for meaning in context.meanings(name):
            options = self.dictionary.options(meaning)
            is_refuted = options and formula and self._refutes(context, name, options[0].kb_id)
            if is_curated(options) and not is_refuted:
                return options, ABBREVIATION
        return [], NEURAL

    def _refutes(self, context: Context, name: str, kb_id: str) -> bool:
        formula = context.formula(name)
        return formula is not None and agreement(formula, kb_id, self.dictionary.lexicon) is False

    def ranked(
        self, context: Context, names: Iterable[str], known: Mapping[str, Link]
    ) -> dict[str, Link]:
        if self.ranker is None:
            return {name: self._looked_up(context, name) for name in names}
        linked = {name: link.kb_id for name, link in known.items()}
        rankings = self.ranker.rank_names(names, context, self.dictionary, linked)
        return {name: self._best(r, context, name, linked) for name, r in rankings.items()}

    def _best(
        self, ranking: Ranking, context: Context, name: str, linked: Mapping[str, str]
    ) -> Link:
        """A vetoed answer's chance goes to no other: the ranker was wrong about this name."""
        is_vetoed = vetoes(name, context, self.dictionary, linked)
        allowed = ((i, round(chance, 4)) for i, chance in ranking if not is_vetoed(i))
        best = [*islice(allowed, _MAX_CANDIDATES + 1)] or [(NIL, 0.0)]
        concepts = tuple(pair for pair in best if pair[0] != NIL)[:_MAX_CANDIDATES]
        return Link(*best[0], ABBREVIATION if context.defines(name) else NEURAL, concepts)

    def _looked_up(self, context: Context, name: str) -> Link:
        for spelling in (*context.meanings(name), name):
            options = self.dictionary.options(spelling)
            if options and not self._refutes(context, name, options[0].kb_id):
                return self._choose(name, options, DICTIONARY, set())
        return Link(NIL, 0.0, DICTIONARY)

    def _own_id(self, context: Context, name: str) -> str | None:
        names = (name, *context.meanings(name)) if self.vocabulary else ()
        return next(filter(None, map(self.vocabulary.kb_id, names)), None)

    def _choose(self, name: str, options: list[Option], stage: str, sure: set[str]) -> Link:
        """Among close rivals, take one that the article names elsewhere, or one of its kin."""
        shown = DICTIONARY if stage == FORMULA else stage
        if options[0].match == ISOMER:
            if len(named := [o for o in options if o.kb_id in sure]) != 1:
                chance = round(1 / (len(options) + 1), 4)
                isomers = tuple((o.kb_id, chance) for o in options[:_MAX_CANDIDATES])
                return Link(NIL, 0.0, shown, isomers)
            options = named
        rivals = _rivals(options)
        if len(rivals) > 1:
            kin = {parent for concept in sure for parent in self._parents(concept)}
            support = {
                option.kb_id: 8 * sure.issuperset(parse_ids(option.kb_id) or [NIL])
                + 0.5 * bool((kin | sure) & self._parents(option.kb_id))
                for option in rivals
            }
            options = [o._replace(weight=o.weight * (1 + support.get(o.kb_id, 0))) for o in options]
            options.sort(key=lambda option: -option.weight)
        general = self.precisions.get(f"{stage} {options[0].match}", _UNMEASURED)
        precision = self.precisions.get(match_kind(name, stage, options[0]), general)
        total = sum(option.weight**2 for option in options)
        scored = [(o.kb_id, round(precision * o.weight**2 / total, 4)) for o in options]
        concepts = tuple(pair for pair in scored if pair[0] != NIL)[:_MAX_CANDIDATES]
        return Link(scored[0][0], scored[0][1], shown, concepts)

    def _parents(self, concept_id: str) -> set[str]:
        return set(self.dictionary.lexicon.parents_of(concept_id))


def match_kind(name: str, stage: str, best: Option) -> str:
    """Symbols such as `W` and `Gal` are right less often than longer names."""
    is_symbol = stage == DICTIONARY and len(name) <= _SYMBOL_LENGTH and name.isalpha()
    return f"{stage} {best.match}{' symbol' * is_symbol}"


def _rivals(options: list[Option]) -> list[Option]:
    return [option for option in options if option.weight >= _CLOSE * options[0].weight]


def _is_doubtful(name: str, options: list[Option]) -> bool:
    letters = sum(map(str.isalpha, name))
    is_short = is_acronym(name) and letters <= 4 and len(name) - letters <= 1
    best = options[0]
    is_weak = best.match in (ALIAS, LISTED) and best.weight < ESTABLISHED
    if best.match == WORD:
        return name.islower()
    if len(name) == 1 or _COMPOUND_NUMBER.fullmatch(name):
        return True
    if name in ELEMENTS or name in AMINO_ACIDS:
        return best.match == UNCURATED_NAME or len(_rivals(options)) > 1
    if best.match == VARIANT and is_short:
        return name.lower() not in ELEMENTS.values()
    return best.match == UNCURATED_NAME or (is_short and (is_weak or len(_rivals(options)) > 1))
