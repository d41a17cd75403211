"""Run one stage of the recurrent network's training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import srsly
import torch
import typer

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.dequantise import torch_network
from chemid_spacy.tagging.recurrent_graph import recurrent_graph
from chemid_spacy.tagging.recurrent_network import RecurrentLayers
from chemid_spacy.training.recurrent.batches import batches
from chemid_spacy.training.recurrent.fit_network import fit_network
from chemid_spacy.training.recurrent.folds import FOLDS, WHOLE, load_tagger
from chemid_spacy.training.recurrent.learn_words import read_encoder, read_vectors
from chemid_spacy.training.recurrent.lessons import Lesson, read_lessons
from chemid_spacy.training.recurrent.parallel import in_parallel

_TEXT = "text"


@dataclass(frozen=True)
class _Stage:
    config: dict[str, Any]
    settings: dict[str, Any]
    words: Path
    rows: Path
    start: Path | None
    labelled: Path | None
    device: str


def train_network(
    output: Path,
    config: Path,
    stage: str,
    words: Path,
    rows: Path,
    steps: Annotated[int, typer.Option()],
    start: Annotated[Path | None, typer.Option(help="The tagger to go on from.")] = None,
    labelled: Annotated[Path | None, typer.Option(help="What `label_text` wrote.")] = None,
    gpu: int = -1,
) -> None:
    """Train into OUTPUT by a STAGE of CONFIG, on the tables in WORDS and the corpora in ROWS.

    With --start it trains a tagger without each fold of the articles, and one on them all.
    """
    recipe: Any = srsly.read_yaml(config)
    device = f"cuda:{gpu}" if gpu >= 0 else "cpu"
    run = _Stage(recipe, recipe["stages"][stage], words, rows, start, labelled, device)
    if start is None:
        _train(run, None, steps, output)
        return
    whole = (run, None, round(steps * run.settings.get("longer_on_all", 1)), output / WHOLE)
    jobs = [whole, *((run, fold, steps, output / str(fold)) for fold in FOLDS)]
    in_parallel(_train, jobs, 1 if gpu >= 0 else len(jobs))


def _train(stage: _Stage, fold: int | None, steps: int, output: Path) -> None:
    seed = 10 * stage.config["seed"] + (len(FOLDS) if fold is None else fold)
    torch.manual_seed(seed)
    if stage.start:
        graph = load_tagger(stage.start).model.shims[0].to_bytes()
        (layers,) = torch_network(graph, stage.device).members
    else:
        vectors = torch.as_tensor(read_vectors(stage.words))
        layers = RecurrentLayers(vectors, **stage.config["network"]).to(stage.device)
    corpora = [(_lessons(stage, name, fold), n) for name, n in stage.settings["shares"].items()]
    fit_network(layers, batches(corpora, seed), steps, stage.settings["rate"], str(output))
    ChemNer.holding(read_encoder(stage.words), recurrent_graph([layers.weights()])).to_disk(output)


def _lessons(stage: _Stage, corpus: str, fold: int | None) -> list[Lesson]:
    """A fold's tagger reads only the text that the same fold's teacher labelled."""
    if corpus != _TEXT:
        return [each for each in read_lessons(stage.rows / f"{corpus}.npz") if each.fold != fold]
    if stage.labelled is None:
        return []
    teachers = FOLDS if fold is None else [fold]
    return [each for n in teachers for each in read_lessons(stage.labelled / f"{n}.npz")]
