"""What makes full text hard for one tagger, and what the vote does about it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from chemid_spacy.article.model import Article
from chemid_spacy.evaluation.bootstrap import f1, macro, percent, precision, recall
from chemid_spacy.evaluation.consistency import inconsistent_phrases
from chemid_spacy.evaluation.errors import tagging_errors
from chemid_spacy.evaluation.novelty import KINDS, Seen, novelty_counts
from chemid_spacy.evaluation.parts import ABSTRACT, BODY, WHOLE, in_part
from chemid_spacy.evaluation.predictions import NO_VOTE, PAPER_THRESHOLD, THRESHOLDS, Tagging
from chemid_spacy.evaluation.scorer import Counts, by_article
from chemid_spacy.training.experiments.plots import plot_sweep
from chemid_spacy.training.experiments.tables import Table, difference, error_table, value

_STANDARD, _POOLED = "standard", "judge and vote"
_STATISTICS = (precision, recall, f1, recall, recall, recall)

Systems = Mapping[str, Sequence[Article]]


def full_text_tables(plain: Tagging, pooled: Tagging, seen: Seen, folder: Path) -> Iterator[Table]:
    gold = plain.gold
    systems = {
        _STANDARD: plain.predicted(),
        "vote": plain.predicted(PAPER_THRESHOLD),
        _POOLED: pooled.predicted(PAPER_THRESHOLD),
    }
    yield from _by_part(gold, systems, seen)
    yield _inconsistency({"gold labels": gold, **systems})
    yield _sweep({"without the judge": plain, "with the judge": pooled}, folder)
    pairs = zip(gold, systems[_POOLED], strict=True)
    errors = (error for pair in pairs for error in tagging_errors(*pair))
    yield error_table("Tagging errors", "With the judge and the vote.", errors)


def _by_part(gold: Sequence[Article], systems: Systems, seen: Seen) -> Iterator[Table]:
    counts: dict[tuple[str, str], list[list[Counts]]] = {}
    for part in (WHOLE, ABSTRACT, BODY):
        for system, predicted in systems.items():
            pair = in_part(gold, part), in_part(predicted, part)
            counts[part, system] = [by_article(*pair)] * 3 + [*novelty_counts(*pair, seen).values()]

    def change(name: str, key: tuple[str, str], baseline: tuple[str, str]) -> list[str]:
        return [name, *map(difference, _STATISTICS, counts[key], counts[baseline])]

    columns = ["Precision", "Recall", "F1", *KINDS]
    sizes = {
        part: "/".join(f"{sum(each, Counts()).gold:,}" for each in counts[part, _STANDARD][3:])
        for part in (ABSTRACT, BODY)
    }
    yield Table(
        "Abstract against body (Tables 2 and 9)",
        f"Mem, Syn and Con are recalls. The abstracts hold {sizes[ABSTRACT]} such mentions, "
        f"and the bodies {sizes[BODY]}.",
        ["Part", "Tagger", *columns],
        [[*key, *map(value, _STATISTICS, each)] for key, each in counts.items()],
    )
    rows = [change("body, less abstract", (BODY, _STANDARD), (ABSTRACT, _STANDARD))]
    for part, system in counts:
        if system != _STANDARD:
            rows.append(change(f"{part}: {system}", (part, system), (part, _STANDARD)))
    yield Table("Their differences", "From the standard tagger.", ["", *columns], rows)


def _inconsistency(systems: Systems) -> Table:
    counts = {
        system: [[*map(inconsistent_phrases, in_part(articles, p))] for p in (ABSTRACT, BODY)]
        for system, articles in systems.items()
    }
    share = macro(recall)
    rows = [
        [system, value(share, abstract), value(share, body), difference(share, body, abstract)]
        + [difference(share, body, counts[_STANDARD][1])]
        for system, (abstract, body) in counts.items()
    ]
    return Table(
        "Inconsistency (Table 3)",
        "The percentage of an article's marked phrases that also stand unmarked, as a mean over "
        "articles.",
        ["", "Abstract", "Body", "Body, less abstract", "Body, less standard"],
        rows,
    )


def _sweep(taggings: Mapping[str, Tagging], folder: Path) -> Table:
    sweeps = {name: tagging.sweep() for name, tagging in taggings.items()}
    rows = [[label] for label in (NO_VOTE, *map(str, THRESHOLDS))]
    for sweep in sweeps.values():
        for row, counts in zip(rows, sweep.values(), strict=True):
            row += [value(f1, counts), difference(f1, counts, sweep[NO_VOTE])]
    curves = {name: [percent(f1, c) for c in each.values()] for name, each in sweeps.items()}
    plot_sweep(THRESHOLDS, curves, folder / "threshold.svg")
    header = ["τ", *(cell for name in sweeps for cell in (f"F1 {name}", "Gain"))]
    return Table("The vote's threshold (Figure 3)", "", header, rows, "threshold.svg")
