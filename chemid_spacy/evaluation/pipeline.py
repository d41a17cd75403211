"""Score a pipeline on annotated articles."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from chemid_spacy.evaluation.scorer import MEASURES, Counts, score, score_articles
from chemid_spacy.formats.article import Article
from chemid_spacy.pipes.extensions import mentions_of
from chemid_spacy.pipes.majority_vote import MajorityVote
from chemid_spacy.pipes.subtokens import subtoken_chem

_RESAMPLES = 2000
_VOTE_THRESHOLDS = (0, 2, 5, 10, 20, 40)


def score_pipeline(nlp: Language, articles: Sequence[Article]) -> dict[str, dict[str, object]]:
    """Each measure, with a 95% bootstrap interval over articles for its F1."""
    docs = tqdm(nlp.pipe(article.text for article in articles), "Tagging", len(articles))
    by_article = list(score_articles(articles, _predictions(articles, docs)).values())
    report = {}
    for measure in MEASURES:
        counts = [article[measure] for article in by_article]
        report[measure] = {**sum(counts, Counts()).as_dict(), "f1_interval": _interval(counts)}
    return report


def sweep_vote(nlp: Language, articles: Sequence[Article]) -> dict[str, float]:
    """Strict span F1 without the vote, and with it at each threshold."""
    with nlp.select_pipes(enable=["chem_ner"]):
        tagged = list(nlp.pipe(article.text for article in articles))

    def f1(docs: Iterable[Doc]) -> float:
        return span_counts(articles, map(subtoken_chem, docs)).as_dict()["f1"]

    min_length = nlp.get_pipe_config("doc_majority_vote")["min_length"]
    report = {"no vote": f1(doc.copy() for doc in tagged)}
    for threshold in _VOTE_THRESHOLDS:
        vote = MajorityVote("doc_majority_vote", threshold, min_length)
        report[str(threshold)] = f1(vote(doc.copy()) for doc in tagged)
    return report


def span_counts(articles: Sequence[Article], docs: Iterable[Doc]) -> Counts:
    """Strict span counts, with articles and Docs paired by position."""
    pairs = zip(articles, _predictions(articles, docs), strict=True)
    return sum((score([gold], [guess])["strict_span"] for gold, guess in pairs), Counts())


def _predictions(articles: Sequence[Article], docs: Iterable[Doc]) -> list[Article]:
    return [replace(a, mentions=mentions_of(doc)) for a, doc in zip(articles, docs, strict=True)]


def _interval(counts: list[Counts]) -> list[float]:
    table = np.array([(c.gold, c.found, c.predicted, c.right) for c in counts])
    samples = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    scores = [100 * Counts(*totals).f1 for totals in table[samples].sum(axis=1).tolist()]
    return np.percentile(scores, [2.5, 97.5]).round(1).tolist()
