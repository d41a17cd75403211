"""Repeat the analyses of Kim et al. 2022 on the dev articles."""

from pathlib import Path

from tqdm import tqdm

from chemid_spacy.evaluation.novelty import Seen
from chemid_spacy.evaluation.predictions import PAPER_THRESHOLD, Tagging
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.gather_sources import source_path
from chemid_spacy.training.experiments.ablation_tables import ablation_tables
from chemid_spacy.training.experiments.full_text_tables import full_text_tables
from chemid_spacy.training.experiments.linking_tables import headline_table, linking_tables
from chemid_spacy.training.experiments.runs import PIPELINE, read_runs
from chemid_spacy.training.linker.link_corpus import read_link_corpus
from chemid_spacy.training.linker.train_linker import without_fold
from chemid_spacy.training.tagger.folds import load_tagger, read_judge

_OPENING = """# The paper's analyses

`spacy project run analyse` writes this page; [the paper's method](../../../docs/paper.md) explains
it. Scores are percentages on the {dev} dev articles, which the taggers did not learn from, and
whose aliases the linker lacks. Unless a table names another, the tagger is that of `{stage}`.
In brackets are 95% bootstrap intervals over articles, paired for a difference. Each tagger is one
training run, so the intervals leave out the variation between runs."""


def analyse(
    assets: Path,
    docs: Path,
    ablations: Path,
    linker: Path,
    output: Path,
    stages: list[Path],
    judges: str = "",
    gpu: int = -1,
) -> None:
    """Write tables and plots to the folder OUTPUT.

    STAGES are pipelines that `spacy train` saved, without the dev articles. The last one's tagger
    is analysed in full, with its judge from the folder --judges if it has one.
    """
    runs, nlm_chem = read_runs(ablations), corpora.read_nlm_chem(assets)
    dev = nlm_chem.dev
    output.mkdir(parents=True, exist_ok=True)
    taggers = {stage.parent.as_posix(): load_tagger(stage, gpu) for stage in stages}
    longer = {name: Tagging.by(tagger, dev) for name, tagger in taggers.items()}
    last = list(taggers)[-1]
    taggers[last].judge = read_judge(Path(judges), corpora.DEV_FOLD) if judges else None
    pooled = Tagging.by(taggers[last], dev, pooling=True)
    short = {
        run: Tagging.by(load_tagger(ablations / run.name / PIPELINE, gpu), dev)
        for run in tqdm(runs, "Tagging", unit="run")
    }
    seen = {"": Seen.of(nlm_chem.train)} | {
        run.source: Seen.of(corpora.read_docs(source_path(run.source, docs)))
        for run in runs
        if run.source
    }
    component = HybridLinker().from_disk(linker)
    held_out = without_fold(component.linker, read_link_corpus(assets), corpora.DEV_FOLD)
    tables = [
        headline_table(dev, pooled.predicted(PAPER_THRESHOLD), held_out, component.threshold),
        *full_text_tables(longer[last], pooled, seen[""], output),
        *ablation_tables(short, longer, seen, output),
        *linking_tables(dev, held_out, component.threshold),
    ]
    opening = _OPENING.format(dev=len(dev), stage=stages[-1].parent.as_posix())
    page = "\n\n".join([opening, *(table.as_markdown() for table in tables)])
    (output / "README.md").write_text(page + "\n", encoding="utf-8")
    print(f"{len(tables)} tables in {output / 'README.md'}")
