"""Score a recipe on texts of many kinds that it never saw, without touching a test set."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import call
from pathlib import Path
from typing import Any

import srsly

from chemid_spacy.article.model import Article
from chemid_spacy.evaluation.bootstrap import estimate, f1
from chemid_spacy.evaluation.predictions import THRESHOLDS, Tagging
from chemid_spacy.evaluation.scorer import Counts, by_article
from chemid_spacy.pipes.chem_ner import as_found
from chemid_spacy.pipes.entities import Found
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.judge.model import Judge
from chemid_spacy.tagging.reading import Reading
from chemid_spacy.training.data import corpora
from chemid_spacy.training.tagger.parallel import in_parallel

NLM_CHEM, EXCERPTS, CHEMDNER, JUDGED = "nlm_chem", "nlm_chem_excerpts", "chemdner", "judge"
Read = dict[str, list[tuple[Article, Reading]]]
# By corpus or by way of tagging, and then by article.
Predictions = dict[str, dict[str, list[Found]]]


def other_corpora(assets: Path, docs: Path) -> dict[str, list[Article]]:
    """The abstracts kept out of training, and BioNLP and other fields if the assets have them."""
    held_out = {"abstracts": docs / "abstracts-dev.spacy", CHEMDNER: docs / "chemdner-dev.spacy"}
    corpus = {
        **{
            name: list(corpora.read_docs(path, corpora.ALL_KINDS))
            for name, path in held_out.items()
            if path.exists()
        },
        "bionlp": corpora.read_marked_texts(assets.glob(corpora.BIONLP)),
        **{
            path.name.partition(".")[0]: corpora.read_marked_texts([path])
            for path in sorted(assets.glob(corpora.FIELDS))
        },
    }
    return {name: articles for name, articles in corpus.items() if articles}


def report(runs: Sequence[tuple[Read, Judge | None]], earlier: Predictions, results: Path) -> None:
    """Write each corpus's scores, and the judges' predictions, to the folder `results`."""
    gold: dict[str, list[Article]] = defaultdict(list)
    ways: dict[str, Predictions] = defaultdict(lambda: defaultdict(dict))
    for corpus, found in earlier.items():
        ways[corpus]["baseline"] = found
    for read, judge in runs:
        for corpus, pairs in read.items():
            for article, reading in pairs:
                gold[corpus].append(article)
                spans = {"network": reading.spans(None)}
                if corpus == CHEMDNER:
                    spans["own head"] = reading.by_head(heads.CHEMDNER)
                for way, each in (spans | {JUDGED: reading.spans(judge)}).items():
                    ways[corpus][way][article.id] = as_found(each)
    jobs: list[tuple[Any, ...]] = [(measure, gold[corpus], ways[corpus]) for corpus in gold]
    jobs.insert(0, (measure_votes, gold[NLM_CHEM], ways[NLM_CHEM]))
    votes, *scores = in_parallel(call, jobs)
    results.mkdir(parents=True, exist_ok=True)
    srsly.write_json(results / "panel.json", dict(zip(gold, scores, strict=True)) | {"vote": votes})
    whole_texts = {corpus: ways[corpus][JUDGED] for corpus in gold if corpus != EXCERPTS}
    write_predictions(whole_texts, results / "out-of-fold.jsonl")
    for corpus, score in zip(gold, scores, strict=True):
        shown = (f"{way} F1 {s['f1']} (recall {s['recall']})" for way, s in score.items())
        print(f"{corpus}: {', '.join(shown)}")


def measure(
    gold: Sequence[Article], ways: Mapping[str, Mapping[str, list[Found]]]
) -> dict[str, dict[str, Any]]:
    """Strict span scores of each way, and the last way's gain over each of the others."""
    tagged = {way: _tagging(gold, found).predicted() for way, found in ways.items()}
    counts = {way: by_article(gold, predicted) for way, predicted in tagged.items()}
    last, scores = list(counts)[-1], {}
    for way, each in counts.items():
        scores[way] = sum(each, Counts()).as_dict() | _other_kinds(gold, tagged[way])
        if way == last:
            scores[way]["f1_interval"] = _rounded(estimate(f1, each)[1:])
        else:
            scores[way] |= _gain(counts[last], each)
    return scores


def measure_votes(gold: Sequence[Article], ways: Predictions) -> dict[int, dict[str, Any]]:
    """For each threshold, the spans that the vote changes after the judge, and what that gains."""
    tagging, scores = _tagging(gold, ways[JUDGED]), {}
    before = tagging.predicted()
    for threshold in THRESHOLDS:
        after = tagging.predicted(threshold)
        changes = (_places(old) ^ _places(new) for old, new in zip(before, after, strict=True))
        counts = by_article(gold, after)
        scores[threshold] = sum(counts, Counts()).as_dict() | {"changed": sum(map(len, changes))}
        scores[threshold] |= _gain(counts, by_article(gold, before))
    return scores


def _tagging(gold: Sequence[Article], found: Mapping[str, list[Found]]) -> Tagging:
    return Tagging(gold, [found[article.id] for article in gold])


def _gain(counts: list[Counts], baseline: list[Counts]) -> dict[str, Any]:
    gain, *interval = _rounded(estimate(f1, counts, baseline))
    return {"gain": gain, "gain_interval": interval}


def _places(article: Article) -> set[tuple[int, int]]:
    return {(mention.start, mention.end) for mention in article.chemicals}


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
        wrong = _places(guess) - _places(truth)
        for mention in (m for m in truth.mentions if m.label in ("GENE", "DISEASE")):
            counted = tally.setdefault(mention.label, {"gold": 0, "tagged": 0})
            counted["gold"] += 1
            counted["tagged"] += (mention.start, mention.end) in wrong
    return tally


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(value, 2) for value in values]
