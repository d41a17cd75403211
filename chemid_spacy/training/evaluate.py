"""Score the assembled pipeline."""

from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.tokens import DocBin

from chemid_spacy.evaluation.links import compare_stages, retired_ids
from chemid_spacy.evaluation.pipeline import score_pipeline, sweep_vote, tagged_by_label
from chemid_spacy.formats.bioc_files import read_annotated_bioc
from chemid_spacy.pipes.lexicons import linker_of
from chemid_spacy.training import corpora


def evaluate(pipeline: Path, assets: Path, docs: Path, metrics: Path) -> None:
    """Write the scores of PIPELINE on the dev and test articles to METRICS."""
    nlp = spacy.load(pipeline)
    component = linker_of(nlp)
    test = read_annotated_bioc(assets / corpora.NLM_CHEM_TEST)
    dev = corpora.read_nlm_chem(assets).dev
    abstracts = DocBin().from_disk(docs / "abstracts-dev.spacy").get_docs(nlp.vocab)
    report: dict[str, Any] = {
        # The linker holds the dev articles' aliases, so dev measures spans alone.
        "dev_span_f1_by_vote_threshold": {
            "with pooling": sweep_vote(nlp, dev, pooling=True),
            "without pooling": sweep_vote(nlp, dev, pooling=False),
        },
        "held_out_abstracts": tagged_by_label(nlp, abstracts),
        "nlm_chem_test": score_pipeline(nlp, test),
        "nlm_chem_test_gold_spans": compare_stages(
            [(article, component.linker) for article in test], component.threshold
        ),
        "nlm_chem_test_retired_ids": retired_ids(test, component.linker),
        "bc5cdr_test": score_pipeline(nlp, corpora.read_bc5cdr(assets, "Test")),
    }
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, report)
    for measure, scores in report["nlm_chem_test"].items():
        print(f"NLM-Chem test, {measure}: {scores}")
