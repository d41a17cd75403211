"""A stage's folder holds a tagger for each fold that it never saw, and one that saw them all."""

from pathlib import Path
from typing import cast

import spacy

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.training.data.corpora import N_FOLDS

FOLDS = range(N_FOLDS)
WHOLE = "whole"
TAGGERS = (*map(str, FOLDS), WHOLE)


def load_tagger(folder: Path) -> ChemNer:
    """On one thread, since the folds run side by side."""
    model = {"@architectures": "chemid.OnnxTagger.v1", "threads": 1}
    tagger = spacy.blank("en").add_pipe("chem_ner", config={"model": model})
    return cast(ChemNer, tagger).from_disk(folder)
