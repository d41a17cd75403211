"""Turn a text into the rows that the network reads, one for each word piece."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import add
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.tagging import features
from chemid_spacy.tagging.features import Rows
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.spelling import plain
from chemid_spacy.text.words import GLUED, NEW_PASSAGE, Words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# A piece's row: its id, the last piece of the long form it abbreviates, whether it
# continues a word, and then its word's features.
PIECE, LONG_FORM_PIECE, CONTINUES, FIRST_WORD_FEATURE = range(4)
FEATURE_SIZES = (2, *features.COLUMN_SIZES)
# Where each feature's values begin in the one table that embeds them all.
FEATURE_OFFSETS = np.cumsum([0, *FEATURE_SIZES[:-1]])
N_COLUMNS = CONTINUES + len(FEATURE_SIZES)

KNOWLEDGE, PIECES = "knowledge.npz", "pieces.json"
_MAX_WORD_PIECES = 16
_MAX_WORD_LETTERS = 80
_MAX_CACHED_WORDS = 20_000


@dataclass(frozen=True)
class Encoding:
    words: Words
    rows: Rows
    first_pieces: NDArray[np.int64]


class Encoder:
    def __init__(self, tokenizer_json: str, knowledge: Knowledge) -> None:
        self.tokenizer_json = tokenizer_json
        self.knowledge = knowledge
        self._cache: dict[str, list[int]] = {}

    def to_files(self) -> dict[str, bytes]:
        return {PIECES: self.tokenizer_json.encode(), KNOWLEDGE: self.knowledge.to_bytes()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Encoder":
        return cls(files[PIECES].decode(), Knowledge.from_bytes(files[KNOWLEDGE]))

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        # The shipped tagger has no word pieces, and need not spend memory on their library.
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def frame(self) -> Rows:
        """The rows that open and close a window. The closing one also parts passages."""
        rows = np.zeros((2, N_COLUMNS), dtype=np.int32)
        rows[:, PIECE] = self._tokenizer.encode("").ids
        return rows

    def encode(self, text: str | Analysis, formulas: object = None) -> Encoding:
        """A transformer has no use for the text's `formulas`."""
        analysis = Analysis.of(text)
        words = analysis.words
        word_rows, heads = features.word_features(words, analysis.definitions, self.knowledge)
        spelled = list(map(add, np.where(words.gaps == GLUED, "", " ").tolist(), words.texts))
        known = {word: self._pieces(word) for word in set(spelled)}
        pieces = list(map(known.__getitem__, spelled))
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        owners = np.repeat(np.arange(len(words)), counts)
        ends = np.cumsum(counts)
        rows = np.empty((len(owners), N_COLUMNS), dtype=np.int32)
        rows[:, PIECE] = np.fromiter(chain.from_iterable(pieces), np.int32, len(owners))
        rows[:, LONG_FORM_PIECE] = np.where(heads < 0, 0, rows[ends[heads] - 1, PIECE])[owners]
        rows[:, CONTINUES] = 1
        rows[ends - counts, CONTINUES] = 0
        rows[:, FIRST_WORD_FEATURE:] = word_rows[owners]

        follows_break = words.gaps == NEW_PASSAGE
        follows_break[:1] = False
        rows = np.insert(rows, (ends - counts)[follows_break], self.frame[1], axis=0)
        return Encoding(words, rows, ends - counts + np.cumsum(follows_break))

    def is_one_piece(self, word: str) -> bool:
        """The encoder's vocabulary holds the common words whole."""
        return len(self._pieces(f" {word}")) == 1

    def spell(self, rows: Rows) -> tuple[list[str], list[int]]:
        """The words of some rows as the network sees them, and the row that each begins on."""
        firsts = [0, *(np.flatnonzero(rows[1:, CONTINUES] == 0) + 1).tolist()]
        pieces = [self._tokenizer.id_to_token(piece) or "?" for piece in rows[:, PIECE].tolist()]
        bounds = pairwise([*firsts, len(rows)])
        return ["".join(pieces[first:end]).replace("##", "") for first, end in bounds], firsts

    def _pieces(self, word: str) -> list[int]:
        if word not in self._cache:
            if len(self._cache) > _MAX_CACHED_WORDS:
                self._cache = {}
            ids = self._split(plain(word[:_MAX_WORD_LETTERS])) or self._split("*")
            # The end of a long name says the most about it.
            if len(ids) > _MAX_WORD_PIECES:
                ids = ids[: _MAX_WORD_PIECES // 2] + ids[-_MAX_WORD_PIECES // 2 :]
            self._cache[word] = ids
            return ids
        return self._cache[word]

    def _split(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids
