import sys

import pytest
import spacy
from typer.testing import CliRunner

from chemid_spacy import use_gpu
from chemid_spacy.cli.main import app

TEXT = "Rats received curcumin (CUR) in ethanol. CUR reduced the swelling. " * 40


def tag(*options):
    return CliRunner().invoke(app, ["tag", "--gpu", *options], "Aspirin.")


@pytest.fixture
def torch():
    pytest.importorskip("spacy_transformers", reason="needs the train extra")
    return pytest.importorskip("torch")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_finds_what_the_graph_finds_and_the_graph_is_saved(shipped, torch, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")
    nlp = spacy.load("en_chemid")
    use_gpu(nlp, device)
    tagger = nlp.get_pipe("chem_ner")
    expected, found = ([(e.start, e.kb_id_) for e in p(TEXT).ents] for p in (shipped, nlp))
    assert len(found) == 160 and found == expected
    assert not tagger.model.shims[0]._sessions
    assert tagger.to_bytes() == shipped.get_pipe("chem_ner").to_bytes()


def test_without_cuda_the_error_says_what_to_install(torch, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    result = tag()
    assert result.exit_code == 2 and "a CUDA build of torch" in result.stderr


def test_without_torch_the_error_names_the_extra(blank, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(RuntimeError, match=r"install en_chemid\[train\]"):
        use_gpu(blank)


@pytest.mark.parametrize("options", [["--workers", "2"], ["--ray"]])
def test_one_gpu_takes_one_process(options):
    result = tag(*options)
    assert result.exit_code == 2 and "runs in one process" in result.stderr
