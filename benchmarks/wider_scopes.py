"""Measure the precision of `also` on clinical trials, against model-made labels.

python benchmarks/wider_scopes.py clinical-trials.jsonl.gz

The file has a line of JSON for each article, with `id` and `text`. A sampled mention that has no
label yet is printed with its surroundings.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Span

from chemid_spacy.article.model import BIOLOGIC, CHEMICAL, DRUG_CLASS
from chemid_spacy.linking.scopes import SCOPES, Scopes
from chemid_spacy.pipes.lexicons import linker_of

RESULTS = Path(__file__).with_name("results") / "wider_scopes.json"
LABELS = RESULTS.with_name("wider_scopes_labels.json")
# `drug`: given or discussed as a drug. `other`: the right concept in another role.
VERDICTS = ("drug", "other", "wrong")
SAMPLE, PER_ARTICLE = 100, 2
# The rules were written on two draws of this many articles, which are left out.
SEEN, SEEN_IN_TURN = 300, 900


def sampled(nlp: Language, articles: list[dict[str, str]]) -> Iterator[tuple[str, str, Span]]:
    """The scope, article and a mention of some concepts. Regimens count as biologics."""
    chance = random.Random(1)
    seen = {article["id"] for article in chance.sample(articles, SEEN)}
    scopes, counts = Scopes(SCOPES, linker_of(nlp).linker.dictionary), Counter[str]()
    for article in chance.sample(articles, len(articles))[SEEN_IN_TURN:]:
        labels = {label for *_, label in scopes.find(article["text"], ())}
        wanted = {DRUG_CLASS if label == DRUG_CLASS else BIOLOGIC for label in labels}
        if article["id"] in seen or all(counts[scope] >= SAMPLE for scope in wanted):
            continue
        found: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
        for entity in nlp(article["text"]).ents:
            label = scopes.label_of(entity.kb_id_) if entity.label_ == CHEMICAL else entity.label_
            if label:
                found[DRUG_CLASS if label == DRUG_CLASS else BIOLOGIC][entity.kb_id_].append(entity)
        for scope, concepts in found.items():
            own = random.Random(article["id"])
            for kb_id in own.sample(sorted(concepts), min(len(concepts), PER_ARTICLE)):
                counts[scope] += 1
                if counts[scope] <= SAMPLE:
                    yield scope, article["id"], own.choice(concepts[kb_id])


def main(trials: Path, model: str = "en_chemid") -> None:
    nlp = spacy.load(model)
    linker_of(nlp).also = list(SCOPES)
    labels = srsly.read_json(LABELS) if LABELS.exists() else {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for scope, article, mention in sampled(nlp, list(srsly.read_gzip_jsonl(trials))):
        key = f"{article}:{mention.start_char}:{mention.kb_id_}"
        counts[scope][labels.get(key, "unlabelled")] += 1
        if key not in labels:
            text, start, end = mention.doc.text, mention.start_char, mention.end_char
            around = f"{text[max(start - 70, 0) : start]}[[{mention}]]{text[end : end + 50]}"
            print(scope, key, mention._.chem_name, " ".join(around.split()), sep="\t", flush=True)
    report = {
        scope.lower(): {verdict: found[verdict] for verdict in (*VERDICTS, "unlabelled")}
        for scope, found in sorted(counts.items())
    }
    srsly.write_json(RESULTS, report)
    print(srsly.json_dumps(report, indent=2))


if __name__ == "__main__":
    typer.run(main)
