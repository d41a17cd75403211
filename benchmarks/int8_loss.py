"""Compare the shipped tagger on dev with its float32 original at twice the windows.

Usage: python benchmarks/int8_loss.py, after the workflow's `assemble` step.
"""

from pathlib import Path

import spacy

from chemid_spacy.evaluation.pipeline import span_counts
from chemid_spacy.training import corpora


def main() -> None:
    dev = corpora.read_nlm_chem(Path("assets")).dev
    nlp = spacy.load("en_chemid", disable=["chem_ner", "hybrid_linker"])
    original = spacy.load("training/finetune/model-last", config={"components.chem_ner.stride": 48})
    for name, source in (("float32, stride 48", original), ("shipped", nlp)):
        tagger = source.get_pipe("chem_ner")
        docs = (nlp(tagger(nlp.make_doc(article.text))) for article in dev)
        print(name, span_counts(dev, docs).as_dict())


if __name__ == "__main__":
    main()
