"""The neural ranker. Like BioSyn, it scores a candidate by sparse and dense similarity."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.blas import one_blas_thread
from chemid_spacy.lexicon.trigrams import trigrams_of
from chemid_spacy.linking.candidates import CandidateFinder
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.features import Candidates
from chemid_spacy.linking.last_stage import Ranking

Floats = NDArray[np.float32]
RANKER_FILE = "ranker.npz"


def with_dense_similarity(embeddings: NDArray[np.float16], candidates: Candidates) -> Floats:
    """The candidates' features, and the cosine of each one's name and the query."""
    vectors = _encode(embeddings, [candidates.query_key, *candidates.keys])
    return np.column_stack([candidates.features, vectors[1:] @ vectors[0], candidates.further])


@dataclass(frozen=True)
class Ranker:
    """A name encoder over trigrams, and several small networks whose answers are averaged."""

    embeddings: NDArray[np.float16]
    hidden: Floats
    bias: Floats
    output: Floats

    reads_links = True
    embeds_lexicon = False

    @one_blas_thread()
    def rank_names(
        self,
        names: Iterable[str],
        context: Context,
        dictionary: Dictionary,
        linked: Mapping[str, str],
    ) -> dict[str, Ranking]:
        finder = CandidateFinder(dictionary, context, linked)
        return {name: self._ranking(finder.find(name)) for name in names}

    def _ranking(self, candidates: Candidates) -> Ranking:
        chances = self.probabilities(candidates).tolist()
        return sorted(zip(candidates.kb_ids, chances, strict=True), key=lambda pair: -pair[1])

    def probabilities(self, candidates: Candidates) -> Floats:
        features = with_dense_similarity(self.embeddings, candidates)[:, : self.hidden.shape[1]]
        scores = (np.maximum(features @ self.hidden + self.bias, 0) @ self.output)[..., 0]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)

    def to_files(self) -> dict[str, bytes]:
        return {RANKER_FILE: self.to_bytes()}

    def to_bytes(self) -> bytes:
        return pack_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ranker":
        return cls(**unpack_arrays(data))


def _encode(embeddings: NDArray[np.float16], keys: Sequence[str]) -> Floats:
    trigrams, owners = trigrams_of(keys)
    membership = (owners == np.arange(len(keys))[:, None]).astype(np.float32)
    vectors = membership @ embeddings.take(trigrams, axis=0).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
