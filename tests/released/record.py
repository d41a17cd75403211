"""Record what a release offers and stores: `python PATH/TO/record.py OUTPUT`.

This script fits release 0.4.0. Run it in a checkout of that release, with that checkout first on
PYTHONPATH and the `train` and `parquet` extras. A recording is never made again by later code,
since it stands for the files that users hold.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import spacy
import srsly
import surface
from chemid_spacy.pipes.mending import mend_entities
from chemid_spacy.training.recurrent.encode_corpora import encode_corpora
from chemid_spacy.training.recurrent.join_networks import join_networks
from chemid_spacy.training.recurrent.label_text import label_text
from chemid_spacy.training.recurrent.learn_words import learn_words
from chemid_spacy.training.recurrent.train_judge import train_judge
from chemid_spacy.training.recurrent.train_network import train_network
from spacy.cli.train import train
from typer.testing import CliRunner

from chemid_spacy.article.corrections.anchors import text_digest
from chemid_spacy.batch.writing import write_extracts
from chemid_spacy.cli.main import app
from chemid_spacy.pipes.corrections import add_corrections
from chemid_spacy.training.assemble import assemble
from chemid_spacy.training.data.convert import convert
from chemid_spacy.training.data.get_assets import get_assets
from chemid_spacy.training.data.prepare_smoke import write_smoke_data
from chemid_spacy.training.data.toy_encoder import write_toy_encoder
from chemid_spacy.training.experiments.assemble_paper import assemble_paper
from chemid_spacy.training.linker.build_lexicon import build_lexicon
from chemid_spacy.training.linker.train_biosyn import train_biosyn
from chemid_spacy.training.linker.train_linker import train_linker
from chemid_spacy.training.tagger.build_knowledge import build_knowledge
from chemid_spacy.training.tagger.export import export

TEXT = (
    "Curcumin and aspirin in runners\n\n"
    "Runners took curcumin (CUR) or caffeine with water. CUR lowered glucose, and "
    "acetylsalicylic acid raised calcium.\n\n"
    "Cells were fed dopamin in methanol, with cisplatin or XK-12."
)
FEATURE_TEXT = (
    "Hydrogen peroxide (HP) and NaCl\n\n"
    "HP, H2O2, Ca2+ or 3H-dopamine gave 12.5% β-D-glucose in NIH cells, but TP53 and Co did not."
)
# The toy corpus lacks these names, so the taggers are less sure of them, and disagree.
UNSEEN_TEXT = (
    "Swimmers took betaine or taurine before a race, and quinine with tonic.\n\n"
    "Mice received saline, lithium and zorbamide in butanol. Betaine lowered lactate."
)
ARTICLES = [
    "Rats received cisplatin in water.",
    "Cells made ethanol from glucose.",
    None,
    "Volunteers drank caffeine.",
    "Curcumin dissolves in methanol.",
]
CITED = """PMID- 990000001
DP  - 2019
TI  - Aspirin in runners.
LID - 10.5555/made-up.1 [doi]
AB  - Runners took aspirin, rituximab or analgesics with water.
JT  - Made-Up Examples in Sport
"""
DONE = ARTICLES[0]
CORRECTIONS = [
    {
        "action": "reject",
        "scope": "mention",
        "article": "article",
        "text": "CUR",
        "before": "caffeine with water. ",
        "after": " lowered glucose",
        "digest": text_digest(TEXT),
        "start": TEXT.index("CUR lowered"),
        "occurrence": [2, 2],
    },
    {"action": "link", "scope": "article", "article": "article", "text": "calcium", "id": "NIL"},
    {"action": "link", "scope": "article", "article": "another", "text": "glucose", "id": "NIL"},
    {"action": "reject", "scope": "everywhere", "text": "water"},
    {"action": "add", "scope": "everywhere", "text": "Cells", "id": "NIL", "label": "BIOLOGIC"},
    {"name": "caffeine", "id": "MESH:D003474"},
    {
        "action": "done",
        "article": "a0",
        "digest": text_digest(DONE),
        "mentions": [[14, 23, "MESH:D002945", "CHEMICAL"]],
    },
]
VOCABULARIES = {
    "names.csv": "name,id,preferred_name\nXK-12,LAB:12,zorbinib\n",
    "names.tsv": "name\tid\tblock\nXK-12\tLAB:12\t\nwater\t\ttrue\n",
    "block.txt": "water\n",
}
PIPELINES = "toy", "tuned", "customized", "corrected", "ensemble", "transformer", "paper"
OUTPUTS = "jsonl", "parquet", "xml", "json", "pubtator", "tsv", "csv", "spacy"
SHARDS = "tag articles.jsonl -o shards --shard-size 2 --model toy --vocabulary names.csv"
TYPED = "tag cited.nbib --model toy --also biologics --also drug-classes"


def record(output):
    project = Path.cwd()
    output.mkdir(parents=True)
    (output / "settings.txt").write_text("\n".join(surface.settings(project)) + "\n")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        train_pipelines(project)
        store(output)


def store(output):
    with chdir("stored"), patch("chemid_spacy.pipes.hybrid_linker.mend_entities", mend_nothing):
        write_files()
        (output / "results.json").write_text(json.dumps(results(), indent=1) + "\n")
    # Unlike git, tar keeps the inputs' times, which a shard folder checks. At this preset xz
    # looks far enough back to store the pipelines' common files once.
    with tarfile.open(output / "stored.tar.xz", "w:xz", preset=9) as archive:
        archive.add("stored", ".")


def mend_nothing(doc, *rest):
    """Later linkers neither add nor drop a tagger's mentions, so no result may rest on that."""
    before = [(e.start, e.end) for e in doc.ents]
    mend_entities(doc, *rest)
    assert [(e.start, e.end) for e in doc.ents] == before, doc.text


