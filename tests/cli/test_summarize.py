import gzip
import json
from pathlib import Path

import pytest

from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.summary import corpus


@pytest.fixture(autouse=True)
def results(chemid, papers):
    papers(
        "in.jsonl",
        {
            "id": "a",
            "year": 2021,
            "arm": 1,
            "text": "On urea\n\nWe gave zinc and urea, then urea. XY came.",
        },
        {
            "id": "b",
            "year": 2020,
            "arm": 2,
            "text": "Liver injury\n\nLiver-injury followed urea and mannitol.",
        },
        {
            "id": "c",
            "arm": 2,
            "text": "Both ZnU and diuretics were safe for the liver. Injury was rare.",
        },
    )
    chemid("tag in.jsonl -o r.jsonl --keep arm")


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_row_for_each_chemical(table, chemid):
    rows = table("summarize r.jsonl")
    assert cells(rows, "id", "name", "articles", "mentions", "spellings") == [
        ("MESH:D014508", "Urea", "3", "5", "urea|ZnU"),
        ("MESH:D015032", "Zinc", "2", "2", "zinc|ZnU"),
        ("MESH:D008353", "Mannitol", "1", "1", "mannitol"),
        ("", "XY", "1", "1", "XY"),
    ]
    assert cells(rows, "example", "example_article")[2] == (
        "Liver-injury followed urea and mannitol.",
        "b",
    )
    assert table("summarize r.jsonl --top 2") == rows[:2]
    closing = "3 articles, 0 duplicates merged: 4 chemicals, 1 of them unlinked.\n"
    assert chemid("summarize r.jsonl").stderr == closing


def unlinked(*names):
    mentions = [{"start": 0, "end": len(name)} for name in names]
    return [
        {"id": number, "text": name, "mentions": [mention]}
        for number, (name, mention) in enumerate(zip(names, mentions, strict=True))
    ]


def test_an_unlinked_name_is_one_row_however_it_is_capitalised(table, papers):
    papers("u.jsonl", *unlinked("Zorbinib", "zorbinib", "ZORBINIB", "Zorbex", "CoS", "COS"))
    assert cells(table("summarize u.jsonl"), "name", "articles", "spellings") == [
        ("zorbinib", "3", "Zorbinib|zorbinib|ZORBINIB"),
        ("COS", "1", "COS"),
        ("CoS", "1", "CoS"),
        ("Zorbex", "1", "Zorbex"),
    ]


def test_a_short_form_left_unlinked_gets_no_unii_by_its_letters(table, papers):
    papers("u.jsonl", *unlinked("QZ"))
    assert cells(table("summarize u.jsonl --with unii"), "name", "unii") == [("QZ", "")]


def test_the_rows_of_one_paper_all_count(table, chemid, papers, sheets):
    texts = ["On zinc.", "Then urea.", "Then urea.", "More zinc."]
    papers("parts.jsonl", *({"pmid": "7", "text": text} for text in texts))
    chemid("tag parts.jsonl -o p.jsonl")
    columns = "name", "articles", "mentions"
    assert cells(table("summarize p.jsonl"), *columns) == [("Zinc", "1", "2"), ("Urea", "1", "1")]
    unmerged = cells(table("summarize p.jsonl --no-merge"), *columns)
    assert unmerged == [("Urea", "2", "2"), ("Zinc", "2", "2")]
    chemid("tag parts.jsonl -o p.xlsx")
    book = sheets("p.xlsx")
    assert [row[4] for row in book["mentions"][1:]] == ["zinc", "urea", "zinc"]
    assert [row[-3:-1] for row in book["articles"][1:]] == [(3, 2)]


def test_a_lexicon_without_actions_is_pointed_out(chemid, monkeypatch):
    lines = [
        "summarize r.jsonl -o page.html",
        "summarize r.jsonl --by class",
        "tag in.jsonl --under Diuretics",
        "link urea --with actions",
    ]
    assert not any("warning" in chemid(line).stderr for line in lines)
    assert "Drug classes" in Path("page.html").read_text()
    monkeypatch.setattr(Lexicon, "has_actions", False)
    assert all("has no pharmacological actions" in chemid(line).stderr for line in lines)
    assert "Drug classes" not in Path("page.html").read_text()
    assert "warning" not in chemid("summarize r.jsonl --with cas").stderr


def test_a_class_counts_an_article_once_and_its_own_name_too(table, chemid):
    columns = ("name", "articles", "mentions", "chemicals")
    assert cells(table("summarize r.jsonl --by class"), *columns) == [
        ("Diuretics", "2", "5", "Urea|Mannitol"),
        ("Trace Elements", "1", "1", "Zinc"),
    ]
    chemid("tag in.jsonl -o wide.jsonl --also drug-classes")
    assert table("summarize wide.jsonl --by class")[0]["mentions"] == "6"
    assert ("MESH:D004232", "DRUG_CLASS") in cells(table("summarize wide.jsonl"), "id", "type")


