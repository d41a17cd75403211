"""BioSyn (Sung et al. 2020), the neural stage of Kim et al.'s linker, with their CUI-less class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.lexicon.arrays import Arrays, pack_arrays, unpack_arrays
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.names import Name, NameTable, key_of
from chemid_spacy.lexicon.trigrams import cosines_of
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.last_stage import Ranking
from chemid_spacy.linking.name_transformer import Floats, NameTransformer

BIOSYN_FILE = "biosyn.npz"
TOP_K = 20
_NAMES, _ENCODER = "biosyn_names", "biosyn_encoder.zip"
_QUERIES_PER_BATCH = 64


class Retrieved(NamedTuple):
    """A query's candidates, each with its sparse and its dense similarity."""

    names: list[Name]
    sparse: Floats
    dense: Floats


@dataclass(frozen=True)
class BioSyn:
    """A name scores its dense similarity plus `sparse_weight` times its TF-IDF cosine.

    `vectors` has a row for each of `names`. The answer is NIL when `nil_vector` scores among
    the top `nil_rank`.
    """

    encoder: NameTransformer
    names: NameTable
    vectors: Floats
    nil_vector: Floats
    sparse_weight: float
    nil_rank: int = 1

    reads_links = False
    embeds_lexicon = True

    def rank_names(
        self,
        names: Iterable[str],
        context: Context,
        dictionary: Dictionary,
        linked: Mapping[str, str],
    ) -> dict[str, Ranking]:
        queries = {name: context.fullest(name) for name in names}
        return dict(zip(queries, self.rank(list(queries.values())), strict=True))

    def rank(self, queries: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each query, ids with their chances. The answer comes first."""
        vectors = self.encoder.vectors(queries)
        retrieved = self.retrieve(queries, vectors, TOP_K)
        return list(map(self._ranking, retrieved, (vectors @ self.nil_vector).tolist()))

    def retrieve(self, queries: Sequence[str], vectors: Floats, count: int) -> list[Retrieved]:
        """The `count` nearest names by spelling, and as many others by their vectors."""
        retrieved = []
        for start in range(0, len(queries), _QUERIES_PER_BATCH):
            batch = slice(start, start + _QUERIES_PER_BATCH)
            for query, dense in zip(queries[batch], vectors[batch] @ self.vectors.T, strict=True):
                key = name_key(query)
                nearest = [*self.names.trigrams.nearest(key, count), *_top(dense, 2 * count)]
                rows = list(dict.fromkeys(nearest))[: 2 * count]
                names = [self.names.row(row) for row in rows]
                shares = self.names.trigrams.overlaps(key, [key_of(name.text) for name in names])
                sparse = np.array(cosines_of(shares), np.float32)
                retrieved.append(Retrieved(names, sparse, dense[rows]))
        return retrieved

    def _ranking(self, found: Retrieved, nil_score: float) -> list[tuple[str, float]]:
        scores = np.append(found.dense + self.sparse_weight * found.sparse, np.float64(nil_score))
        kb_ids = [*(name.kb_id for name in found.names), NIL]
        order = np.argsort(-scores, kind="stable").tolist()
        # A concept scores as its best name does.
        odds: dict[str, float] = {}
        for place in order:
            odds.setdefault(kb_ids[place], float(np.exp(scores[place] - scores.max())))
        first = [NIL] if len(found.names) in order[: self.nil_rank] else []
        total = sum(odds.values())
        return [(kb_id, odds[kb_id] / total) for kb_id in dict.fromkeys([*first, *odds])]

    def to_files(self) -> dict[str, bytes]:
        arrays: Arrays = {
            "vectors": self.vectors.astype(np.float16),
            "nil_vector": self.nil_vector,
            "sparse_weight": np.array(self.sparse_weight),
            "nil_rank": np.array(self.nil_rank),
        }
        files = {BIOSYN_FILE: pack_arrays(arrays), _ENCODER: self.encoder.to_bytes()}
        return files | self.names.to_files(_NAMES)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "BioSyn":
        arrays = unpack_arrays(files[BIOSYN_FILE])
        return cls(
            NameTransformer.from_bytes(files[_ENCODER]),
            NameTable.from_files(files, _NAMES),
            arrays["vectors"].astype(np.float32),
            arrays["nil_vector"],
            float(arrays["sparse_weight"]),
            int(arrays["nil_rank"]),
        )


def _top(scores: NDArray[np.floating], count: int) -> list[int]:
    rows = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return rows[np.argsort(-scores[rows], kind="stable")].tolist()
