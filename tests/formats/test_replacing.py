import os
import sys

import pytest

from chemid_spacy.formats import replacing as module

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux's files")


@pytest.fixture(params=["nameless", "named"])
def replacing(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(module, "_nameless_file", lambda folder: None)
    return module.replacing


def test_a_file_is_replaced_whole_or_not_at_all(replacing, tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    path.chmod(0o600)
    with pytest.raises(KeyError), replacing(path) as file:
        file.write(b"half")
        raise KeyError
    assert (os.listdir(tmp_path), path.read_bytes()) == (["a"], b"old")
    with replacing(path) as file:
        file.write(b"new")
    assert (os.listdir(tmp_path), path.read_bytes()) == (["a"], b"new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_killed_runs_file_is_removed_and_a_living_ones_is_not(replacing, tmp_path):
    (tmp_path / ".chemid-dead.part").write_bytes(b"half")
    with replacing(tmp_path / "a") as first:
        first.write(b"1")
        first.flush()
        with replacing(tmp_path / "b") as second:
            second.write(b"2")
    assert sorted(os.listdir(tmp_path)) == ["a", "b"]
