"""Score a pipeline on annotated articles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from chemid_spacy.evaluation.scorer import MEASURES, Counts, score, score_articles
from chemid_spacy.formats.article import Article
from chemid_spacy.pipes.chem_ner import ChemNer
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


def sweep_vote(nlp: Language, articles: Sequence[Article], pooling: bool) -> dict[str, float]:
    """Strict span F1 without the vote, and with it at each threshold."""
    tagger = copy(cast(ChemNer, nlp.get_pipe("chem_ner")))
    tagger.pooling = pooling
    tagged = [tagger(nlp.make_doc(article.text)) for article in articles]

    def f1(docs: Iterable[Doc]) -> float:
        return span_counts(articles, map(subtoken_chem, docs)).as_dict()["f1"]

    min_length = nlp.get_pipe_config("doc_majority_vote")["min_length"]
    report = {"no vote": f1(doc.copy() for doc in tagged)}
    for threshold in _VOTE_THRESHOLDS:
        vote = MajorityVote("doc_majority_vote", threshold, min_length)
        report[str(threshold)] = f1(vote(doc.copy()) for doc in tagged)
    return report


def tagged_by_label(nlp: Language, gold: Iterable[Doc]) -> dict[str, dict[str, int]]:
    """How many gold mentions of each label are tagged as chemicals. Genes should not be."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for doc in gold:
        places = {(entity.start_char, entity.end_char) for entity in nlp(doc.text).ents}
        for entity in doc.ents:
            is_tagged = (entity.start_char, entity.end_char) in places
            counts[entity.label_].update(gold=1, tagged=int(is_tagged))
    return {label: dict(counts[label]) for label in sorted(counts)}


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
