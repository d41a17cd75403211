"""Score the assembled pipeline."""

from pathlib import Path
from typing import Any

import spacy
import srsly

from chemid_spacy.evaluation.links import compare_stages
from chemid_spacy.evaluation.pipeline import score_pipeline, sweep_vote
from chemid_spacy.formats.bioc_files import read_annotated_bioc
from chemid_spacy.pipes.lexicons import linker_of
from chemid_spacy.training import corpora


def evaluate(pipeline: Path, assets: Path, metrics: Path) -> None:
    """Write the scores of PIPELINE on the dev and test articles to METRICS."""
    nlp = spacy.load(pipeline)
    component = linker_of(nlp)
    test = read_annotated_bioc(assets / corpora.NLM_CHEM_TEST)
    report: dict[str, Any] = {
        # The linker holds the dev articles' aliases, so dev measures spans alone.
        "dev_span_f1_by_vote_threshold": sweep_vote(nlp, corpora.read_nlm_chem(assets).dev),
        "nlm_chem_test": score_pipeline(nlp, test),
        "nlm_chem_test_gold_spans": compare_stages(
            [(article, component.linker) for article in test], component.threshold
        ),
        "bc5cdr_test": score_pipeline(nlp, corpora.read_bc5cdr(assets, "Test")),
    }
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, report)
    for measure, scores in report["nlm_chem_test"].items():
        print(f"NLM-Chem test, {measure}: {scores}")
