"""Rate each candidate, by a small model of the article's evidence."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.blas import one_blas_thread
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.judge.candidates import Candidates, find_candidates
from chemid_spacy.tagging.judge.evidence import gather_evidence
from chemid_spacy.text.analysis import Analysis


@dataclass(frozen=True)
class Case:
    """An article's candidates, with a row of evidence for each."""

    candidates: Candidates
    evidence: Floats

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        rows: Rows,
        probabilities: Floats,
        proposed: Iterable[tuple[int, int]] = (),
    ) -> "Case":
        """`probabilities` are the network's, by word, head and tag."""
        candidates = find_candidates(analysis, heads.chemical_tags(probabilities), proposed)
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

    def __add__(self, other: "Judge") -> "Judge":
        """The judge whose log-odds are the sum of the two's."""
        return Judge(
            np.hstack([self.hidden, other.hidden]),
            np.hstack([self.bias, other.bias]),
            np.hstack([self.output, other.output]),
            self.threshold + other.threshold,
        )

    @one_blas_thread()
    def log_odds(self, evidence: Floats) -> Floats:
        inner = np.maximum(evidence[:, : len(self.hidden)] @ self.hidden + self.bias, 0)
        return inner @ self.output - self.threshold

    def chances(self, case: Case) -> Floats:
        if not len(case.candidates):
            return np.empty(0, dtype=np.float32)
        return (1 + np.tanh(self.log_odds(case.evidence) / 2)) / 2

    def rated(self, case: Case) -> list[TaggedSpan]:
        pairs = zip(case.candidates.places, self.chances(case).tolist(), strict=True)
        return [TaggedSpan(*place, CHEMICAL_LABEL, chance) for place, chance in pairs]

    def to_bytes(self) -> bytes:
        return pack_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Judge":
        return cls(**unpack_arrays(data))
