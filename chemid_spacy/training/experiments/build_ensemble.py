"""Make a pipeline in which the ablation runs' taggers vote."""

from pathlib import Path
from typing import cast

import spacy

from chemid_spacy.pipes.ensemble import Ensemble
from chemid_spacy.training.experiments.runs import PIPELINE, Members, ensemble_members, read_runs


def build_ensemble(pipeline: Path, ablations: Path, members: Members, output: Path) -> None:
    """Write PIPELINE to OUTPUT, with an ensemble of taggers from ABLATIONS for its chem_ner."""
    nlp = spacy.load(pipeline)
    ensemble = cast(Ensemble, nlp.add_pipe("chem_ensemble", after="chem_ner"))
    nlp.remove_pipe("chem_ner")
    # These taggers have no judge, so the vote has the paper's settings.
    nlp.replace_pipe("doc_majority_vote", "doc_majority_vote")
    runs = ensemble_members(read_runs(ablations), members)
    for run in runs:
        ensemble.add_member(ablations / run.name / PIPELINE)
    nlp.to_disk(output)
    print(f"{len(runs)} taggers vote in {output}")
