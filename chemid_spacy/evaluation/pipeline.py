"""Score a pipeline on annotated articles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from chemid_spacy.article.model import Article, Mention
from chemid_spacy.evaluation.bootstrap import Statistic, estimate, f1, macro, recall
from chemid_spacy.evaluation.novelty import Seen, novelty_counts
from chemid_spacy.evaluation.parts import ABSTRACT, BODY, in_part
from chemid_spacy.evaluation.scorer import MEASURES, Counts, by_article, score_articles
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.extensions import mentions_of


def score_pipeline(
    nlp: Language,
    articles: Sequence[Article],
    seen: Mapping[str, Seen] | None = None,
    by_part: bool = False,
) -> dict[str, Any]:
    """Each measure, and recall by what each of `seen` had seen, with 95% intervals."""
    docs = tqdm(nlp.pipe(article.text for article in articles), "Tagging", len(articles))
    predicted = _predictions(articles, docs)
    scored = score_articles(articles, predicted).values()
    report: dict[str, Any] = {m: _summary([each[m] for each in scored]) for m in MEASURES}
    ids = [each["strict_identifier"] for each in scored]
    report["strict_identifier"] |= _estimated("macro_f1", macro(f1), ids)
    for name, known in (seen or {}).items():
        report[f"recall, {name} seen"] = {
            kind: {"gold": sum(counts, Counts()).gold, **_estimated("recall", recall, counts)}
            for kind, counts in novelty_counts(articles, predicted, known).items()
        }
    for part in (ABSTRACT, BODY) if by_part else ():
        counts = by_article(in_part(articles, part), in_part(predicted, part))
        report[f"strict_span, {part}"] = _summary(counts)
    return report


def score_head(tagger: ChemNer, head: int, articles: Sequence[Article]) -> dict[str, Any]:
    """Strict span scores of one head of the network, with no judge and no later component."""
    predicted = []
    for article in tqdm(articles, "Tagging"):
        spans = tagger.read(article.text).by_head(head)
        predicted.append(replace(article, mentions=tuple(Mention(s.start, s.end) for s in spans)))
    return _summary(by_article(articles, predicted))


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
    return sum(by_article(articles, _predictions(articles, docs)), Counts())


def _predictions(articles: Sequence[Article], docs: Iterable[Doc]) -> list[Article]:
    return [replace(a, mentions=mentions_of(doc)) for a, doc in zip(articles, docs, strict=True)]


def _summary(counts: list[Counts]) -> dict[str, Any]:
    return sum(counts, Counts()).as_dict() | _estimated("f1", f1, counts)


def _estimated(name: str, statistic: Statistic, counts: list[Counts]) -> dict[str, Any]:
    value, low, high = estimate(statistic, counts)
    return {name: round(value, 2), f"{name}_interval": [round(low, 1), round(high, 1)]}
