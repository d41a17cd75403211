import csv
import json
import os
import shlex
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

from chemid_spacy.batch import running
from chemid_spacy.cli.main import app
from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.linking.own_facts import XREFS
from chemid_spacy.pipes import extensions  # noqa: F401
from chemid_spacy.pipes.tokenizer import ChemTokenizer


def note(event):
    """Leave this process's id where a test that asked for `events` finds it."""
    if folder := os.environ.get("STUB_EVENTS"):
        with Path(folder, event).open("a") as file:
            file.write(f"{os.getpid()}\n")


def misbehave(text):
    """Die or stall on an article that says so."""
    folder = Path(os.environ["STUB_EVENTS"])
    if "DIE" in text and not (folder / ("cured" if "ALWAYS" in text else "died")).exists():
        note("died")
        os.kill(os.getpid(), signal.SIGKILL)
    if "STALL" in text and not (folder / "stalled").exists():
        note("stalled")
        while not (folder / "go").exists():
            time.sleep(0.02)


TRACE, DIURETICS = "MESH:D014131", "MESH:D004232"
CONCEPTS = [
    Concept("MESH:D015032", "Zinc", xrefs={"cas": ["7440-66-6"]}, charge=0, actions=(TRACE,)),
    Concept(
        "MESH:D014508", "Urea", xrefs={"cas": ["57-13-6"]}, formula="CH4N2O", actions=(DIURETICS,)
    ),
    Concept(
        "MESH:D008353", "Mannitol", xrefs={"cas": ["69-65-8", "87-78-5"]}, actions=(DIURETICS,)
    ),
    Concept(TRACE, "Trace Elements", tree_numbers=("D27.505.696.494",)),
    Concept(DIURETICS, "Diuretics", tree_numbers=("D27.505.696.560",)),
]
LEXICON = Lexicon.build("stub", CONCEPTS)
WIDER = {
    "biologics": ("BIOLOGIC", {"insulin": "MESH:D007328"}),
    "drug-classes": ("DRUG_CLASS", {"diuretics": DIURETICS}),
}


class StubLinker:
    """Tags and links whole tokens, with the real linker's settings."""

    def __init__(self):
        self.ids = {"zinc": "MESH:D015032", "urea": "MESH:D014508", "XY": "NIL"}
        self.ids |= {"mannitol": "MESH:D008353", "ZnU": "MESH:D015032,MESH:D014508", "QZ": "NIL"}
        self.threshold, self.also = 0.0, ()
        self.linker = SimpleNamespace(dictionary=SimpleNamespace(lexicon=LEXICON))
        note("loaded")

    def concept(self, key):
        return next((concept for concept in CONCEPTS if key in (concept.id, concept.name)), None)

    def is_under(self, concept_id, broader, by_action=True):
        if not (broader := self.concept(broader)):
            raise ValueError("no such class")
        concept = self.concept(concept_id)
        return bool(concept) and broader.id in (concept.id, *concept.actions)

    def link_names(self, names):
        return [self._link(name) for name in names]

    def _link(self, text):
        ids = [each for each in self.ids.get(text, "NIL").split(",") if each != "NIL"]
        name, unii = ("Qzamide", "QZ1") if text in ("QZ", "Qzamide") else (None, None)
        name = "; ".join(c.name for c in map(self.concept, ids) if c) or name
        link = {"text": text, "ids": ids, "name": name, "score": 0.9, "stage": "stub", "unii": unii}
        return link | {"match": self.match_of(text, ids)}

    def match_of(self, name, ids):
        return None if ids in ([], "NIL") else "broader" if name == "ZnU" else "exact"

    def own_facts(self, name, ids, match):
        own = (match == "exact" and self.concept(ids[0])) or Concept("", "")
        xrefs = {key: own.xrefs.get(key, []) for key in XREFS}
        xrefs["unii"] = ["QZ1"] * (name in ("QZ", "Qzamide"))
        return xrefs | {"formula": own.formula, "charge": own.charge, "actions": own.actions}

    def add_vocabulary(self, path):
        if "\t" not in path.read_text():
            raise ValueError(f"{path}, line 1: no id")
        self.ids.update([path.read_text().split()])

    def add_block_list(self, path):
        del self.ids[path.read_text().strip()]

    def __call__(self, doc):
        if "STUB_EVENTS" in os.environ:
            note("tagged")
            misbehave(doc.text)
        entities = []
        for token in doc:
            if kb_id := self.ids.get(token.text):
                kb_id = kb_id if self.threshold <= 0.9 else "NIL"
                entities.append(entity := Span(doc, token.i, token.i + 1, "CHEMICAL", kb_id=kb_id))
                link = self._link(token.text)
                entity._.link_score, entity._.unii = 0.9, link["unii"]
                entity._.link_match = link["match"] if kb_id != "NIL" else None
                if kb_id != "NIL" or link["unii"]:
                    entity._.chem_name = link["name"] or token.text.title()
            for label, ids in map(WIDER.get, self.also):
                if token.text in ids:
                    entities.append(Span(doc, token.i, token.i + 1, label, kb_id=ids[token.text]))
        doc.ents = entities
        return doc


