"""Make the tagger that ships: the mean of the folds' networks, as a graph, with its judge."""

from collections.abc import Sequence
from pathlib import Path

import torch

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.networks.graph import graph_of
from chemid_spacy.tagging.networks.onnx_network import onnx_network
from chemid_spacy.training.tagger.folds import (
    FOLDS,
    WHOLE,
    fold_pipeline,
    load_tagger,
    read_judge,
    with_senses,
)


def export(stage: Path, judges: Path, output: Path, senses: Path | None = None) -> None:
    """Write STAGE's taggers to OUTPUT as one chem_ner, with the judge of all folds in JUDGES."""
    tagger = with_senses(mean_tagger(stage), senses)
    tagger.judge = read_judge(judges, WHOLE)
    to_graph(tagger)
    tagger.to_disk(output)
    print(f"The network takes {(output / 'model').stat().st_size / 1e6:.1f} MB")


def mean_tagger(stage: Path, gpu: int = -1) -> ChemNer:
    """Each article taught four of the five networks, so their mean has learned from them all."""
    return averaged([load_tagger(fold_pipeline(stage, fold), gpu) for fold in FOLDS])


@torch.no_grad()
def averaged(taggers: Sequence[ChemNer]) -> ChemNer:
    """The first, with the mean of all their weights. They must share their pretraining."""
    for alike in zip(*(tagger.model.module.parameters() for tagger in taggers), strict=True):
        alike[0].copy_(torch.stack(alike).mean(dim=0))
    return taggers[0]


def to_graph(tagger: ChemNer) -> None:
    """Replace the tagger's torch network with its ONNX graph."""
    graph = graph_of(tagger.model.module)
    tagger.model = onnx_network(threads=0)
    tagger.model.shims[0].from_bytes(graph)
