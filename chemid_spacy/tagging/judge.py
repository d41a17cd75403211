"""Decide which candidates are chemicals, by a small model of the article's evidence."""

from dataclasses import asdict, dataclass

import numpy as np

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.blas import one_blas_thread
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.candidates import Candidates, find_candidates
from chemid_spacy.tagging.evidence import gather_evidence
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import Floats
from chemid_spacy.text.analysis import Analysis

_LABEL = 0
# F1 is highest at a little under a half.
_ACCEPTED = 0.4


@dataclass(frozen=True)
class Case:
    """An article's candidates, with a row of evidence for each."""

    candidates: Candidates
    evidence: Floats

    @classmethod
    def of(cls, analysis: Analysis, rows: Rows, probabilities: Floats) -> "Case":
        """`probabilities` are the recurrent network's, by word, head and tag."""
        candidates = find_candidates(analysis, heads.main_tags(probabilities))
        if not len(candidates):
            return cls(candidates, np.empty((0, 0), dtype=np.float32))
        return cls(
            candidates, gather_evidence(candidates, analysis.definitions, rows, probabilities)
        )


@dataclass(frozen=True)
class Judge:
    """One hidden layer, which holds several small networks side by side."""

    hidden: Floats
    bias: Floats
    output: Floats
    threshold: Floats

    @one_blas_thread()
    def chances(self, case: Case) -> Floats:
        if not len(case.candidates):
            return np.empty(0, dtype=np.float32)
        evidence = case.evidence[:, : len(self.hidden)]
        log_odds = np.maximum(evidence @ self.hidden + self.bias, 0) @ self.output - self.threshold
        return (1 + np.tanh(log_odds / 2)) / 2

    def spans(self, case: Case) -> list[TaggedSpan]:
        """The accepted candidates. Of those that overlap, the likeliest wins."""
        chances, candidates = self.chances(case), case.candidates
        is_taken, places, kept = np.zeros(len(candidates.words), bool), candidates.places, []
        for index in np.argsort(-chances, kind="stable")[: (chances >= _ACCEPTED).sum()].tolist():
            words = is_taken[candidates.firsts[index] : candidates.ends[index]]
            if not words.any():
                words[:] = True
                start, end = places[index]
                kept.append(TaggedSpan(start, end, _LABEL, chances.item(index)))
        return sorted(kept)

    def to_bytes(self) -> bytes:
        return pack_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Judge":
        return cls(**unpack_arrays(data))
