"""The commands, with the shipped pipeline."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from lxml import html
from typer.testing import CliRunner

from chemid_spacy.cli.main import app

SAMPLE = Path(__file__).parents[2] / "samples/article.txt"


@pytest.fixture
def chemid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, stdin=None: CliRunner().invoke(app, words, stdin, catch_exceptions=False)


def test_tags_the_sample_article(chemid):
    article = json.loads(chemid("tag", str(SAMPLE), "--to", "jsonl").stdout)
    links = {mention["text"]: mention["ids"] for mention in article["mentions"]}
    assert links["NAC"] == links["N-acetylcysteine"] == ["MESH:D000111"]
    assert "catalase" not in links


def test_the_readmes_two_commands_answer_a_search(chemid):
    shutil.copytree(SAMPLE.parent, "samples")
    readme = (SAMPLE.parents[1] / "README.md").read_text(encoding="utf-8")
    tag, summarize = re.findall(r"^\.venv/bin/chemid (.* -o .*)", readme, re.MULTILINE)
    assert chemid(*shlex.split(tag)).exit_code == chemid(*shlex.split(summarize)).exit_code == 0
    assert html.parse("summary.html").findtext(".//title") == "Chemicals"
    table = chemid(*shlex.split(summarize)[:-2], "--per", "year").stdout
    rows = csv.DictReader(table.splitlines(), delimiter="\t")
    years = [row["year"] for row in rows if row["name"] == "Isoniazid"]
    assert years == ["2019", "2020", "2022", "2023"]


def test_a_residue_is_under_its_chemical_class_but_under_no_drug_class(chemid):
    def under(name):
        text = "The conserved tryptophan residue was mutated. Patients took tryptophan daily."
        article = json.loads(chemid("tag", "--to", "jsonl", "--under", name, stdin=text).stdout)
        return [mention["start"] for mention in article["mentions"]]

    assert under("Antidepressive Agents") == [60]
    assert under("Amino Acids") == [14, 60]


def test_link_prints_a_table_whose_cells_stay_text(chemid):
    rows = [line.split("\t") for line in chemid("link", "aspirin", "=1+1").stdout.splitlines()]
    assert [row[:3] for row in rows] == [
        ["text", "ids", "name"],
        ["aspirin", "MESH:D001241", "Aspirin"],
        ["'=1+1", "", ""],
    ]


def test_link_reads_standard_input(chemid):
    lines = chemid(
        "link", "--json", stdin="\ufeffNaCl\r\n\r\nurea\r\n".encode()
    ).stdout.splitlines()
    assert [json.loads(line)["ids"] for line in lines] == [["MESH:D012965"], [], ["MESH:D014508"]]
    refused = chemid("link", stdin=b"caf\xe9ine")
    assert refused.exit_code == 2 and "not UTF-8" in refused.stderr


def test_a_curators_corrections_apply(chemid):
    Path("fix.jsonl").write_text('{"name": "urea", "block": true}\n{"name": "zinc", "id": "X:1"}\n')
    options = ("--to", "jsonl", "--vocabulary", "fix.jsonl")
    result = chemid("tag", *options, stdin="We added urea and zinc.")
    assert [(m["text"], m["ids"]) for m in json.loads(result.stdout)["mentions"]] == [
        ("zinc", ["X:1"])
    ]


def test_customize_saves_a_pipeline_and_replaces_nothing(chemid):
    Path("ctd.csv").write_text("# ChemicalName,ChemicalID\nzorbinib,MESH:C900003\n")
    assert chemid("customize", "mine", "--lexicon", "ctd.csv").exit_code == 0
    assert "MESH:C900003" in chemid("link", "zorbinib", "--model", "mine").stdout
    assert "already exists" in chemid("customize", "mine").stderr


def test_a_folder_of_shards_is_bound_to_its_corrections(chemid):
    Path("fix.jsonl").write_text('{"name": "urea", "block": true}\n')
    line = ("tag", str(SAMPLE), "-o", "out", "--shard-size", "1")
    assert chemid(*line, "--corrections", "fix.jsonl").exit_code == 0
    assert "--corrections changed" in chemid(*line).stderr
