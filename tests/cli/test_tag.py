import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin


@pytest.fixture(autouse=True)
def article(chemid):
    Path("a.txt").write_text("On zinc\n\nWe ate. It had urea and XY.\n")


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_the_default_is_a_table_on_standard_output(chemid):
    result = chemid("tag a.txt")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "article\tsection\tstart\tend\ttext\tids\tname\tscore\tsentence",
        "a\tTITLE\t3\t7\tzinc\tMESH:D015032\tZinc\t0.9\tOn zinc",
        "a\t\t24\t28\turea\tMESH:D014508\tUrea\t0.9\tIt had urea and XY.",
        "a\t\t33\t35\tXY\t\t\t\tIt had urea and XY.",
    ]
    assert result.stderr == "1 article: 3 mentions, 2 linked to 2 chemicals.\n"


def test_standard_input_to_jsonl(chemid):
    mention = {"start": 2, "end": 4, "text": "XY", "ids": [], "name": None, "score": None}
    assert json.loads(chemid("tag --to jsonl", "β XY").stdout) == {
        "id": "stdin",
        "text": "β XY",
        "mentions": [mention | {"section": "", "type": "CHEMICAL", "match": None}],
        **dict.fromkeys(["title", "year", "journal", "doi", "pmid"]),
    }
    assert "\n7\t" in chemid("tag - --from csv --text-column body", "id,body\n7,zinc").stdout


def test_html(chemid):
    assert chemid("tag a.txt -o OUT.HTML").exit_code == 0
    page = Path("OUT.HTML").read_text()
    assert page.lower().startswith("<!doctype html") and "D015032" in page


def test_many_articles_keep_their_order_and_words(chemid):
    texts = [f"zinc {number}" for number in range(450)]
    Path("b.csv").write_text("\n".join(["text", *texts]))
    chemid("tag b.csv -o out.spacy")
    docs = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert [(doc.text, doc.ents[0].kb_id_) for doc in docs] == [(t, "MESH:D015032") for t in texts]


def test_bad_input_is_named_and_the_rest_is_written(chemid):
    Path("in").mkdir()
    Path("in/b.jsonl").write_text('{\n{"id": "b", "text": "zinc"}')
    result = chemid("tag missing.txt in a.txt -o out.jsonl")
    assert result.exit_code == 1
    assert [record["id"] for record in records("out.jsonl")] == ["b", "a"]
    assert "missing.txt: No such file" in result.stderr and "b.jsonl: line 1:" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt -o old.tsv", "nothing was written"),
        ("old.tsv -o ./old.tsv", "is also an input"),
        (". -o old.tsv", "is also an input"),
        (". -o new.csv", "new.csv is in the input ."),
        ("a.txt --vocabulary old.tsv -o old.tsv", "is also an input"),
        ("a.txt -o out.xls", "name the format with --to"),
        ("a.txt -o no/out.tsv", "the folder no does not exist"),
        ("a.txt -o . --to tsv", "Is a directory"),
        ("a.txt -o out.xml --by chemical", "is for tsv and csv"),
        ("a.txt --threshold nan", "must be from 0 to 1"),
        ("a.txt --model no_such_model", "cannot load the pipeline no_such_model"),
        ("a.txt --model blank:en --threshold 0.5", "has no hybrid_linker"),
        ("a.txt --vocabulary old.tsv", "old.tsv, line 1: no id"),
        ("a.txt --block-list missing.txt", "missing.txt: No such file"),
    ],
)
def test_a_refusal_changes_no_file(chemid, arguments, message):
    Path("old.tsv").write_text("old")
    result = chemid(f"tag {arguments}")
    assert result.exit_code == 2 and message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "old.tsv"]
    assert Path("old.tsv").read_text() == "old"


@pytest.mark.parametrize("name", ["e.txt", "e.csv", "e.ris", "e.jsonl", "e.xml"])
def test_an_empty_export_replaces_nothing(chemid, name):
    Path(name).write_text(
        {"e.csv": "title,abstract\n", "e.xml": "<PubmedArticleSet/>"}.get(name, "")
    )
    Path("old.jsonl").write_text("old")
    result = chemid(f"tag {name} -o old.jsonl")
    assert result.exit_code == 2 and Path("old.jsonl").read_text() == "old"


def test_vocabularies_block_lists_and_the_threshold_reach_the_linker(chemid):
    for name, content in {"v1": "XY\tLAB:1", "v2": "ate\tLAB:2", "block": "urea"}.items():
        Path(name).write_text(content)
    chemid("tag a.txt -o out.jsonl --vocabulary v1 --vocabulary v2 --block-list block")
    ids = [mention["ids"] for mention in records("out.jsonl")[0]["mentions"]]
    assert ids == [["MESH:D015032"], ["LAB:2"], ["LAB:1"]]
    assert "0 linked" in chemid("tag a.txt --threshold 0.95").stderr


def test_a_repeated_id_is_pointed_out(chemid):
    Path("a.md").write_text("zinc")
    result = chemid("tag a.txt a.md")
    assert result.exit_code == 0 and "more than one article has the id a" in result.stderr


def test_only_the_first_repeated_ids_are_named(chemid, corpus):
    corpus("b.jsonl", 30)
    corpus("c.jsonl", 30)
    assert chemid("tag b.jsonl c.jsonl").stderr.count("c.jsonl: more than one article") == 10
