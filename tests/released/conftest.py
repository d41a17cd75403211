import json
import os
import shutil
import tarfile
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chemid_spacy.cli.main import app

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(path.name for path in HERE.glob("v*")))
def release(request):
    """The folder of each recording. A test that parametrises this indirectly picks its own."""
    return HERE / request.param


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    @cache
    def unpack(release):
        with tarfile.open(release / "stored.tar.xz") as archive:
            archive.extractall(folder := tmp_path_factory.mktemp(release.name), filter="data")
        return folder

    return unpack


@pytest.fixture
def stored(release, unpacked, tmp_path, monkeypatch):
    """Work among the files that the release stored. `record.py` says how the newest were made."""
    for path in unpacked(release).iterdir():
        if path.is_dir():
            # The pipelines are large, and no test writes to them.
            copy = os.link if (path / "config.cfg").exists() else shutil.copy2
            shutil.copytree(path, tmp_path / path.name, copy_function=copy)
        else:
            shutil.copy2(path, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def results(release):
    return json.loads((release / "results.json").read_text(encoding="utf-8"))


@pytest.fixture
def chemid(stored):
    def run(line, status=0):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
