"""`chemid evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from chemid_spacy.article.alignment import aligned
from chemid_spacy.article.model import Article
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, counted, user_errors
from chemid_spacy.evaluation.scorer import MEASURES, score
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import find_sources, read_articles
from chemid_spacy.formats.records import InputError

_COLUMNS = ("precision", "recall", "f1", "gold", "found", "predicted", "right")


def evaluate(
    gold: Annotated[Path, typer.Argument(help="An annotated file, or a folder of them.")],
    predicted: Annotated[Path, typer.Argument(help="The annotations to score.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    gold_only: Annotated[
        bool, typer.Option("--gold-only", help="Leave out the articles that GOLD does not have.")
    ] = False,
) -> None:
    """Score chemical annotations as the BioCreative VII NLM-Chem scorer does."""
    skipped = Skipped()
    with user_errors():
        truths, guesses = _read(gold, skipped), _read(predicted, skipped)
        if not any(article.chemicals for article in truths.values()):
            raise InputError(f"{gold}: no chemical annotations; give BioC, PubTator or JSONL")
        if truths.keys().isdisjoint(guesses):
            examples = f"{next(iter(truths))!r} and {next(iter(guesses))!r}"
            raise InputError(f"the two inputs share no article id: they start with {examples}")
        if gold_only:
            guesses = {name: guess for name, guess in guesses.items() if name in truths}
        for path, own, other in ((gold, truths, guesses), (predicted, guesses, truths)):
            if alone := [name for name in own if name not in other]:
                amount = counted(len(alone), "article")
                advice = "; --gold-only leaves them out" if own is guesses else ""
                logger.warning(
                    "%s only in %s, such as %s, scored as errors%s", amount, path, alone[0], advice
                )
        for name in (name for name in truths if name in guesses):
            truths[name], guesses[name] = _comparable(truths[name], guesses[name])
    counted_by_measure = score(truths.values(), guesses.values())
    scores = {name: counts.as_dict() for name, counts in counted_by_measure.items()}
    typer.echo(json.dumps(scores, indent=2) if as_json else _table(scores))
    if skipped.count:
        raise typer.Exit(SOME_SKIPPED)


def _read(path: Path, skipped: Skipped) -> dict[str, Article]:
    articles: dict[str, Article] = {}
    for source in find_sources([path], skipped):
        for article in read_articles(source, skipped):
            if articles.setdefault(article.id, article) is not article:
                raise InputError(f"{source}: a second article has the id {article.id!r}")
    if not articles:
        raise InputError(f"{path}: no article could be read")
    return articles


def _comparable(truth: Article, guess: Article) -> tuple[Article, Article]:
    """Either may have a reference list that the other lacks."""
    if same_text := aligned(guess, truth):
        return truth, same_text
    if same_text := aligned(truth, guess):
        return same_text, guess
    logger.warning("the two texts of article %s differ; comparing offsets as they are", guess.id)
    return truth, guess


def _table(scores: dict[str, dict[str, float]]) -> str:
    lines = ["measure".ljust(18) + "".join(f"{column:>11}" for column in _COLUMNS)]
    for measure in MEASURES:
        values = (scores[measure][column] for column in _COLUMNS)
        cells = (
            f"{value:11.2f}" if isinstance(value, float) else f"{value:11}" for value in values
        )
        lines.append(measure.ljust(18) + "".join(cells))
    return "\n".join(lines)