def test_a_pair_counts_once_in_a_sentence(table):
    rows = table("summarize r.jsonl --by pair --with cas")
    assert cells(rows, "name_a", "name_b", "articles", "sentences", "cas_b") == [
        ("Urea", "Zinc", "2", "2", "7440-66-6"),
        ("Mannitol", "Urea", "1", "1", "57-13-6"),
    ]


def test_far_ends_of_a_table_make_no_pair(table, chemid):
    chemid("tag --to jsonl -o long.jsonl", "zinc " + "1 " * 300 + "urea mannitol")
    assert cells(table("summarize long.jsonl --by pair"), "name_a", "name_b") == [
        ("Mannitol", "Urea")
    ]


def test_per_splits_each_row(table):
    rows = table("summarize r.jsonl --per year --top 2")
    assert cells(rows, "name", "year", "articles", "mentions", "spellings") == [
        ("Urea", "2020", "1", "1", "urea"),
        ("Urea", "2021", "1", "3", "urea"),
        ("Urea", "", "1", "1", "ZnU"),
        ("Zinc", "2021", "1", "1", "zinc"),
        ("Zinc", "", "1", "1", "ZnU"),
    ]
    rows = table("summarize r.jsonl --per Arm --top 1")
    assert cells(rows, "Arm", "articles") == [("1", "1"), ("2", "2")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--under 'Trace Elements'", {"Zinc": "2"}),
        ("--under MESH:D014131 --under Mannitol", {"Zinc": "2", "Mannitol": "1"}),
        ("--section Title", {"Urea": "1"}),
        ("--near 'liver injury'", {"Urea": "1", "Mannitol": "1"}),
        ("--near came --near 'injur* followed'", {"XY": "1", "Urea": "1", "Mannitol": "1"}),
        ("--near came,safe", {"XY": "1", "Urea": "1", "Zinc": "1"}),
        ("--near live --near '(ave'", {}),
    ],
)
def test_only_the_chosen_mentions_count(table, options, expected):
    assert dict(cells(table(f"summarize r.jsonl {options}"), "name", "mentions")) == expected


def test_a_substance_outside_mesh_has_its_name_and_unii(table, chemid):
    tagged = chemid("tag --to jsonl", "We gave QZ.").stdout
    assert cells(table("summarize --with unii", tagged), "id", "name", "unii") == [
        ("", "Qzamide", "QZ1")
    ]


@pytest.mark.parametrize(
    "to", ["x.jsonl.gz", "x.parquet", "x --shard-size 2", "x --shard-size 2 --to parquet"]
)
def test_every_kind_of_result_gives_the_same(table, chemid, to):
    if "parquet" in to:
        pytest.importorskip("pyarrow")
    chemid(f"tag in.jsonl --keep arm -o {to}")
    assert table(f"summarize {to.split()[0]} --per arm") == table("summarize r.jsonl --per arm")


def test_results_without_metadata_are_summarised(table, papers):
    records = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    for mention in (mention for record in records for mention in record["mentions"]):
        del mention["type"]
    papers("old.jsonl", *({key: r[key] for key in ("id", "text", "mentions")} for r in records))
    assert table("summarize old.jsonl") == table("summarize r.jsonl")


def test_a_paper_in_two_results_counts_once(chemid):
    twice = chemid("summarize r.jsonl r.jsonl")
    assert twice.stdout == chemid("summarize r.jsonl").stdout
    assert "3 articles, 3 duplicates merged" in twice.stderr


def test_a_workbook_has_numbers_as_numbers(chemid, sheets):
    chemid("summarize r.jsonl --by class --per year -o out.xlsx")
    assert sheets("out.xlsx")["classes"][1][:5] == ("MESH:D004232", "Diuretics", 2020, 1, 2)


def test_damage_is_named_and_the_rest_counts(chemid):
    chemid("tag in.jsonl -o shards --shard-size 1")
    Path("shards/part-000001.jsonl").write_text("")
    result = chemid("summarize shards")
    assert result.exit_code == 1 and "part-000001.jsonl is damaged" in result.stderr
    assert "2 articles" in result.stderr
    outside = '{"text": "a", "mentions": [{"start": 0, "end": 9}]}'
    lone = '{"id": "\\ud800", "text": "a\\ud800", "mentions": [{"start": 0, "end": 2}]}'
    Path("bad.jsonl").write_text(f"{Path('r.jsonl').read_text()}{outside}\n[]\n{lone}\n{{")
    result = chemid("summarize bad.jsonl")
    assert result.exit_code == 1 and result.stdout == chemid("summarize r.jsonl").stdout
    assert all(f"bad.jsonl: line {line}:" in result.stderr for line in (4, 5, 6, 7))


def test_subfolders_count_and_what_their_runs_skipped_is_named(chemid):
    Path("all/more").mkdir(parents=True)
    Path("bad.jsonl").write_text("{")
    chemid("tag -o all/one.jsonl", "Only zinc.")
    chemid("tag in.jsonl bad.jsonl -o all/more/shards --shard-size 2")
    result = chemid("summarize all")
    assert result.exit_code == 1 and "4 articles" in result.stderr
    assert "all/more/shards lacks 1 of the files" in result.stderr


