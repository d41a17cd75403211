"""Every Ray here is a real one, in processes of its own."""

import os
import re
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from chemid_spacy.batch.job import Job
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.batch.ray_tasks import Recipe, loaded
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import NO_EXTRAS

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

# Every Python that Ray starts runs this first. It notes and stops any step off loopback.
GUARD = """
import os, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.bind"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        with open(os.path.join(os.path.dirname(__file__), "strayed"), "a") as file:
            print(event, host, sys.argv, file=file)
        raise OSError("not loopback")

sys.addaudithook(guard)
"""
RAYS_OWN = re.compile(r"\(raylet\)|\.cc:\d+:")
CLUSTER = """
from chemid_spacy.batch.ray_session import ray_session

with ray_session(None, 2) as context:
    print(context.address_info["gcs_address"], flush=True)
    input()
"""


@pytest.fixture
def guarded(plain_install, monkeypatch):
    (plain_install / "sitecustomize.py").write_text(GUARD)
    # pytest's own folders are too long for a socket's path.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("RAY_TMPDIR", folder)
        yield
    strayed = plain_install / "strayed"
    assert not strayed.exists(), strayed.read_text()


@pytest.fixture
def command(guarded, stub_model):
    def run(line):
        code = "from chemid_spacy.cli.main import main; main()"
        arguments = [sys.executable, "-c", code, *line.split(), "--model", stub_model]
        return subprocess.run(arguments, capture_output=True, text=True, timeout=600)

    return run


@pytest.fixture
def cluster(guarded):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd=os.sep, **pipes) as head:
        yield head.stdout.readline().strip()
        head.communicate("\n")


def test_a_local_ray_outlives_a_worker_and_changes_nothing(chemid, command, corpus, events):
    corpus("a.jsonl", 600, {70: None, 140: " ", 300: "DIE zinc"})
    Path("names").write_text("XY\tLAB:1")
    Path("blocked").write_text("urea")
    line = "tag a.jsonl --vocabulary names --block-list blocked --keep year --with cas"
    on_ray = command(f"{line} --ray --workers 1")
    # Once in the command, once in the worker, and once more when that is replaced.
    assert len(events("died")) == 1 and len(set(events("loaded"))) == len(events("loaded")) == 3
    alone = chemid(line)
    assert on_ray.stdout.splitlines() == alone.stdout.splitlines()
    ours = [line for line in on_ray.stderr.splitlines() if not RAYS_OWN.search(line)]
    assert (on_ray.returncode, ours) == (1, alone.stderr.splitlines())


def test_a_cluster_gives_up_on_a_deadly_article_and_later_goes_on(
    chemid, command, corpus, events, cluster
):
    assert cluster.startswith("127.0.0.1:")
    corpus("a.jsonl", 900, {5: None, 200: "DIE ALWAYS"})
    line = "tag a.jsonl --shard-size 50 --under Diuretics --also biologics -o"
    failed = command(f"{line} out --ray-address {cluster} --workers 1")
    assert failed.returncode == 2 and len(events("died")) == 3
    assert "error: 3 Ray workers in a row died at or after a.jsonl" in failed.stderr
    assert "Traceback" not in failed.stderr

    events("cured", add=True)
    Path("out/part-000001.jsonl").write_text("")
    resumed = command(f"{line} out --ray-address {cluster}")
    assert resumed.returncode == 1 and "is damaged" in resumed.stderr
    assert "Going on after" in resumed.stderr
    chemid(f"{line} whole")
    assert sorted(os.listdir("out")) == sorted(os.listdir("whole"))
    for name in os.listdir("whole"):
        assert Path("out", name).read_bytes() == Path("whole", name).read_bytes()

    # With many files the workers write the shards, and one of them dies in the middle of a file.
    Path("in").mkdir()
    for n in range(8):
        corpus(f"in/{n}.jsonl", 70, {n * 70 + 69: None} if n in (2, 7) else {}, first=n * 70)
    corpus("in/4.jsonl", 70, {345: "DIE zinc"}, first=280)
    Path(os.environ["STUB_EVENTS"], "died").unlink()
    line = "tag in --shard-size 50 -o"
    on_ray, alone = command(f"{line} many --ray-address {cluster}"), chemid(f"{line} one")
    assert len(events("died")) == 1 and on_ray.returncode == 1
    assert set(alone.stderr.splitlines()[:3]) < set(on_ray.stderr.splitlines())
    many, one = ([p.read_bytes() for p in sorted(Path(f).glob("part-*"))] for f in ("many", "one"))
    assert [shard.count(b"\n") for shard in many[:4]] == [50, 20, 50, 20]
    assert b"".join(many) == b"".join(one)
    assert len(os.listdir("many")) - len(many) == len(os.listdir("one")) - len(one)
    Path("many/part-000005.jsonl").write_text("")
    assert "558 articles in 16 shards" in chemid(f"{line} many").stderr
    assert Path("many/part-000005.jsonl").read_bytes() == many[5]


@pytest.mark.parametrize(("folder", "message"), [("", "differs"), ("absent", "cannot load")])
def test_a_worker_without_the_same_model_is_an_error(stub_model, folder, message):
    job = Job(
        Pipeline(str(stub_model / folder), (), (), None), None, None, False, "jsonl", "mention"
    )
    with pytest.raises(InputError, match=message):
        loaded(Recipe(job, NO_EXTRAS, "another digest", {}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("a.jsonl --ray-address 127.0.0.1:{port}", "no Ray answers at"),
        ("a.jsonl --ray-address ray://127.0.0.1:{port}", "takes the head's HOST:PORT"),
        ("- --ray", "standard input is not one"),
    ],
)
def test_refusals(chemid, corpus, options, message):
    corpus("a.jsonl", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = chemid("tag " + options.format(port=unused.getsockname()[1]), "zinc")
    assert result.exit_code == 2 and message in result.stderr
