"""One real `chemid serve`, with the shipped pipeline and a component that misbehaves on request."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from spacy.util import load_config

import en_chemid

TROUBLE = """
import os, pathlib, time
from spacy.language import Language

@Language.component("trouble")
def trouble(doc):
    if "DIE" in doc.text:
        os.kill(os.getpid(), 9)
    if "RAISE" in doc.text:
        raise KeyError(doc.text)
    if "STALL" in doc.text:
        pathlib.Path(__file__).with_name(f"stalled-{os.getpid()}").touch()
        time.sleep(600)
    return doc
"""


def troubled_pipeline(folder):
    """Python finds the component in `folder`, and no torch, which takes seconds to import."""
    (folder / "torch.py").write_text("raise ImportError")
    (folder / "trouble.py").write_text(TROUBLE)
    points = {"trouble": "[spacy_factories]\ntrouble = trouble:trouble", "spacy_transformers": ""}
    for name, text in points.items():
        (info := folder / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1")
        (info / "entry_points.txt").write_text(text)
    (model := folder / "model").mkdir()
    for path in Path(en_chemid.__file__).parent.iterdir():
        (model / path.name).symlink_to(path)
    config = load_config(model / "config.cfg")
    config["nlp"]["pipeline"].append("trouble")
    config["components"]["trouble"] = {"factory": "trouble"}
    (model / "config.cfg").unlink()
    config.to_disk(model / "config.cfg")
    return model


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    for name in ("fastapi", "uvicorn", "python_multipart"):
        pytest.importorskip(name, reason="needs the server extra")
    site, temporary = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("t")
    (site / "names.tsv").write_text("name\tid\nmix B\tLAB:7\n")
    code = "from chemid_spacy.cli.main import main; main()"
    options = ["--model", troubled_pipeline(site), "--vocabulary", site / "names.tsv"]
    line = [sys.executable, "-c", code, *"serve --port 0 --workers 1 --max-mb 1".split(), *options]
    paths = os.pathsep.join([str(site), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths, "TMPDIR": str(temporary)}
    with subprocess.Popen(line, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", first := process.stderr.readline())
            assert url, first + process.stderr.read()
            yield SimpleNamespace(url=url[0], site=site, temporary=temporary)
        finally:
            process.terminate()
        assert "secret" not in process.stderr.read()
    assert process.returncode == 143 and not [*temporary.glob("chemid*")]


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    return wait
