"""Simulate a curator from gold labels, and plot F1 on other articles against the corrections made.

The corpus is cut in two at random. The curator corrects articles of one half until they equal the
gold, and the other half is scored. Each point is fine-tuned afresh, as `chemid finetune` does it.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from matplotlib import rc_context
from matplotlib.figure import Figure
from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.article.model import Article
from chemid_spacy.cli.finetune import DEFAULT_RATE
from chemid_spacy.evaluation.bootstrap import estimate, f1
from chemid_spacy.evaluation.scorer import Counts, by_article
from chemid_spacy.formats.inputs import Source, read_articles
from chemid_spacy.pipes.corrections import FACTORY, add_corrections
from chemid_spacy.pipes.corrections_entities import AsTagged
from chemid_spacy.pipes.extensions import mentions_of
from chemid_spacy.report.priority import doubt
from chemid_spacy.training.tagger.adapt import adapt

OUTPUT = Path(__file__).with_name("results") / "curator.json"
CURVES = {
    "page_order": "Fine-tuned, articles in the page's order",
    "random_order": "Fine-tuned, articles at random",
    "widened": "Corrections widened, no training",
}


class Checked(NamedTuple):
    """An article, and the names that the curator rejects and adds in it."""

    article: Article
    worth: float
    rejected: list[str]
    added: list[str]
    corrections: int


def check(article: Article, doc: Doc) -> Checked:
    """Moving a boundary is one correction, though it rejects one name and adds another."""
    gold = {(mention.start, mention.end) for mention in article.chemicals}
    tagged = {(entity.start_char, entity.end_char) for entity in doc.ents}
    wrong, missed = sorted(tagged - gold), sorted(gold - tagged)
    left = [(a, b) for a, b in wrong if not any(a < end and start < b for start, end in missed)]
    rejected, added = ([article.text[a:b].strip() for a, b in each] for each in (wrong, missed))
    return Checked(article, worth(doc), rejected, added, len(missed) + len(left))


def worth(doc: Doc) -> float:
    """As report/review/ranking.js has it: the sum of each name's highest doubt."""
    doubts = sorted((doubt(AsTagged.of(entity)), entity.text) for entity in doc.ents)
    return sum({name: value for value, name in doubts}.values())


def widened_lines(done: Sequence[Checked]) -> Iterator[dict[str, str]]:
    """The curator widens a correction only if it would be right in most places seen so far."""
    right = Counter(c.article.text[m.start : m.end] for c in done for m in c.article.chemicals)
    for name, count in Counter(name for each in done for name in each.rejected).items():
        if count > right[name]:
            yield {"action": "reject", "scope": "everywhere", "text": name}
    for name in dict.fromkeys(name for each in done for name in each.added):
        if 2 * right[name] > sum(each.article.text.count(name) for each in done):
            yield {"action": "add", "scope": "everywhere", "text": name, "id": "NIL"}


def counts_of(articles: Sequence[Article], docs: Iterator[Doc]) -> list[Counts]:
    found = (replace(a, mentions=mentions_of(doc)) for a, doc in zip(articles, docs, strict=True))
    return by_article(articles, found)


def tag(nlp: Language, articles: Sequence[Article]) -> Iterator[Doc]:
    return (nlp(article.text) for article in articles)


def with_corrections(nlp: Language, docs: list[Doc], done: Sequence[Checked]) -> Iterator[Doc]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corrections.jsonl"
        path.write_text("\n".join(map(json.dumps, widened_lines(done))))
        add_corrections(nlp, path)
    _, corrector = nlp.remove_pipe(FACTORY)
    return (corrector(doc.copy()) for doc in docs)


def scores(counts: list[Counts], start: list[Counts]) -> dict[str, Any]:
    gain, *interval = (round(value, 2) for value in estimate(f1, counts, start))
    return sum(counts, Counts()).as_dict() | {"gain": gain, "gain_interval": interval}


def simulate(
    nlp: Language, corpus: list[Article], general: list[Article], sizes: list[int]
) -> dict[str, Any]:
    shuffled = random.Random(0).sample(corpus, len(corpus))
    pool, held_out = shuffled[::2], shuffled[1::2]
    checked = list(map(check, pool, tag(nlp, pool)))
    by_worth = sorted(checked, key=lambda each: -each.worth)
    docs = list(tag(nlp, held_out))
    start, general_start = counts_of(held_out, iter(docs)), counts_of(general, tag(nlp, general))
    report: dict[str, Any] = {
        "articles": {"pool": len(pool), "held_out": len(held_out), "general": len(general)},
        "start": sum(start, Counts()).as_dict(),
        "general_start": sum(general_start, Counts()).as_dict(),
        **{curve: {} for curve in CURVES},
    }

    def record(curve: str, done: Sequence[Checked], tagged: Iterator[Doc]) -> None:
        point = {"articles": len(done), "corrections": sum(each.corrections for each in done)}
        report[curve][str(len(done))] = point | scores(counts_of(held_out, tagged), start)
        print(curve, report[curve][str(len(done))], flush=True)

    sizes = [size for size in sizes if size < len(pool)]
    for size in [*sizes, len(pool)]:
        record("widened", by_worth[:size], with_corrections(nlp, docs, by_worth[:size]))
    tagger: Any = nlp.get_pipe("chem_ner")
    shipped = tagger.model
    runs = [("random_order", checked[:size]) for size in sizes]
    runs += [("page_order", by_worth[:size]) for size in [*sizes, len(pool)]]
    for curve, done in runs:
        tagger.model = shipped
        adapt(tagger, [each.article for each in done], None, DEFAULT_RATE, "cpu")
        record(curve, done, tag(nlp, held_out))
    # With the whole pool read, the order makes no difference.
    report["random_order"][str(len(pool))] = report["page_order"][str(len(pool))]
    if general:
        report["general_end"] = scores(counts_of(general, tag(nlp, general)), general_start)
    return report


def plot(report: dict[str, Any], path: Path) -> None:
    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for curve, label in CURVES.items():
        points = [report["start"] | {"corrections": 0}, *report[curve].values()]
        axes.plot([p["corrections"] for p in points], [p["f1"] for p in points], "o-", label=label)
    axes.set(xlabel="Corrections", ylabel="Strict span F1 on the other articles")
    axes.legend(frameon=False)
    with rc_context({"svg.hashsalt": "chemid", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def read(path: Path) -> list[Article]:
    def stop(error: Exception) -> None:
        raise SystemExit(str(error))

    return list(read_articles(Source(path, path.stem), stop))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="annotated articles that the model has not seen")
    parser.add_argument("--general", type=Path, help="another corpus; every fifth is scored")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10, 20, 40, 80], help="articles")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="the plot goes beside it")
    options = parser.parse_args()
    general = read(options.general)[::5] if options.general else []
    report = simulate(spacy.load("en_chemid"), read(options.corpus), general, options.sizes)
    options.output.write_text(json.dumps(report, indent=2) + "\n")
    plot(report, options.output.with_suffix(".svg"))


if __name__ == "__main__":
    main()