def train_pipelines(project):
    """Each is as its workflow saves it. `toy` is that of `all`, like the shipped pipeline."""
    assets, lexicon, docs = Path("assets"), Path("corpus/lexicon"), Path("corpus/docs")
    knowledge, linker, scores = Path("knowledge.npz"), Path("linker"), Path("scores.json")
    articles = write_smoke_data(project / "assets/smoke", Path("data"))
    srsly.write_jsonl("text.jsonl", ({"id": a.id, "text": a.text} for a in articles))
    write_toy_encoder(Path("encoder"), " ".join(article.text for article in articles))
    get_assets("data", assets)
    build_lexicon(assets, lexicon)
    build_knowledge(assets / "lexicon", knowledge, lexicon)
    convert(assets, docs)
    train_linker(assets, lexicon, linker, scores)

    config = project / "configs/pipeline.cfg"
    train_recurrent(project, assets, docs, knowledge)
    assemble(config, Path("judged/whole"), linker, Path("stored/toy"), Path("recurrent.yml"))

    overrides = {
        "paths.train": f"{docs}/nlm-chem-train.spacy",
        "paths.dev": f"{docs}/nlm-chem-dev.spacy",
        "paths.knowledge": str(knowledge),
        "components.chem_ner.model.name": "encoder",
        "training.max_steps": 150,
        "training.batcher.size": 2,
        "training.optimizer.learn_rate.initial_rate": 0.003,
    }
    train(project / "configs/tagger.cfg", Path("tagger"), overrides=overrides)
    export(trained := Path("tagger/model-last"), Path("int8"))
    assemble(config, Path("int8"), linker, Path("stored/transformer"))
    train_biosyn(assets, lexicon, Path("biosyn"), scores, "encoder", epochs=1)
    assemble_paper(trained, Path("biosyn"), Path("stored/paper"))


def train_recurrent(project, assets, docs, knowledge):
    """Narrow networks: a teacher and its student, joined, with their judge."""
    recipe, words, rows = Path("recurrent.yml"), Path("words"), Path("rows")
    narrow = {"network": {"width": 32, "hidden": 16, "depth": 2}}
    srsly.write_yaml(recipe, srsly.read_yaml(project / "configs/recurrent.yml") | narrow)
    learn_words(docs / "abstracts-train.spacy", knowledge, assets, words, "text.jsonl")
    encode_corpora(assets, docs.parent, words, rows)
    start, teachers, students, labelled = map(Path, ("start", "teachers", "students", "labelled"))
    train_network(start, recipe, "abstracts", words, rows, 50)
    train_network(teachers, recipe, "teachers", words, rows, 80, start)
    label_text(teachers, labelled, "text.jsonl")
    train_network(students, recipe, "students", words, rows, 60, start, labelled)
    join_networks(Path("joined"), [teachers, students])
    train_judge(Path("joined"), assets, docs, Path("judged"), Path("results"))


