"""Corpus readers for `spacy train`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from chemid_spacy.pipes.chem_ner import WINDOW_KEY, ChemNer
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import cut_tagged
from chemid_spacy.training.augment import drop_lexicon_features, scramble_short_forms

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("chemid.Windows.v1")
def create_window_reader(
    path: str, seed: int = 0, lexicon_dropout: float = 0.0, scrambling: float = 0.0
) -> Reader:
    """Features are worked out on whole articles, so a window knows what was defined outside it."""

    def read(nlp: Language) -> Iterator[Example]:
        tagger = cast(ChemNer, nlp.get_pipe("chem_ner"))
        articles = [
            tagger.tagged_rows(doc.text, [(e.start_char, e.end_char, e.label_) for e in doc.ents])
            for doc in DocBin().from_disk(Path(path)).get_docs(nlp.vocab)
        ]
        width = tagger.window - 2
        for window in shuffled_windows(articles, width, seed, lexicon_dropout, scrambling):
            doc = Doc(nlp.vocab, words=["window"], user_data={WINDOW_KEY: window})
            yield Example(Doc(nlp.vocab, words=["window"]), doc)

    return read


def shuffled_windows(
    articles: Sequence[Rows],
    width: int,
    seed: int,
    lexicon_dropout: float = 0.0,
    scrambling: float = 0.0,
) -> Iterator[Rows]:
    """An endless stream of windows, cut afresh each epoch."""
    random = np.random.default_rng(seed)
    while True:
        rows = np.concatenate([articles[i] for i in random.permutation(len(articles))])
        drop_lexicon_features(rows, lexicon_dropout, random)
        if scrambling:
            scramble_short_forms(rows, scrambling, random)
        yield from random.permutation(cut_tagged(rows, width, int(random.integers(width))))
