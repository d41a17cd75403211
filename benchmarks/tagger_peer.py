"""Compare the shipped tagger with another pipeline's, on corpora that neither learned from.

Usage: python benchmarks/tagger_peer.py PIPELINE, after the workflow's `convert` step.
"""

import sys
from pathlib import Path
from typing import Any

import spacy
import srsly

from chemid_spacy.training.tagger import panel

OUTPUT = Path(__file__).with_name("results") / "tagger_peer.json"


def main(peer: str) -> None:
    taggers: dict[str, Any] = {
        way: spacy.load(name, exclude=["hybrid_linker"]).get_pipe("chem_ner")
        for way, name in (("peer", peer), ("shipped", "en_chemid"))
    }
    report = {}
    for corpus, gold in panel.other_corpora(Path("assets"), Path("corpus/docs")).items():
        ways = {way: {a.id: tagger.find(a.text) for a in gold} for way, tagger in taggers.items()}
        report[corpus] = panel.measure(gold, ways)
    srsly.write_json(OUTPUT, report)
    print(OUTPUT.read_text())


if __name__ == "__main__":
    main(*sys.argv[1:])
