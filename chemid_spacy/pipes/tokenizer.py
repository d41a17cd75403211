"""The chemistry-aware tokenizer."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from chemid_spacy.lexicon.words import split_words


class ChemTokenizer:
    """Splits between letters, digits and punctuation, so `cisplatin-induced` yields the drug."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        words = split_words(text)
        tokens: list[str] = []
        spaces: list[bool] = []
        position = 0
        for word, start in zip(
            [*words.texts, ""], [*words.starts.tolist(), len(text)], strict=True
        ):
            if tokens and position < start and text[position] == " ":
                spaces[-1] = True
                position += 1
            for token in (text[position:start], word):
                if token:
                    tokens.append(token)
                    spaces.append(False)
            position = start + len(word)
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
