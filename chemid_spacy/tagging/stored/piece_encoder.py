"""The input of a tagger in format 1: a row for each word piece, with its word's features."""

from collections.abc import Mapping

import numpy as np

from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.tagging.inputs import features
from chemid_spacy.tagging.inputs.columns import CONTINUES, FIRST_WORD_FEATURE, N_COLUMNS
from chemid_spacy.tagging.inputs.pieces import Pieces
from chemid_spacy.tagging.inputs.retyping import Retyping
from chemid_spacy.tagging.inputs.words import KNOWLEDGE, PIECES, Encoding
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import NEW_PASSAGE

# The second is the last piece of the long form that a word abbreviates.
PIECE, LONG_FORM_PIECE = range(2)
_N_COLUMNS = FIRST_WORD_FEATURE + len(features.COLUMN_SIZES)


class PieceEncoder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.pieces = Pieces(files[PIECES].decode())
        self.knowledge = Knowledge.from_bytes(files[KNOWLEDGE])
        # The closing row also parts passages.
        self.frame = np.zeros((2, _N_COLUMNS), dtype=np.int32)
        self.frame[:, PIECE] = self.pieces.frame

    def to_files(self) -> dict[str, bytes]:
        return {PIECES: self.pieces.tokenizer_json.encode(), KNOWLEDGE: self.knowledge.to_bytes()}

    def encode(self, text: str | Analysis) -> Encoding:
        view = Retyping(Analysis.of(text), lambda word: len(self.pieces.split(f" {word}")) == 1)
        words = view.analysis.words
        word_rows, heads = features.word_features(words, view.analysis.definitions, self.knowledge)
        ids, counts = self.pieces.of(words)
        ends = np.cumsum(counts)
        rows = np.ones((len(ids), _N_COLUMNS), dtype=np.int32)
        rows[:, PIECE] = ids
        rows[:, LONG_FORM_PIECE] = np.where(heads < 0, 0, ids[ends[heads] - 1]).repeat(counts)
        rows[ends - counts, CONTINUES] = 0
        rows[:, FIRST_WORD_FEATURE:] = word_rows.repeat(counts, axis=0)
        follows_break = words.gaps == NEW_PASSAGE
        follows_break[:1] = False
        rows = np.insert(rows, (ends - counts)[follows_break], self.frame[1], axis=0)
        # What only later taggers know of a word stays at 0.
        by_word = np.pad(word_rows, ((0, 0), (FIRST_WORD_FEATURE, N_COLUMNS - _N_COLUMNS)))
        return Encoding(view, by_word, rows, ends - counts + np.cumsum(follows_break))
