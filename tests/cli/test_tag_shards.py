import gzip
import json
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tarfile
import time
from itertools import count
from multiprocessing.connection import wait
from pathlib import Path

import pytest

LINE = "tag in -o out --shard-size 40"
SIGNALLED = -signal.SIGKILL


@pytest.fixture(autouse=True)
def inputs(corpus):
    """300 records, of which 3 are bad, in two files and a package."""
    Path("in").mkdir()
    corpus("in/a.jsonl", 100, {5: None})
    with tarfile.open("in/b.tar.gz", "w:gz") as package:
        for n in range(100, 200):
            text = {110: "<", 190: "zinc STALL"}.get(n, "zinc")
            Path("member").write_text(f"<article><body><p>{text}</p></body></article>")
            package.add("member", f"{n}.nxml")
    corpus("in/c.jsonl", 100, {299: None}, first=200)


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


@pytest.fixture
def start(chemid):
    """Run a command line in a process that can be killed."""
    started = []

    def start(line, prepare=lambda: None):
        def run():
            prepare()
            Path("stderr").write_text((result := chemid(line)).stderr)
            sys.exit(result.exit_code)

        started.append(multiprocessing.get_context("fork").Process(target=run))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_shards_are_the_single_file_in_pieces(chemid):
    result = chemid(LINE)
    assert result.exit_code == 1 and "out is complete: 297 articles in 8 shards" in result.stderr
    shards = [content for name, content in contents().items() if name.startswith("part-")]
    assert [shard.count(b"\n") for shard in shards] == [40] * 7 + [17]
    assert b"".join(shards) == chemid("tag in --to jsonl").stdout_bytes
    skipped = Path("out/_chemid.skipped.txt").read_text().splitlines()
    assert [f"skipped: {line}" for line in skipped] == result.stderr.splitlines()[:3]
    assert chemid("evaluate out out").exit_code == 0


def test_a_complete_folder_is_left_alone_and_keeps_its_status(chemid, events):
    events("stalled", add=True)
    chemid(LINE)
    before, tagged = contents(), events("tagged")
    result = chemid(LINE)
    assert result.exit_code == 1 and "Skipped 3 " in result.stderr
    assert (contents(), events("tagged")) == (before, tagged)


@pytest.mark.parametrize(("to", "before", "after"), [("jsonl", 1, 3), ("parquet", 2, 1)])
def test_it_goes_on_after_kill_9(chemid, start, events, to, before, after):
    if to == "parquet":
        pytest.importorskip("pyarrow")
    process = start(f"{LINE} --to {to} --workers {before}")
    until(lambda: events("stalled") and Path(f"out/part-000002.{to}").exists())
    rival = chemid(f"{LINE} --to {to}")
    assert rival.exit_code == 2 and "another chemid is writing to out" in rival.stderr
    process.kill()
    until(lambda: process.exitcode == SIGNALLED)

    result = chemid(f"{LINE} --to {to} --workers {after}")
    assert result.exit_code == 1 and "Skipped 3 " in result.stderr
    assert result.stderr.startswith("Going on after") and "a.jsonl" not in result.stderr
    chemid(f"{LINE} --to {to} -o whole")
    assert contents() == contents("whole")
    # The workers inherited the other end of the sentinel, so it closes when the last has gone.
    events("go", add=True)
    assert wait([process.sentinel], timeout=120)


def test_it_goes_on_after_a_kill_at_any_step_of_writing(chemid, start):
    def die_at_sync():
        calls = count(1)
        os.fsync = lambda _: next(calls) == step and os.kill(os.getpid(), signal.SIGKILL)

    line = "tag in --shard-size 120 -o"
    chemid(f"{line} whole")
    for step in count(1):
        (process := start(f"{line} out{step}", die_at_sync)).join()
        if process.exitcode != SIGNALLED:
            break
        assert chemid(f"{line} out{step}").exit_code == 1
        assert contents(f"out{step}") == contents("whole")
    assert step > 10


@pytest.mark.parametrize("to", ["jsonl", "parquet"])
def test_it_goes_on_after_a_write_fails(chemid, corpus, start, to):
    if to == "parquet":
        pytest.importorskip("pyarrow")
    corpus("in/c.jsonl", 100, {250: os.urandom(50_000).hex()}, first=200)
    limit = (resource.RLIMIT_FSIZE, (30_000, 30_000))
    (process := start(f"{LINE} --to {to}", lambda: resource.setrlimit(*limit))).join()
    assert process.exitcode == 2 and "error: out: File too large" in Path("stderr").read_text()
    assert "Going on after 240 articles" in chemid(f"{LINE} --to {to}").stderr
    chemid(f"{LINE} --to {to} -o whole")
    assert contents() == contents("whole")


