"""Score a tagger's recipe on articles that it never saw, without touching a test set."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly

from chemid_spacy.article.model import Article
from chemid_spacy.evaluation.bootstrap import estimate, f1
from chemid_spacy.evaluation.predictions import PAPER_THRESHOLD, Tagging
from chemid_spacy.evaluation.scorer import Counts, by_article
from chemid_spacy.pipes.entities import Found
from chemid_spacy.training.data import corpora

NLM_CHEM, EXCERPTS = "nlm_chem", "nlm_chem_excerpts"
# The spans of this way go through the paper's vote.
VOTE = "vote"
Predictions = dict[str, dict[str, list[Found]]]


def other_corpora(assets: Path, docs: Path) -> dict[str, list[Article]]:
    """The abstracts kept out of training, and BioNLP if the assets have it."""
    corpus = {
        "abstracts": list(corpora.read_docs(docs / "abstracts-dev.spacy", corpora.ALL_KINDS)),
        "bionlp": corpora.read_bionlp(assets),
    }
    return {name: articles for name, articles in corpus.items() if articles}


def measure(
    gold: Sequence[Article], ways: Mapping[str, Mapping[str, list[Found]]]
) -> dict[str, dict[str, Any]]:
    """Strict span scores of each way, and the last way's gain over each of the others."""
    tagged = {
        way: Tagging(gold, [found[article.id] for article in gold]).predicted(
            PAPER_THRESHOLD if way == VOTE else None
        )
        for way, found in ways.items()
    }
    counts = {way: by_article(gold, predicted) for way, predicted in tagged.items()}
    last, report = list(counts)[-1], {}
    for way, each in counts.items():
        report[way] = sum(each, Counts()).as_dict() | _other_kinds(gold, tagged[way])
        if way == last:
            report[way]["f1_interval"] = _rounded(estimate(f1, each)[1:])
        else:
            gain, *interval = _rounded(estimate(f1, counts[last], each))
            report[way] |= {"gain": gain, "gain_interval": interval}
    return report


def write_predictions(predictions: Predictions, path: Path) -> None:
    """Positions and probabilities, with no text."""

    def lines() -> Iterator[dict[str, Any]]:
        for corpus, articles in predictions.items():
            for article_id, found in articles.items():
                spans = [(s.start, s.end, s.confidence and round(s.confidence, 2)) for s in found]
                yield {"corpus": corpus, "id": article_id, "spans": spans}

    srsly.write_jsonl(path, lines())


def read_predictions(path: Path) -> Predictions:
    predictions: Predictions = {}
    lines: Any = srsly.read_jsonl(path)
    for line in lines:
        spans = [Found(*span) for span in line["spans"]]
        predictions.setdefault(line["corpus"], {})[line["id"]] = spans
    return predictions


def _other_kinds(gold: Sequence[Article], predicted: Sequence[Article]) -> dict[str, Any]:
    """How many genes and diseases are taken for chemicals."""
    tally: dict[str, Any] = {}
    for truth, guess in zip(gold, predicted, strict=True):
        wrong = {(m.start, m.end) for m in guess.chemicals} - {
            (m.start, m.end) for m in truth.chemicals
        }
        for mention in (m for m in truth.mentions if m.label in ("GENE", "DISEASE")):
            counted = tally.setdefault(mention.label, {"gold": 0, "tagged": 0})
            counted["gold"] += 1
            counted["tagged"] += (mention.start, mention.end) in wrong
    return tally


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(value, 2) for value in values]
