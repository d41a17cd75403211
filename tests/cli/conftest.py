import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

from chemid_spacy.cli.main import app
from chemid_spacy.pipes import extensions  # noqa: F401
from chemid_spacy.pipes.tokenizer import ChemTokenizer


class StubLinker:
    """Tags and links whole tokens, with the real linker's settings."""

    def __init__(self):
        self.ids = {"zinc": "MESH:D015032", "urea": "MESH:D014508", "XY": "NIL"}
        self.threshold = 0.0

    def add_vocabulary(self, path):
        if "\t" not in path.read_text():
            raise ValueError(f"{path}, line 1: no id")
        self.ids.update([path.read_text().split()])

    def add_block_list(self, path):
        del self.ids[path.read_text().strip()]

    def __call__(self, doc):
        entities = []
        for token in doc:
            if kb_id := self.ids.get(token.text):
                kb_id = kb_id if self.threshold <= 0.9 else "NIL"
                entities.append(entity := Span(doc, token.i, token.i + 1, "CHEMICAL", kb_id=kb_id))
                if kb_id != "NIL":
                    entity._.chem_name, entity._.link_score = token.text.title(), 0.9
        doc.ents = entities
        return doc


@spacy.Language.factory("cli_stub_linker")
def make_stub_linker(nlp, name):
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
    """Run a command line in an empty folder; `tag` gets the stub pipeline."""
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=None):
        command, *arguments = line.split()
        model = ["--model", str(stub_model)] if command == "tag" else []
        return CliRunner().invoke(app, [command, *model, *arguments], stdin, catch_exceptions=False)

    return run