@pytest.mark.parametrize("options", ["", "--workers 2", "--to parquet"])
def test_damaged_shards_are_made_again_and_no_others(chemid, events, options):
    if "parquet" in options:
        pytest.importorskip("pyarrow")
    events("stalled", add=True)
    chemid(f"{LINE} {options}")
    before, tagged = contents(), len(events("tagged"))
    shards = sorted(Path("out").glob("part-*"))
    shards[0].write_bytes(b"")
    shards[2].write_bytes(before[shards[2].name][:-30])
    shards[3].write_bytes(before[shards[3].name][::-1])
    shards[7].write_bytes(b"")
    result = chemid(f"{LINE} {options}")
    assert result.exit_code == 1 and "Skipped 3 " in result.stderr
    assert result.stderr.count("is damaged") == 4 and contents() == before
    assert len(events("tagged")) - tagged == 3 * 40 + 17


def test_an_unfinished_folder_is_mended_and_finished(chemid):
    chemid(LINE)
    before = contents()
    last = Path("out/_chemid.shards.txt").read_text().splitlines()[4].split()
    stopped = {"shards": 5, "articles": 200, "skipped": 2, "complete": False}
    stopped["position"] = [*map(int, last[4:7])]
    Path("out/_chemid.json").write_text(json.dumps(json.loads(before["_chemid.json"]) | stopped))
    Path("out/part-000004.jsonl").write_text("")
    assert "Skipped 3 " in chemid(LINE).stderr and contents() == before


def articles(folder):
    return b"".join(data for name, data in contents(folder).items() if name.startswith("part-"))


@pytest.mark.parametrize("name", ["0.jsonl.gz", "ab.jsonl.gz", "z.jsonl.gz"])
@pytest.mark.parametrize("fault", ["absent", "empty", "cut", "garbled"])
def test_a_file_that_could_not_be_read_is_tried_again(chemid, corpus, events, name, fault):
    events("stalled", add=True)
    for path in ("in/b.tar.gz", "in/c.jsonl"):
        os.remove(path)
    corpus("in/a.jsonl", 9, {5: None})
    corpus("in/c.jsonl", 7, first=200)
    corpus("whole", 30, {1020: None}, first=1000)
    Path("in", name).symlink_to("../target")
    whole = gzip.compress(Path("whole").read_bytes())
    if fault != "absent":
        broken = {"empty": b"", "cut": whole[:-99], "garbled": whole[:10] + whole[:9:-1]}
        Path("target").write_bytes(broken[fault])
        os.utime("target", (0, 0))
    line = "tag in --shard-size 5 -o"
    assert chemid(f"{line} out").exit_code == 1
    tagged = events("tagged")
    assert "Nothing is left" in chemid(f"{line} out").stderr and events("tagged") == tagged

    Path("target").write_bytes(whole)
    os.utime("target", (0, 0))
    assert "out is complete: 44 articles" in chemid(f"{line} out").stderr
    chemid(f"{line} fresh")
    assert articles("out") == articles("fresh")
    out, fresh = (sorted(contents(f)["_chemid.skipped.txt"].split(b"\n")) for f in ("out", "fresh"))
    assert out == fresh and "Nothing is left" in chemid(f"{line} out").stderr


def test_a_shard_is_not_made_again_without_a_file_that_has_gone_bad(chemid):
    chemid(LINE)
    Path("out/part-000003.jsonl").write_text("")
    status = os.stat("in/b.tar.gz")
    Path("in/b.tar.gz").write_bytes(b"\x1f\x8b".ljust(status.st_size))
    os.utime("in/b.tar.gz", (0, status.st_mtime))
    result = chemid(LINE)
    assert result.exit_code == 2 and "since in/b.tar.gz cannot be read" in result.stderr


def test_pubmeds_revisions_and_deletions_pass_through_shards(chemid, table):
    def paper(pmid, title):
        citation = f"<PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article>"
        return f"<PubmedArticle><MedlineCitation>{citation}</MedlineCitation></PubmedArticle>"

    deletion = "<DeleteCitation><PMID>2</PMID></DeleteCitation>"
    files = [paper(1, "On zinc at length") + paper(2, "mannitol"), paper(1, "urea"), deletion]
    for number, records in enumerate(files):
        Path(f"{number}.xml").write_text(f"<PubmedArticleSet>{records}</PubmedArticleSet>")
    result = chemid("tag 0.xml 1.xml 2.xml -o out --shard-size 1")
    assert result.stderr.startswith("3 articles and 1 deletion:")
    assert [row["name"] for row in table("summarize out")] == ["Urea"]
    assert chemid("tag 2.xml -o 2.jsonl").exit_code == 0
    assert chemid("tag 2.xml -o 2.tsv").exit_code == 2


def test_a_summary_says_what_the_folder_lacks(chemid):
    Path("in/gone").symlink_to("unmounted")
    chemid(LINE)
    result = chemid("summarize out")
    assert result.exit_code == 1 and "out lacks 4 of the files or records" in result.stderr


