"""Texts as the network learns them: its inputs, with the tag that each head should give."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chemid_spacy.tagging.bio import OUTSIDE, TaggedSpan
from chemid_spacy.tagging.heads import N_HEADS
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.words import Encoding
from chemid_spacy.tagging.networks.loss import N_TARGETS, UNMARKED, Targets


class Lesson(NamedTuple):
    inputs: Rows
    targets: Targets

    @classmethod
    def of(
        cls, encoding: Encoding, spans: Iterable[TaggedSpan], heads: list[int], is_partial: bool
    ) -> "Lesson":
        """The spans are in the text as it was typed. Only a word's first piece has targets.

        A text `is_partial` if its corpus does not mark the genes or diseases that the heads tag.
        """
        words = encoding.view.typed_words()
        tags = np.full(len(words), UNMARKED if is_partial else OUTSIDE)
        for start, end, label, _ in spans:
            covered = tags[slice(*words.covering(start, end))]
            covered[:1], covered[1:] = 2 * label + 1, 2 * label + 2
        targets = np.zeros((len(encoding.inputs), N_HEADS, N_TARGETS), bool)
        targets[encoding.firsts[:, None], heads, tags[:, None]] = True
        return cls(encoding.inputs, targets)

    @classmethod
    def joined(cls, lessons: Iterable["Lesson"]) -> "Lesson":
        return cls(*map(np.concatenate, zip(*lessons, strict=True)))

    def window(self, start: int, width: int) -> "Lesson":
        """One that passes the end wraps round to the first words."""
        places = np.arange(start, start + width) % len(self.inputs)
        return Lesson(self.inputs[places], self.targets[places])
