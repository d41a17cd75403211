"""Run `spacy train` for one stage of the workflow."""

from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.cli.train import train

from chemid_spacy.training.tagger.folds import FOLDS
from chemid_spacy.training.tagger.parallel import in_parallel

Settings = dict[str, Any]


def train_tagger(
    output: Path,
    config: Path,
    stage: Path,
    encoder: Annotated[str, typer.Option()],
    steps: Annotated[int, typer.Option()],
    gpu: int = -1,
    start: Annotated[Path | None, typer.Option(help="The stage to go on from.")] = None,
    folds: Annotated[bool, typer.Option(help="Train a tagger without each fold.")] = False,
) -> None:
    """Train into OUTPUT by CONFIG, with the settings in the file STAGE laid over it."""
    settings = read_stage(stage, encoder, steps)
    if start:
        settings["paths.transfer_from"] = str(start / "model-last/chem_ner")
    if not folds:
        run_stage(config, output, settings, gpu)
        return
    jobs = [(config, output / str(fold), settings | _without(fold), gpu) for fold in FOLDS]
    in_parallel(run_stage, jobs, 1 if gpu >= 0 else len(jobs))


def read_stage(stage: Path | None, encoder: str, steps: int) -> Settings:
    settings: Any = srsly.read_yaml(stage) if stage else {}
    return settings | {"components.chem_ner.model.encoder": encoder, "training.max_steps": steps}


def _without(fold: int) -> Settings:
    return {"corpora.train.held_out_fold": fold, "system.seed": fold}


def run_stage(config: Path, output: Path, settings: Settings, gpu: int) -> None:
    train(config, output, use_gpu=gpu, overrides=settings)
