"""What corrections do to an article's mentions.

The review page does the same in report/review/applying.js. A test holds the two together.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from chemid_spacy.article.corrections.anchors import Place
from chemid_spacy.article.corrections.lines import (
    ADD,
    ARTICLE,
    DONE,
    EVERYWHERE,
    MENTION,
    REJECT,
    Correction,
    conflict,
)
from chemid_spacy.article.model import Mention

Placed = tuple[Correction, Place]


class Reviewed(NamedTuple):
    """A rejected mention stays in the list, since a narrower correction may bring it back."""

    mention: Mention
    by: Correction | None = None
    rejected: bool = False


def apply_corrections(
    text: str, tagged: Sequence[Mention], placed: Sequence[Placed]
) -> list[Reviewed]:
    """Wider scopes go first, so that the narrower wins. The done mark has the last word."""
    state = [Reviewed(mention) for mention in tagged]
    for scope in (EVERYWHERE, ARTICLE):
        rules = {c.text: c for c, _ in placed if c.scope == scope and c.action != DONE}
        _apply_to_names(text, state, rules)
    for correction, place in placed:
        if correction.scope == MENTION:
            _apply_to_mention(state, correction, place)
    for correction, _ in placed:
        if correction.action == DONE:
            _freeze(state, correction)
    return [each for each in state if not each.rejected]


def conflicts_in(placed: Sequence[Placed]) -> Iterator[str]:
    """Corrections in one article that cannot hold, as another has taken their place."""
    rules: dict[str, Correction] = {}
    for rule in (c for c, _ in placed if c.scope == ARTICLE and c.action != DONE):
        old, rules[rule.text] = rules.get(rule.text), rule
        if old and (old.outcome != rule.outcome or old.action == ADD != rule.action):
            yield conflict(old, rule)
    singles = [(c, place) for c, place in placed if c.scope == MENTION]
    for (earlier, (start, end)), (later, place) in combinations(singles, 2):
        if place == (start, end):
            if earlier.outcome != later.outcome:
                yield conflict(earlier, later)
        elif place[0] < end and start < place[1] and REJECT not in (earlier.action, later.action):
            yield conflict(earlier, later)
    for done in (correction for correction, _ in placed if correction.action == DONE):
        frozen = {(mention.start, mention.end): mention.ids for mention in done.mentions}
        for correction, place in singles:
            if correction.label not in done.checked_labels and place not in frozen:
                continue
            if frozen.get(place) != (None if correction.action == REJECT else correction.ids):
                yield conflict(correction, done)


def whole_words(name: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text)


def _apply_to_names(text: str, state: list[Reviewed], rules: dict[str, Correction]) -> None:
    for index, (mention, _, _) in enumerate(state):
        if rule := rules.get(text[mention.start : mention.end]):
            state[index] = Reviewed(replace(mention, ids=rule.ids), rule, rule.action == REJECT)
    for rule in (rule for rule in rules.values() if rule.action == ADD):
        for found in whole_words(rule.text, text):
            start, end = found.span()
            held = [
                each.mention for each in state[_overlap(state, start, end)] if not each.rejected
            ]
            if all(
                start <= m.start and m.end <= end and m.end - m.start < end - start for m in held
            ):
                _put(state, Mention(start, end, rule.label, rule.ids), rule)


def _apply_to_mention(state: list[Reviewed], correction: Correction, place: Place) -> None:
    if correction.action != REJECT:
        _put(state, Mention(*place, correction.label, correction.ids), correction)
        return
    there = _overlap(state, *place)
    if [(each.mention.start, each.mention.end) for each in state[there]] == [place]:
        state[there.start] = Reviewed(state[there.start].mention, correction, True)


def _freeze(state: list[Reviewed], done: Correction) -> None:
    standing = {replace(each.mention, match=None): each for each in state if not each.rejected}
    state[:] = [standing.get(mention, Reviewed(mention, done)) for mention in done.mentions]
    checked = done.checked_labels
    for mention, each in standing.items():
        if mention.label not in checked:
            there = _overlap(state, mention.start, mention.end)
            state[there] = state[there] or [each]


def _put(state: list[Reviewed], mention: Mention, by: Correction) -> None:
    state[_overlap(state, mention.start, mention.end)] = [Reviewed(mention, by)]


def _overlap(state: list[Reviewed], start: int, end: int) -> slice:
    first = bisect_right(state, start, key=lambda each: each.mention.end)
    return slice(first, bisect_left(state, end, first, key=lambda each: each.mention.start))
