"""Give each of a stage's taggers its judge, and cross-validate them."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Annotated

import srsly
import typer

from chemid_spacy.article.model import Article
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.entities import Found
from chemid_spacy.pipes.reading import Reading
from chemid_spacy.tagging.judge import Judge
from chemid_spacy.training.data import corpora
from chemid_spacy.training.recurrent import ruler
from chemid_spacy.training.recurrent.excerpts import excerpts
from chemid_spacy.training.recurrent.fit_judge import Verdicts, fit_judge, verdicts
from chemid_spacy.training.recurrent.folds import FOLDS, TAGGERS, WHOLE, load_tagger
from chemid_spacy.training.recurrent.parallel import in_parallel

_EXCERPT_SHARE, _EXCERPT_WEIGHT = 0.5, 0.5
_JUDGED = "judge"
Read = dict[str, list[tuple[Article, Reading]]]


def train_judge(
    taggers: Path,
    assets: Path,
    docs: Path,
    output: Path,
    results: Path,
    baseline: Annotated[Path | None, typer.Option(help="Another run's predictions.")] = None,
    ship: Annotated[Path | None, typer.Option(help="A folder for the whole's tagger.")] = None,
) -> None:
    """Write TAGGERS to OUTPUT with their judges, and their scores and predictions to RESULTS.

    A fold's judge learns from the other folds alone.
    """
    articles = read_annotated_bioc(assets / corpora.NLM_CHEM_TRAIN)
    jobs = [(taggers / str(fold), articles[fold :: len(FOLDS)]) for fold in FOLDS]
    reads, cases = zip(*in_parallel(_read_fold, jobs), strict=True)
    lessons = [
        ([each for fold in FOLDS if str(fold) != name for each in cases[fold]],) for name in TAGGERS
    ]
    judges = in_parallel(fit_judge, lessons)
    for name, judge in zip(TAGGERS, judges, strict=True):
        tagger = load_tagger(taggers / name)
        ChemNer.holding(tagger.encoder, tagger.model.shims[0].to_bytes(), judge).to_disk(
            output / name
        )
    if ship:
        load_tagger(output / WHOLE).to_disk(ship)
    others = {
        corpus: [(article, tagger.read(article.text)) for article in unseen]
        for corpus, unseen in ruler.other_corpora(assets, docs).items()
    }
    earlier = ruler.read_predictions(baseline) if baseline else {}
    _report(list(zip([*reads, others], judges, strict=True)), earlier, results)


def _read_fold(folder: Path, articles: list[Article]) -> tuple[Read, list[Verdicts]]:
    tagger, random = load_tagger(folder), Random(0)
    read: Read = defaultdict(list)
    cases = []
    for article in articles:
        chosen = [each for each in excerpts(article, random) if random.random() < _EXCERPT_SHARE]
        whole, *parts = ((each, tagger.read(each.text)) for each in (article, *chosen))
        read[ruler.NLM_CHEM].append(whole)
        read[ruler.EXCERPTS] += parts
        cases += [*verdicts([whole]), *verdicts(parts, _EXCERPT_WEIGHT)]
    return read, cases


def _report(
    runs: list[tuple[Read, Judge | None]], earlier: ruler.Predictions, results: Path
) -> None:
    gold: dict[str, list[Article]] = defaultdict(list)
    ways: dict[str, dict[str, dict[str, list[Found]]]] = defaultdict(lambda: defaultdict(dict))
    for corpus, found in earlier.items():
        ways[corpus]["baseline"] = found
    for read, judge in runs:
        finishes: dict[str, tuple[Judge | None, bool]] = {
            "network": (None, False),
            "pooling": (None, True),
        }
        finishes |= dict.fromkeys((ruler.VOTE, _JUDGED), (judge, True))
        for corpus, pairs in read.items():
            for article, reading in pairs:
                gold[corpus].append(article)
                for way, finish in finishes.items():
                    ways[corpus][way][article.id] = reading.found(reading.spans(*finish))
    scores = in_parallel(ruler.measure, [(gold[corpus], ways[corpus]) for corpus in gold])
    results.mkdir(parents=True, exist_ok=True)
    srsly.write_json(results / "cross_validation.json", dict(zip(gold, scores, strict=True)))
    whole_texts = {corpus: ways[corpus][_JUDGED] for corpus in gold if corpus != ruler.EXCERPTS}
    ruler.write_predictions(whole_texts, results / "out-of-fold.jsonl")
    for corpus, score in zip(gold, scores, strict=True):
        print(f"{corpus}, span F1:", *(f"{way} {each['f1']}" for way, each in score.items()))
