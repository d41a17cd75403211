"""Score the assembled pipeline."""

from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.tokens import DocBin

from chemid_spacy.evaluation.links import compare_stages, retired_ids
from chemid_spacy.evaluation.novelty import Seen
from chemid_spacy.evaluation.pipeline import score_head, score_pipeline, tagged_by_label
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.gpu import use_gpu
from chemid_spacy.pipes.lexicons import linker_of
from chemid_spacy.tagging import heads
from chemid_spacy.training.data import corpora


def evaluate(
    pipeline: Path,
    assets: Path,
    docs: Path,
    metrics: Path,
    dev_held_out: bool = False,
    gpu: int = -1,
    seen: list[Path] | None = None,
) -> None:
    """Write the test scores of PIPELINE to METRICS.

    Give --seen for each DocBin that its tagger learned from, beside NLM-Chem, and
    --dev-held-out if it did not learn from the dev articles.
    """
    nlp = spacy.load(pipeline)
    if gpu >= 0:
        use_gpu(nlp, f"cuda:{gpu}")
    component = linker_of(nlp)
    test = read_annotated_bioc(assets / corpora.NLM_CHEM_TEST)
    corpus = corpora.read_nlm_chem(assets)
    nlm_chem = Seen.of(corpus.train if dev_held_out else corpus.train + corpus.dev)
    bc5cdr = Seen.of(a for s in ("Training", "Development") for a in corpora.read_bc5cdr(assets, s))
    others = Seen.of(article for path in seen or () for article in corpora.read_docs(path))
    everything = {"all training data": nlm_chem | others}
    abstracts = DocBin().from_disk(docs / "abstracts-dev.spacy").get_docs(nlp.vocab)
    report: dict[str, Any] = {
        "held_out_abstracts": tagged_by_label(nlp, abstracts),
        "nlm_chem_test": score_pipeline(
            nlp, test, {"NLM-Chem": nlm_chem} | everything, by_part=True
        ),
        "nlm_chem_test_gold_spans": compare_stages(
            [(article, component.linker) for article in test], component.threshold
        ),
        "nlm_chem_test_retired_ids": retired_ids(test, component.linker),
        "bc5cdr_test": score_pipeline(
            nlp, corpora.read_bc5cdr(assets, "Test"), {"BC5CDR": bc5cdr} | everything
        ),
    }
    shared = {article.id for article in corpora.read_drugprot(assets)}
    chemdner = [a for a in corpora.read_chemdner(assets, "evaluation") if a.id not in shared]
    tagger = dict(nlp.pipeline).get("chem_ner")
    # Only a tagger with a judge has been through the stages that teach that head.
    if chemdner and isinstance(tagger, ChemNer) and tagger.judge:
        report["chemdner_evaluation"] = score_head(tagger, heads.CHEMDNER, chemdner)
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, report)
    for measure, scores in report["nlm_chem_test"].items():
        print(f"NLM-Chem test, {measure}: {scores}")
