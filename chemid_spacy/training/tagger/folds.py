"""A stage's folder holds a pipeline for each fold of NLM-Chem, which it never saw."""

from pathlib import Path
from typing import cast

import spacy

from chemid_spacy.lexicon.senses import SENSES_FILE, Senses
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.judge.model import Judge
from chemid_spacy.training.data.corpora import N_FOLDS

FOLDS = range(N_FOLDS)
# The judge that learned from every fold.
WHOLE = "whole"
# torch is at its quickest on batches of this many windows.
_WINDOWS_PER_BATCH = 16


def load_tagger(pipeline: Path, gpu: int = -1) -> ChemNer:
    """The tagger of a pipeline that `spacy train` saved."""
    tagger = cast(ChemNer, spacy.load(pipeline).get_pipe("chem_ner"))
    tagger.windows_per_batch = _WINDOWS_PER_BATCH
    if gpu >= 0:
        tagger.model.module.to(f"cuda:{gpu}")
    return tagger


def with_senses(tagger: ChemNer, folder: Path | None) -> ChemNer:
    """The networks do not read the senses, so new ones need no new training."""
    if folder:
        tagger.senses = Senses.among({SENSES_FILE: (folder / SENSES_FILE).read_bytes()})
    return tagger


def fold_pipeline(stage: Path, fold: int) -> Path:
    return stage / str(fold) / "model-last"


def judge_file(judges: Path, fold: int | str) -> Path:
    return judges / f"{fold}.npz"


def read_judge(judges: Path, fold: int | str) -> Judge | None:
    """There is none if the networks found nothing to judge."""
    path = judge_file(judges, fold)
    return Judge.from_bytes(path.read_bytes()) if path.exists() else None
