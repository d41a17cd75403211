"""Give a stage's taggers their judges, and score them on the panel."""

from collections import defaultdict
from operator import call
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from chemid_spacy.article.model import Article
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.excerpts import excerpts
from chemid_spacy.training.tagger import panel
from chemid_spacy.training.tagger.export import mean_tagger
from chemid_spacy.training.tagger.fit_judge import Verdicts, fit_judge, verdicts
from chemid_spacy.training.tagger.folds import (
    FOLDS,
    WHOLE,
    fold_pipeline,
    judge_file,
    load_tagger,
    with_senses,
)
from chemid_spacy.training.tagger.panel import Read
from chemid_spacy.training.tagger.parallel import in_parallel

_EXCERPT_SHARE, _EXCERPT_WEIGHT = 0.5, 0.5


def train_judge(
    stage: Path,
    assets: Path,
    docs: Path,
    output: Path,
    results: Path,
    baseline: Annotated[Path | None, typer.Option(help="Another run's predictions.")] = None,
    senses: Path | None = None,
    gpu: int = -1,
) -> None:
    """Write the judges of STAGE's taggers to OUTPUT, and the scores and predictions to RESULTS.

    A fold's judge learns from the other folds alone. The folds' mean gets a judge of them all.
    """
    articles = read_annotated_bioc(assets / corpora.NLM_CHEM_TRAIN)
    jobs = [
        (_read_others, stage, panel.other_corpora(assets, docs), senses, gpu),
        *(
            (_read_fold, fold_pipeline(stage, n), articles[n :: len(FOLDS)], senses, gpu)
            for n in FOLDS
        ),
    ]
    others, *folds = in_parallel(call, jobs, 1 if gpu >= 0 else len(jobs))
    reads, cases = zip(*folds, strict=True)
    names: list[int | str] = [*FOLDS, WHOLE]
    lessons = [([each for n in FOLDS if n != name for each in cases[n]],) for name in names]
    judges = in_parallel(fit_judge, lessons)
    output.mkdir(parents=True, exist_ok=True)
    for name, judge in zip(names, judges, strict=True):
        judge_file(output, name).unlink(missing_ok=True)
        if judge:
            judge_file(output, name).write_bytes(judge.to_bytes())
    earlier = panel.read_predictions(baseline) if baseline else {}
    panel.report(list(zip([*reads, others], judges, strict=True)), earlier, results)


def _read_fold(
    pipeline: Path, articles: list[Article], senses: Path | None, gpu: int = -1
) -> tuple[Read, list[Verdicts]]:
    tagger, random = with_senses(load_tagger(pipeline, gpu), senses), Random(0)
    read: Read = defaultdict(list)
    cases = []
    for article in articles:
        chosen = [each for each in excerpts(article, random) if random.random() < _EXCERPT_SHARE]
        whole, *parts = ((each, tagger.read(each.text)) for each in (article, *chosen))
        read[panel.NLM_CHEM].append(whole)
        read[panel.EXCERPTS] += parts
        cases += [*verdicts([whole]), *verdicts(parts, _EXCERPT_WEIGHT)]
    return read, cases


def _read_others(
    stage: Path, others: dict[str, list[Article]], senses: Path | None, gpu: int
) -> Read:
    tagger = with_senses(mean_tagger(stage, gpu), senses)
    return {name: [(a, tagger.read(a.text)) for a in each] for name, each in others.items()}
