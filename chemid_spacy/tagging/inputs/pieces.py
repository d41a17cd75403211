"""Split words into the pieces of a BERT or RoBERTa encoder."""

from functools import cached_property
from itertools import chain
from operator import add
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.text.spelling import plain
from chemid_spacy.text.words import GLUED, Words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MAX_WORD_PIECES, _MAX_WORD_LETTERS = 16, 80


class Pieces:
    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer_json = tokenizer_json

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        # The shipped tagger has no word pieces, and need not spend memory on their library.
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @property
    def frame(self) -> list[int]:
        """The pieces that open and close a window."""
        return self._tokenizer.encode("").ids

    def of(self, words: Words) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """All the pieces in order, and how many each word has."""
        spelled = list(map(add, np.where(words.gaps == GLUED, "", " ").tolist(), words.texts))
        known = {word: self.split(word) for word in set(spelled)}
        pieces = list(map(known.__getitem__, spelled))
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        return np.fromiter(chain.from_iterable(pieces), np.int32), counts

    def split(self, word: str) -> list[int]:
        ids = self._ids(plain(word[:_MAX_WORD_LETTERS])) or self._ids("*")
        # The end of a long name says the most about it.
        half = _MAX_WORD_PIECES // 2
        return ids[:half] + ids[-half:] if len(ids) > _MAX_WORD_PIECES else ids

    def _ids(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids
