"""Compare the ablation runs: sources, ensembles and encoders."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from chemid_spacy.evaluation.bootstrap import f1, percent, recall
from chemid_spacy.evaluation.novelty import KINDS, Seen, novelty_counts
from chemid_spacy.evaluation.predictions import PAPER_THRESHOLD, Tagging
from chemid_spacy.evaluation.scorer import Counts
from chemid_spacy.training.experiments.plots import plot_novelty
from chemid_spacy.training.experiments.runs import Members, Run, ensemble_members
from chemid_spacy.training.experiments.tables import Table, difference, scores, value

Runs = Mapping[Run, Tagging]


def ablation_tables(
    runs: Runs, longer: Mapping[str, Tagging], seen: Mapping[str, Seen], folder: Path
) -> Iterator[Table]:
    """The first run is the standard. `seen` has each source, and NLM-Chem under the empty name."""
    standard = next(iter(runs))
    singles = {
        _label(run, standard): tagging.counts()
        for run, tagging in runs.items()
        if run.encoder == standard.encoder
    }
    yield _comparison(
        "Sources and ensembles (Table 7)",
        f"Short schedules: {standard.steps} steps on NLM-Chem, after as many on the source. "
        "No judge, and no vote unless it is named. The last rows are the workflow's own stages, "
        "on their full schedules.",
        singles | _ensembles(runs) | {name: each.counts() for name, each in longer.items()},
    )
    yield _transfer(runs, seen, folder)
    yield _comparison(
        "Encoders (Table 6)",
        f"Each trained as the standard tagger is: {standard.steps} steps.",
        {
            run.encoder + ("" if run.reads_features else ", with no features"): tagging.counts()
            for run, tagging in runs.items()
            if not run.seed and not run.source
        },
    )


def _label(run: Run, standard: Run) -> str:
    if run.reads_features != standard.reads_features:
        return "linear head alone, no features"
    return f"+ {run.source}" if run.source else f"standard, seed {run.seed}"


def _ensembles(runs: Runs) -> dict[str, list[Counts]]:
    votes = {
        f"ensemble of {len(members)}, {kind}": Tagging.by_majority([runs[run] for run in members])
        for kind in Members
        if (members := ensemble_members(list(runs), kind))
    }
    return {name: tagging.counts() for name, tagging in votes.items()} | {
        f"{name}, with the vote": tagging.counts(PAPER_THRESHOLD) for name, tagging in votes.items()
    }


def _comparison(title: str, note: str, counts: Mapping[str, list[Counts]]) -> Table:
    first = next(iter(counts.values()))
    rows = [[name, *scores(each), difference(f1, each, first)] for name, each in counts.items()]
    return Table(title, note, ["", "Precision", "Recall", "F1", "F1, less the first row"], rows)


def _transfer(runs: Runs, seen: Mapping[str, Seen], folder: Path) -> Table:
    standard = next(iter(runs.values()))
    baseline = standard.predicted()
    rows, bars = [], {}
    for run in (run for run in runs if run.source):
        before, after = (
            novelty_counts(standard.gold, predicted, seen[""] | seen[run.source])
            for predicted in (baseline, runs[run].predicted())
        )
        for kind in KINDS:
            recalls = [value(recall, counts[kind]) for counts in (before, after)]
            size = f"{sum(before[kind], Counts()).gold:,}"
            gain = difference(recall, after[kind], before[kind])
            rows.append([run.source, kind, size, *recalls, gain])
        bars[run.source] = {
            name: [percent(recall, counts[kind]) for kind in KINDS]
            for name, counts in (("standard", before), ("transfer", after))
        }
    plot_novelty(KINDS, bars, folder / "transfer.svg")
    return Table(
        "Recall with the source counted as seen (Figure 4)",
        "A source without ids adds spellings only.",
        ["Source", "Kind", "Mentions", "Standard", "Transfer", "Gain"],
        rows,
        "transfer.svg",
    )