def test_parquet_shards_of_an_earlier_release_get_todays_columns(chemid):
    pq = pytest.importorskip("pyarrow.parquet")
    chemid(line := f"{LINE} --to parquet")
    expected = pq.read_table("out")
    Path("out/_chemid.shards.txt").unlink()
    old = pq.read_table(first := "out/part-000000.parquet").to_pylist()
    for mention in (mention for row in old for mention in row["mentions"]):
        del mention["type"]
    pq.write_table(type(expected).from_pylist(old).select(["id", "text", "mentions"]), first)
    chemid(line)
    assert pq.read_table("out") == expected


def test_a_cut_shard_with_no_checksum_is_refused(chemid):
    chemid(LINE)
    Path("out/_chemid.shards.txt").unlink()
    assert "Nothing is left" in chemid(LINE).stderr
    Path("out/part-000001.jsonl").write_text('{"id"')
    result = chemid(LINE)
    assert result.exit_code == 2 and "part-000001.jsonl is cut short" in result.stderr


def test_a_folder_of_version_1_is_continued(chemid, corpus):
    corpus("a.jsonl", 3)
    os.utime("a.jsonl", (0, 1_700_000_000))
    Path("out").mkdir()
    Path("out/part-000000.jsonl").write_text("kept\n")
    Path("out/_chemid.json").write_text("""{"version": 1, "settings": {
        "inputs": "ad4cad2af2c6d896cee294fa7ddfa2f3d444721187facbd9455d0d6a2f1947fa",
        "from": null, "text-column": null, "references": false, "model": "en", "vocabulary": [],
        "block-list": [], "threshold": null, "to": "jsonl", "shard-size": 2},
        "position": [0, 0, 2], "shards": 1, "articles": 2, "skipped": 0, "complete": false}""")
    assert chemid("tag a.jsonl -o out --shard-size 2 --model blank:en").exit_code == 0
    assert Path("out/part-000000.jsonl").read_text() == "kept\n"
    assert json.loads(Path("out/part-000001.jsonl").read_text())["id"] == "2"


@pytest.mark.parametrize(
    ("options", "written", "message"),
    [
        ("", {"in/a.jsonl": "{}"}, "the input files"),
        ("", {"in/new.txt": "zinc"}, "the input files"),
        ("", {"names": "XY\tLAB:2"}, "--vocabulary changed"),
        ("", {"model/sentencizer": '{"punct_chars": ["!"]}'}, "give --model the pipeline that"),
        ("--threshold 0.5 --references", {}, "--references and --threshold changed"),
        ("--shard-size 7", {}, "--shard-size changed"),
        ("--encoding cp1252 --also biologics", {}, "--encoding and --also changed"),
        ("--keep year --with cas --under Diuretics", {}, "--keep and --with and --under changed"),
        ("", {"out/_chemid.json": '{"version": 2}'}, "needs a newer en_chemid"),
        ("", {"out/_chemid.json": '{"version": 1}'}, "is damaged"),
        ("", {"out/_chemid.json": None}, "holds other files"),
        ("", {"out/part-000003.jsonl": None}, "part-000003.jsonl is missing"),
    ],
)
def test_a_change_is_refused(chemid, stub_model, options, written, message):
    shutil.copytree(stub_model, "model")
    Path("names").write_text("XY\tLAB:1")
    chemid(line := f"{LINE} --vocabulary names --model model")
    for name, content in written.items():
        Path(name).unlink() if content is None else Path(name).write_text(content)
    before = contents()
    result = chemid(f"{line} {options}")
    assert result.exit_code == 2 and message in result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("in", "needs a folder"),
        ("in -o in/out", "is in the input in"),
        ("in -o member", "is a file"),
        ("in/a.jsonl -o in", "holds other files"),
        ("in -o out --to html", "jsonl or parquet"),
        ("- -o out", "standard input is not one"),
    ],
)
def test_what_cannot_be_sharded_is_refused(chemid, line, message):
    before = sorted(Path().rglob("*"))
    result = chemid(f"tag {line} --shard-size 5", "zinc")
    assert result.exit_code == 2 and message in result.stderr
    assert sorted(Path().rglob("*")) == before


def test_a_mistyped_input_does_not_claim_the_folder(chemid):
    assert chemid("tag typo.xml -o out --shard-size 5").exit_code == 2
    assert chemid("tag in/a.jsonl -o out --shard-size 50").exit_code == 1
    assert "typo" not in Path("out/_chemid.skipped.txt").read_text()


def test_a_folder_goes_on_without_the_kinds_of_file_that_its_release_left_out(chemid):
    chemid(LINE)
    before = contents()
    Path("in/export.ris").write_text("TY  - JOUR\nTI  - On zinc\nER  - \n")
    result = chemid(LINE)
    assert "files that it was begun with" in result.stderr and contents() == before
