"""Join networks into one that gives the mean of their answers."""

from pathlib import Path

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.recurrent_graph import recurrent_graph, recurrent_weights
from chemid_spacy.training.recurrent.folds import TAGGERS, load_tagger


def join_networks(output: Path, stages: list[Path]) -> None:
    """Write the STAGES' taggers to OUTPUT, joined fold by fold."""
    for name in TAGGERS:
        taggers = [load_tagger(stage / name) for stage in stages]
        graphs = (tagger.model.shims[0].to_bytes() for tagger in taggers)
        members = [member for graph in graphs for member in recurrent_weights(graph)]
        ChemNer.holding(taggers[0].encoder, recurrent_graph(members)).to_disk(output / name)
