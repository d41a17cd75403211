"""Train one tagger, on a short schedule, for each row of the ablation tables."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import srsly

from chemid_spacy.tagging.networks.architectures import WORDS
from chemid_spacy.training.data.corpora import DEV_FOLD
from chemid_spacy.training.data.gather_sources import SOURCES, source_path
from chemid_spacy.training.experiments.runs import INDEX_FILE, PIPELINE, RUN_FILE, Run
from chemid_spacy.training.tagger.train_tagger import read_stage, run_stage

_SEEDS = (0, 1, 2)
_READS_FEATURES = "components.chem_ner.model.reads_features"


def ablate(
    config: Path,
    corpus: Path,
    output: Path,
    encoder: str,
    other_encoders: str = "",
    stage: str = "",
    steps: int = 400,
    gpu: int = -1,
) -> None:
    """Write each tagger to a folder in OUTPUT. One that is there, trained alike, is kept.

    The settings in the file --stage are laid over CONFIG.
    """
    others = [name.strip() for name in other_encoders.split(",") if name.strip()]
    settings = read_stage(Path(stage) if stage else None, encoder, steps)
    standard = Run(encoder, steps, reads_features=settings.get(_READS_FEATURES, True), stage=stage)
    finished = []
    for run in dict.fromkeys(_planned(standard, corpus, others)):
        folder = output / run.name
        if not (folder / RUN_FILE).exists() or Run.from_disk(folder) != run:
            print(f"Training {run.name}", flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            _train(run, config, corpus / "docs", folder / "work", gpu).rename(folder / PIPELINE)
            shutil.rmtree(folder / "work")
            srsly.write_json(folder / RUN_FILE, asdict(run))
        finished.append(run.name)
        srsly.write_json(output / INDEX_FILE, finished)


def _planned(standard: Run, corpus: Path, others: list[str]) -> Iterator[Run]:
    yield from (replace(standard, seed=seed) for seed in _SEEDS)
    for source in SOURCES:
        if source != "chemdner" or source_path(source, corpus / "docs").exists():
            yield replace(standard, source=source)
    yield from (replace(standard, encoder=other) for other in others)
    # Our own transformer reads nothing but features, so it cannot go without them.
    if pretrained := [name for name in (standard.encoder, *others) if name != WORDS]:
        yield replace(standard, encoder=pretrained[0], reads_features=False)


def _train(run: Run, config: Path, docs: Path, work: Path, gpu: int) -> Path:
    settings = read_stage(Path(run.stage) if run.stage else None, run.encoder, run.steps) | {
        "system.seed": run.seed,
        _READS_FEATURES: run.reads_features,
        "corpora.train.held_out_fold": DEV_FOLD,
        # The last step's weights are kept, so scoring on the way would only cost time.
        "corpora.dev.limit": 1,
    }
    if run.source:
        source = {"paths.train": str(source_path(run.source, docs))}
        run_stage(config, work / "pretrain", settings | source, gpu)
        settings["paths.transfer_from"] = str(work / "pretrain/model-last/chem_ner")
    run_stage(
        config, work / "finetune", settings | {"paths.train": str(docs / "nlm-chem.spacy")}, gpu
    )
    return work / "finetune/model-last"