@pytest.mark.parametrize("to", ["x.jsonl", "x --shard-size 1", "x.parquet"])
def test_a_paper_that_pubmed_deleted_does_not_count(chemid, sheets, to):
    if "parquet" in to:
        pytest.importorskip("pyarrow")
    article = (
        "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>{}</ArticleTitle>"
        "</Article></MedlineCitation></PubmedArticle>"
    ).format
    Path("p.xml").write_text(
        f"<PubmedArticleSet>{article(1, 'More on zinc')}{article(2, 'On mannitol')}"
        f"{article(1, 'On urea')}<DeleteCitation><PMID>2</PMID></DeleteCitation></PubmedArticleSet>"
    )
    chemid(f"tag p.xml -o {to}")
    result = chemid(f"summarize {to.split()[0]}")
    assert "Urea" in result.stdout
    assert result.stderr == "1 article, 1 duplicate merged, 1 deleted by PubMed: 1 chemical.\n"
    chemid("tag p.xml -o p.xlsx")
    assert [row[4] for row in sheets("p.xlsx")["mentions"][1:]] == ["urea"]


def test_where_says_what_it_left_out_and_names_a_value_that_no_paper_has(chemid):
    stderr = chemid("summarize r.jsonl --where arm=1 --where arm=7").stderr
    assert "--where arm=7: no article has that; some have 1; 2" in stderr
    assert "1 article, 0 duplicates merged, 2 left out by --where" in stderr


def test_a_row_for_each_structure(table, chemid, papers):
    pytest.importorskip("rdkit")
    pytest.importorskip("py2opsin")

    def paper(text, *keys):
        mentions = [
            {"start": 3 * n, "end": 3 * n + 2, "inchikey": [key], "smiles": [key], "formula": None}
            | {
                "label": "3a" if key == "CCO" else None,
                "listed": False,
                "structure_source": "opsin",
            }
            | {"type": "COMPOUND_LABEL" if text[3 * n].isdigit() else "CHEMICAL"}
            for n, key in enumerate(keys)
        ]
        return {"id": text, "text": text, "mentions": mentions}

    papers("s.jsonl", paper("AB 3a CD", "CCO", "CCO", "CCN"), paper("EF", "CCO"))
    columns = "inchikey", "articles", "mentions", "spellings", "labels", "listed"
    assert cells(table("summarize s.jsonl --by compound"), *columns) == [
        ("CCO", "2", "3", "AB|EF", "3a", "False"),
        ("CCN", "1", "1", "CD", "", "False"),
    ]
    assert cells(table("summarize s.jsonl --substructure O"), "name") == [("AB",), ("EF",)]
    assert chemid("summarize s.jsonl --to sdf").stdout.count("$$$$") == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device with no room")
def test_a_full_temporary_folder_is_named(chemid, monkeypatch):
    monkeypatch.setattr(corpus, "TemporaryFile", lambda: Path("/dev/full").open("r+b", 64))  # noqa: SIM115
    result = chemid("summarize r.jsonl -o out.csv")
    assert result.exit_code == 2 and "set TMPDIR" in result.stderr


def test_an_unfinished_folder_and_an_absent_section_are_pointed_out(chemid):
    chemid("tag in.jsonl -o shards --shard-size 1")
    progress = Path("shards/_chemid.json")
    progress.write_text(
        json.dumps(json.loads(progress.read_text()) | {"complete": False, "shards": 2})
    )
    stderr = chemid("summarize shards --section metods").stderr
    assert "shards is not complete" in stderr and "2 articles" in stderr
    assert "--section metods: no mention is there; they are in TITLE" in stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("in.jsonl", "in.jsonl: line 1: not the JSONL or Parquet that chemid tag writes"),
        ("cut.jsonl.gz", "cut.jsonl.gz: a damaged gzip file"),
        ("missing.jsonl", "missing.jsonl: No such file"),
        ("r.jsonl --per journal", "--per journal: no article in the results has that"),
        ("r.jsonl --where language=eng", 'tag again with --keep "language"'),
        ("r.jsonl --where arm", "write COLUMN=VALUE"),
        ("r.jsonl --drugs", "does not say what is a medicine"),
        ("r.jsonl --by pair -o x.sdf", "an SD file holds compounds"),
        ("empty.jsonl", "no article could be read"),
        ("r.jsonl --under Nothing", "no class has that name"),
        ("r.jsonl --near ' '", "--near needs a word"),
        ("r.jsonl -o r.jsonl --to tsv", "is also an input"),
        ("r.jsonl -o out.xml", "end the name in one of .tsv .csv .xlsx .html"),
    ],
)
def test_refusals(chemid, options, message):
    Path("empty.jsonl").touch()
    Path("cut.jsonl.gz").write_bytes(gzip.compress(Path("r.jsonl").read_bytes())[:30])
    result = chemid(f"summarize {options}")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