@spacy.Language.factory("cli_stub_linker")
def make_stub_linker(nlp, name):
    if not Span.has_extension("unii"):
        Span.set_extension("unii", default=None)
    return StubLinker()


@pytest.fixture(scope="session")
def stub_model(tmp_path_factory):
    tokenizer = {"@tokenizers": "chemid.Tokenizer.v1"}
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer}})
    assert isinstance(nlp.tokenizer, ChemTokenizer)
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("cli_stub_linker", name="hybrid_linker")
    nlp.to_disk(path := tmp_path_factory.mktemp("stub"))
    return path


@pytest.fixture
def chemid(stub_model, tmp_path, monkeypatch):
    """Run a command line in an empty folder; those that take a model get the stub pipeline."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(running, "usable_cores", lambda: 4)

    def run(line, stdin=None):
        command, *arguments = shlex.split(line)
        model = ["--model", str(stub_model)] if command in ("tag", "link", "summarize") else []
        return CliRunner().invoke(app, [command, *model, *arguments], stdin, catch_exceptions=False)

    return run


@pytest.fixture
def events(stub_model, tmp_path_factory, monkeypatch):
    """The ids of the processes that noted an event. Calling it with `add` notes one."""
    monkeypatch.setenv("STUB_EVENTS", str(folder := tmp_path_factory.mktemp("events")))

    def events(name, add=False):
        if add:
            note(name)
        return [*map(int, (folder / name).read_text().split())] if (folder / name).exists() else []

    return events


@pytest.fixture
def corpus(chemid):
    """Write articles 0, 1, 2… as JSONL. `special` maps a number to a text, or None for bad JSON."""

    def write(name, count, special=None, first=0):
        texts = {
            n: f"On zinc {n}\n\nβ urea and XY, {n * 7919:x}." for n in range(first, first + count)
        }
        lines = (
            "{" if text is None else json.dumps({"id": n, "text": text})
            for n, text in (texts | (special or {})).items()
        )
        Path(name).write_text("\n".join(lines))

    return write


@pytest.fixture
def plain_install(tmp_path_factory, monkeypatch):
    """New Pythons find the stub linker, and no torch, which takes seconds to import."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "torch.py").write_text("raise ImportError")
    (folder / "stub_linker.py").write_bytes(Path(__file__).read_bytes())
    for name, entry_points in {
        "stub_linker": "[spacy_factories]\ncli_stub_linker = stub_linker:make_stub_linker",
        "spacy_transformers": "",
    }.items():
        (info := folder / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1")
        (info / "entry_points.txt").write_text(entry_points)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.fixture
def papers(chemid):
    """Write objects as JSONL."""

    def write(name, *records):
        Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))

    return write


@pytest.fixture
def table(chemid):
    """Run a command line that must succeed, and give its table as a dict for each row."""

    def run(line, stdin=None):
        result = chemid(line, stdin)
        assert result.exit_code == 0, result.stderr
        return list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))

    return run


@pytest.fixture
def sheets():
    """A workbook's values, by sheet and row."""
    return lambda path: {sheet.title: [*sheet.values] for sheet in openpyxl.load_workbook(path)}
