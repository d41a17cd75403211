"""Texts as the network learns them: its inputs, with each head's target probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from chemid_spacy.tagging.bio import OUTSIDE, TaggedSpan
from chemid_spacy.tagging.heads import N_HEADS
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.words import Encoding
from chemid_spacy.tagging.networks.loss import N_TARGETS, UNMARKED, Targets
from chemid_spacy.text.words import Words


class Labels(NamedTuple):
    """What a text teaches one head. It `is_partial` if the head's genes are not marked in it."""

    spans: Sequence[TaggedSpan]
    is_partial: bool = False


class Lesson(NamedTuple):
    inputs: Rows
    targets: Targets

    @classmethod
    def of(cls, encoding: Encoding, by_head: Mapping[int, Labels]) -> "Lesson":
        """The spans are in the text as it was typed. Only a word's first piece has targets."""
        words = encoding.view.typed_words()
        targets = np.zeros((len(encoding.inputs), N_HEADS, N_TARGETS), np.float16)
        for head, (spans, is_partial) in by_head.items():
            rest = UNMARKED if is_partial else OUTSIDE
            targets[encoding.firsts, head] = _targets(words, spans, rest)
        return cls(encoding.inputs, targets)

    @classmethod
    def joined(cls, lessons: Iterable["Lesson"]) -> "Lesson":
        return cls(*map(np.concatenate, zip(*lessons, strict=True)))

    def window(self, start: int, width: int) -> "Lesson":
        """One that passes the end wraps round to the first words."""
        places = np.arange(start, start + width) % len(self.inputs)
        return Lesson(self.inputs[places], self.targets[places])


def _targets(words: Words, spans: Iterable[TaggedSpan], rest: int) -> Targets:
    """Where spans overlap, the earlier in `spans` takes its share of the probability first."""
    targets = np.zeros((len(words), N_TARGETS), dtype=np.float32)
    targets[:, rest] = 1
    for start, end, label, chance in spans:
        covered = targets[slice(*words.covering(start, end))]
        share = covered[:, rest].min(initial=chance)
        covered[:, rest] -= share
        covered[:1, 2 * label + 1] += share
        covered[1:, 2 * label + 2] += share
    return targets.astype(np.float16)
