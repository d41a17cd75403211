"""Measure the precision of `chemid summarize --drugs` on pairs of an article and a chemical.

It tags the openings of articles from the unlabelled text, and draws 100 of the pairs that count for
a drug class and 100 of those that --drugs keeps. `drug_pairs.tsv` holds their labels, which are
model-labelled from one sentence each: `treatment` is 1 if the article gives, tests or discusses the
chemical as one. A drawn pair with no label is printed, and nothing is written.
"""

import argparse
import csv
import gzip
import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import spacy

from chemid_spacy.formats.results import article_record
from chemid_spacy.pipes.conversion import doc_to_article
from chemid_spacy.summary.choices import Grouping
from chemid_spacy.summary.corpus import Corpus, open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.records import Record, as_record

LABELS = Path(__file__).with_name("drug_pairs.tsv")
OUTPUT = Path(__file__).with_name("results") / "drugs.json"
ARTICLES_PER_FILE, EVERY, OPENING, DRAWN = 130, 5, 2500, 100

Pair = tuple[str, str]


def records(nlp: Any, folder: Path) -> Iterator[Record]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for article in map(json.loads, islice(file, 0, ARTICLES_PER_FILE * EVERY, EVERY)):
                tagged = doc_to_article(nlp(article["text"][:OPENING].rpartition(" ")[0]), 1)
                yield as_record(article_record(tagged) | {"id": article["id"]})


def pairs_in(corpus: Corpus) -> dict[Pair, str]:
    """Each with a sentence. The order by hash keeps most of a draw when the pipeline changes."""
    pairs = {
        (quote.article, corpus.named(Grouping.CHEMICAL, count.key)[0][1]): quote.text
        for count in corpus.ranked(Grouping.CHEMICAL)
        for quote in corpus.quotes(Grouping.CHEMICAL, count, count.articles)
    }
    return dict(sorted(pairs.items(), key=lambda item: sha256(str(item[0]).encode()).digest()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the folder of unlabelled articles")
    parser.add_argument("--model", default="en_chemid")
    options = parser.parse_args()
    nlp = spacy.load(options.model)
    facts, groupings = Facts(nlp.get_pipe("hybrid_linker")), [Grouping.CHEMICAL, Grouping.CLASS]
    with open_corpus(records(nlp, options.text), groupings, facts, has_switch=True) as corpus:
        classes = (count for count in corpus.ranked(Grouping.CLASS) if count.key[0] != "?")
        classed = {name for count in classes for name in corpus.forms(Grouping.CLASS, count)[0]}
        every, kept = pairs_in(corpus), pairs_in(corpus.only_drugs())
        report: dict[str, Any] = {"articles": corpus.articles}
    draws = {
        "classed": [pair for pair in every if pair[1] in classed][:DRAWN],
        "drugs": [*kept][:DRAWN],
    }
    with LABELS.open(encoding="utf-8") as file:
        labels = {(r["article"], r["chemical"]): r for r in csv.DictReader(file, delimiter="\t")}
    if missing := {pair: None for draw in draws.values() for pair in draw if pair not in labels}:
        for pair in missing:
            print(*pair, " ".join(every[pair].split()), sep="\t")
        raise SystemExit(f"{len(missing)} pairs have no label in {LABELS}")
    treatments = {pair for pair, row in labels.items() if row["treatment"] == "1"}
    for name, draw in draws.items():
        report[name] = {"pairs": len(draw), "treatments": len(treatments.intersection(draw))}
    report["classed"]["treatments_kept"] = len(treatments.intersection(draws["classed"], kept))
    OUTPUT.write_text(json.dumps(report, indent=2) + "\n")
    print(OUTPUT.read_text())


if __name__ == "__main__":
    main()
