"""Corpus readers for `spacy train`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from chemid_spacy.pipes.chem_ner import WINDOW_KEY, ChemNer
from chemid_spacy.tagging.windows import cut_tagged
from chemid_spacy.training.augment import drop_lexicon_features, scramble_short_forms

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("chemid.Windows.v1")
def create_window_reader(
    path: str, seed: int = 0, lexicon_dropout: float = 0.0, scrambling: float = 0.0
) -> Reader:
    """An endless stream of shuffled windows, cut afresh each epoch.

    Features are worked out on whole articles first, so that a window knows
    the abbreviations that were defined outside it.
    """

    def read(nlp: Language) -> Iterator[Example]:
        tagger = cast(ChemNer, nlp.get_pipe("chem_ner"))
        articles = [
            tagger.tagged_rows(doc.text, [(e.start_char, e.end_char, e.label_) for e in doc.ents])
            for doc in DocBin().from_disk(Path(path)).get_docs(nlp.vocab)
        ]
        random, width = np.random.default_rng(seed), tagger.window - 2
        while True:
            rows = np.concatenate([articles[i] for i in random.permutation(len(articles))])
            drop_lexicon_features(rows, lexicon_dropout, random)
            if scrambling:
                scramble_short_forms(rows, scrambling, random)
            for window in random.permutation(cut_tagged(rows, width, int(random.integers(width)))):
                doc = Doc(nlp.vocab, words=["window"], user_data={WINDOW_KEY: window})
                yield Example(Doc(nlp.vocab, words=["window"]), doc)

    return read
