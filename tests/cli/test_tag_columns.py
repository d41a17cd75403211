"""--keep, --with, --under and --also, and the workbook."""

import json
from pathlib import Path

import openpyxl
import pytest

from chemid_spacy.formats.metadata import IDENTITY_KEYS

ALL = "--keep year,Cited --with cas,actions,charge --under Diuretics --also drug-classes"


@pytest.fixture(autouse=True)
def articles(papers):
    papers(
        "a.jsonl",
        {"id": "a", "text": "zinc and urea, then QZ", "year": 2020, "cited": 3, "name": "first"},
        {"id": "b", "text": "ZnU, mannitol, insulin or diuretics"},
    )


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize("by", ["mention", "chemical"])
def test_kept_columns_are_in_each_row_and_replace_none(table, by):
    rows = table(f"tag a.jsonl --keep year,Cited --keep name --by {by}")
    assert list(rows[0])[-3:] == ["year", "Cited", "article_name"]
    assert cells(rows, "name", "year", "Cited", "article_name")[0] == ("Zinc", "2020", "3", "first")
    assert rows[-1]["year"] == ""


def test_a_record_has_the_citation_and_only_the_kept_columns(chemid):
    plain, kept = (
        json.loads(chemid(f"tag a.jsonl --to jsonl {options}").stdout.splitlines()[0])
        for options in ("", "--keep cited")
    )
    assert plain["year"] == 2020 and kept == plain | {"cited": 3} != plain


def test_a_column_that_no_article_has_is_pointed_out(chemid):
    stderr = chemid("tag a.jsonl --keep yaer,cited").stderr
    assert stderr.count("warning") == 1 and "--keep yaer: no article has that" in stderr


def test_with_adds_what_is_known_of_each_mention(table):
    rows = table("tag a.jsonl --with cas,actions --with formula,unii")
    assert cells(rows, "text", "cas", "actions", "formula", "unii") == [
        ("zinc", "7440-66-6", "Trace Elements", "", ""),
        ("urea", "57-13-6", "Diuretics", "CH4N2O", ""),
        ("QZ", "", "", "", "QZ1"),
        ("ZnU", "", "", "", ""),
        ("mannitol", "69-65-8|87-78-5", "Diuretics", "", ""),
    ]
    rows = table("tag a.jsonl --with formula,unii --by chemical")
    assert cells(rows, "formula", "unii")[1:5] == [
        ("CH4N2O", ""),
        ("", "QZ1"),
        ("", ""),
        ("CH4N2O", ""),
    ]


def test_under_keeps_only_that_class(table, chemid):
    assert cells(table("tag a.jsonl --under Diuretics"), "text") == [
        ("urea",),
        ("ZnU",),
        ("mannitol",),
    ]
    rows = table("tag a.jsonl --under MESH:D014131 --by chemical")
    assert cells(rows, "article", "id") == [("a", "MESH:D015032"), ("b", "MESH:D015032")]
    assert "D015032\n" not in chemid("tag a.jsonl --under Diuretics --to pubtator").stdout


def test_also_adds_a_last_column_for_the_type(table):
    assert "type" not in table("tag a.jsonl")[0]
    for by in ("mention", "chemical"):
        rows = table(f"tag a.jsonl --also biologics --also drug-classes --keep year --by {by}")
        assert list(rows[0])[-1] == "type"
        assert [row["type"] for row in rows[-3:]] == ["CHEMICAL", "BIOLOGIC", "DRUG_CLASS"]


def test_workers_shards_and_parquet_hold_the_same_columns(chemid):
    expected = chemid(f"tag a.jsonl --to jsonl {ALL}").stdout
    [mention] = json.loads(expected.splitlines()[0])["mentions"]
    assert (mention["cas"], mention["actions"]) == (["57-13-6"], ["Diuretics"])
    chemid(f"tag a.jsonl -o out --shard-size 1 --workers 2 {ALL}")
    assert "".join(path.read_text() for path in sorted(Path("out").glob("part*"))) == expected
    parquet = pytest.importorskip("pyarrow.parquet")
    chemid(f"tag a.jsonl -o out.parquet --shard-size 1 {ALL}")
    first, second = map(json.loads, expected.splitlines())
    unknown = dict.fromkeys(IDENTITY_KEYS)
    stored = [unknown | first | {"Cited": "3"}, unknown | second]
    assert parquet.read_table("out.parquet").to_pylist() == stored


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--with cas,colour", "--with colour is not known"),
        ("--under Diureticks", "--under 'Diureticks': no class"),
        ("--keep year --to pubtator", "pubtator"),
        ("--with cas --model blank:en", "has no hybrid_linker"),
    ],
)
def test_refusals(chemid, options, message):
    result = chemid(f"tag a.jsonl {options}")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_the_workbook_holds_each_paper_once(chemid, papers, sheets):
    papers(
        "b.jsonl",
        {"id": "=1+1", "pmid": "7", "text": "urea", "year": 2020},
        {"id": "full", "pmid": "7", "text": "urea and urea"},
        {"id": "=2+2", "text": "nothing"},
    )
    result = chemid("tag b.jsonl -o out.xlsx --with cas")
    assert result.exit_code == 0 and "merged 1 " in result.stderr
    book = sheets("out.xlsx")
    assert list(book) == ["chemicals", "articles", "mentions"]
    assert book["chemicals"][1:] == [
        ("MESH:D014508", "Urea", 1, 2, "urea", "urea and urea", "full", "57-13-6", 0, None)
    ]
    assert book["articles"][1:] == [
        ("full", None, 2020, None, None, "7", 2, 1, "=1+1"),
        ("=2+2", None, None, None, None, None, 0, 0, None),
    ]
    assert [row[:4] for row in book["mentions"][1:]] == [
        ("full", None, 0, 4),
        ("full", None, 9, 13),
    ]
    link = openpyxl.load_workbook("out.xlsx")["mentions"]["F2"].hyperlink
    assert link.target.endswith("ui=D014508")