def write_files():
    lines = (json.dumps({"id": f"a{n}", "text": t}) if t else "{" for n, t in enumerate(ARTICLES))
    texts = {"article.txt": TEXT, "articles.jsonl": "\n".join(lines) + "\n", "cited.nbib": CITED}
    for name, text in (VOCABULARIES | texts | {"unseen.txt": UNSEEN_TEXT}).items():
        Path(name).write_text(text)
    srsly.write_jsonl("corrections.jsonl", CORRECTIONS)
    write_pipelines()
    for extension in OUTPUTS:
        chemid(f"tag article.txt --model toy -o tagged.{extension}")
    for extension in ("jsonl", "parquet", "xml", "spacy"):
        chemid(f"{TYPED} -o cited.{extension}")
    chemid(f"{TYPED} -o cited.tsv --keep year,journal --with unii,actions")
    chemid("tag article.txt --model toy -o chemicals.tsv --by chemical")
    chemid("tag article.txt --model toy --corrections corrections.jsonl -o corrected.jsonl")
    chemid("gold articles.jsonl --corrections corrections.jsonl -o gold.jsonl", status=1)
    Path("linked.tsv").write_text(chemid("link aspirin --model toy"))
    Path("linked.jsonl").write_text(chemid("link aspirin --model toy --json"))
    Path("scores.json").write_text(chemid("evaluate tagged.xml tagged.xml --json"))
    write_shards()


def write_pipelines():
    chemid("customize customized --model toy --vocabulary names.csv --block-list block.txt")
    docs = "../corpus/docs/nlm-chem"
    chemid(f"finetune {docs}-train.spacy --dev {docs}-dev.spacy --model toy --steps 20 -o tuned")

    add_corrections(nlp := spacy.load("toy"), "corrections.jsonl")
    nlp.to_disk("corrected")

    nlp = spacy.load("toy")
    ensemble = nlp.add_pipe("chem_ensemble", after="chem_ner")
    nlp.remove_pipe("chem_ner")
    for member in ("toy", "transformer", "tuned"):
        ensemble.add_member(member)
    nlp.to_disk("ensemble")


def write_shards():
    def fill_the_disk(extracts, path, *rest):
        if path.stem != "part-000000":
            raise OSError(28, os.strerror(28))
        write_extracts(extracts, path, *rest)

    with patch("chemid_spacy.batch.shards.write_extracts", fill_the_disk):
        chemid(SHARDS, status=2)
    shutil.copytree("shards", "half")
    chemid(SHARDS, status=1)
    Path("shards").rename("finished_shards")
    Path("half").rename("shards")


def results():
    """Each pipeline's mentions, the toy's with each vocabulary, and the networks' input."""
    found = {name: mentions(spacy.load(name)) for name in PIPELINES}
    for name in VOCABULARIES:
        linker = (nlp := spacy.load("toy")).get_pipe("hybrid_linker")
        (linker.add_block_list if name == "block.txt" else linker.add_vocabulary)(name)
        found[name] = mentions(nlp)
    for name in ("toy", "tuned", "ensemble"):
        found[f"{name} unseen"] = mentions(spacy.load(name), UNSEEN_TEXT)
    return found | {"features": features("toy"), "transformer features": features("transformer")}


def features(pipeline):
    rows = spacy.load(pipeline).get_pipe("chem_ner").encoder.encode(FEATURE_TEXT).rows
    return {"text": FEATURE_TEXT, "rows": [" ".join(map(str, row)) for row in rows]}


def mentions(nlp, text=TEXT):
    return [
        f"{e.text}|{e.kb_id_}|{e._.chem_name}|{e._.link_stage}|{e._.chem_confidence or 0:.3f}"
        for e in nlp(text).ents
    ]


def chemid(line, status=0):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
