"""The chemistry-aware tokenizer."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from chemid_spacy.pipes.text import keep_analysis
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import Words

_SURROGATE = re.compile("[\ud800-\udfff]")


class ChemTokenizer:
    """Splits between letters, digits and punctuation, so `cisplatin-induced` yields the drug."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        # spaCy cannot store half of a pair. One character for another keeps the offsets.
        text = text if text.isascii() else _SURROGATE.sub("\ufffd", text)
        analysis = Analysis(text)
        doc = self._doc(text, analysis.words)
        keep_analysis(doc, analysis)
        return doc

    def _doc(self, text: str, words: Words) -> Doc:
        if not len(words):
            return Doc(self.vocab, words=[text] if text else [], spaces=[False] * bool(text))
        # A word owns one space after it. Any other whitespace is a token of its own.
        nexts = np.append(words.starts[1:], len(text))
        owns_space = np.frombuffer(f"{text}.".encode("utf-32-le"), "<u4")[words.ends] == ord(" ")
        rests = words.ends + owns_space
        tokens = [text[: words.starts[0]]] if words.starts[0] else []
        spaces, done = [False] * len(tokens), 0
        for index in np.flatnonzero(rests < nexts).tolist():
            tokens += [*words.texts[done : index + 1], text[rests[index] : nexts[index]]]
            spaces += [*owns_space[done : index + 1].tolist(), False]
            done = index + 1
        tokens += words.texts[done:]
        spaces += owns_space[done:].tolist()
        return Doc(self.vocab, words=tokens, spaces=spaces)

    # spaCy saves every tokenizer; this one has no state.
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        return None

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self


@registry.tokenizers("chemid.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], ChemTokenizer]:
    return _tokenizer_for


def _tokenizer_for(nlp: Language) -> ChemTokenizer:
    return ChemTokenizer(nlp.vocab)
