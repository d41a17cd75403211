"""Compare the linker's stages, and list its errors."""

from collections.abc import Iterator, Sequence

from chemid_spacy.article.model import Article
from chemid_spacy.evaluation.bootstrap import f1, macro
from chemid_spacy.evaluation.errors import linking_errors
from chemid_spacy.evaluation.links import gold_context, links_by_stage, with_links
from chemid_spacy.evaluation.scorer import by_article
from chemid_spacy.linking.linker import Linker
from chemid_spacy.training.experiments.tables import (
    Table,
    difference,
    error_table,
    scores,
    with_interval,
)

_MEASURE = "strict_identifier"


def headline_table(
    gold: Sequence[Article], tagged: Sequence[Article], linker: Linker, threshold: float
) -> Table:
    predicted = [with_links(a, linker.link(gold_context(a)), threshold) for a in tagged]
    spans, ids = by_article(gold, predicted), by_article(gold, predicted, _MEASURE)
    rows = [
        [name, *scores(counts)[:2], with_interval(f1, counts), with_interval(macro(f1), counts)]
        for name, counts in (("strict span", spans), ("strict identifier", ids))
    ]
    return Table(
        "End to end",
        "With the judge and the vote. Macro F1 is the mean of the articles' own F1.",
        ["", "Precision", "Recall", "F1", "Macro F1"],
        rows,
    )


def linking_tables(gold: Sequence[Article], linker: Linker, threshold: float) -> Iterator[Table]:
    predicted = {
        stage: [with_links(a, links, threshold) for a, links in zip(gold, found, strict=True)]
        for stage, found in links_by_stage([(article, linker) for article in gold]).items()
    }
    counts = {stage: by_article(gold, each, _MEASURE) for stage, each in predicted.items()}
    yield Table(
        "The linker's stages (Table 8)",
        "Identifiers, given the gold spans.",
        ["", "Precision", "Recall", "F1", "F1, less the first row", "Macro F1"],
        [
            [stage, *scores(each), difference(f1, each, counts["dictionary"])]
            + [with_interval(macro(f1), each)]
            for stage, each in counts.items()
        ],
    )
    pairs = zip(gold, predicted["hybrid"], strict=True)
    errors = (e for pair in pairs for e in linking_errors(*pair, linker.dictionary.lexicon))
    yield error_table("Linking errors", "The hybrid linker, on each gold mention.", errors)
