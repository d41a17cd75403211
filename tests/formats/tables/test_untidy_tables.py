"""Tables as they are once people have joined, headed, summed and recalculated them."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter

from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.tables.rows import read_rows
from chemid_spacy.lexicon.user_tables import read_block_list, read_vocabulary

HEADER, FIRST = ["pmid", "title", "abstract"], [1, "Zinc", "It helped."]
BOTH = [("1", "Zinc\n\nIt helped."), ("2", "Tin\n\nIt did not.")]


def xlsx(*sheets):
    book = openpyxl.Workbook()
    for name, rows in zip("ABC", sheets, strict=False):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def delimited(rows, delimiter=","):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue().encode()


SAVED = {"a.csv": delimited, "b.csv": lambda rows: delimited(rows, ";"), "a.xlsx": xlsx}


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, FIRST, HEADER[::-1], ["It did not.", "Tin", 2]],
        [
            HEADER,
            FIRST,
            [],
            ["Year", "Title", "Abstract Note", "PMID"],
            [0, "Tin", "It did not.", 2],
        ],
        [[*HEADER, "Abstract Note", "Article Title"], FIRST, [2, "", "NA", "It did not.", "Tin"]],
        [[*HEADER, "abstract"], [*FIRST, "it helped"], [2, "Tin", "", "It did not."]],
        [[*HEADER, "abstract_y"], FIRST, [2, "Tin", "It did", "It did not."]],
        [
            [*HEADER, "Original Title"],
            [*FIRST, "Zink"],
            [2, "[Not Available].", "It did not.", "Tin"],
        ],
        [[*HEADER, "text"], FIRST, [2, "Tin", "It did not.", "N/A"]],
        [["Abstract"], ["Searched in May"], [], HEADER, FIRST, [2, "Tin", "It did not."]],
        [HEADER, FIRST, ["", "Subtotal", 1], [2, "Tin", "It did not."], ["Total: 2 records"]],
        [HEADER, ["-"] * 3, FIRST, [2, "Tin", "It did not."], ["Exported on 3 May"]],
    ],
    ids=range(10),
)
def test_every_title_and_abstract_is_read_once(load, name, rows):
    articles, errors = load(name, SAVED[name](rows))
    assert ([(article.id, article.text) for article in articles], errors) == (BOTH, [])


def test_a_joined_export_may_have_another_delimiter(load):
    content = delimited([HEADER, FIRST]) + b'"title";"pmid";"abstract"\nTin;2;It did not.\n'
    assert [(article.id, article.text) for article in load("a.csv", content)[0]] == BOTH


def test_the_query_above_a_joined_export_is_no_article(load):
    rows = [["SEARCH QUERY", "zinc"], [], ["Title", "Abstract", *"abcdefgh"], ["Zinc", *[""] * 9]]
    articles, errors = load("a.csv", delimited([*rows, *rows, ["Tin"]]))
    assert ([article.text for article in articles], errors) == (["Zinc", "Zinc", "Tin"], [])


def test_a_row_may_hold_the_words_of_a_header_or_a_total(load):
    articles, _ = load("a.csv", "id,kind,text\nPMC1,title,Abstract\n2,,Total\n")
    assert [article.text for article in articles] == ["Abstract", "Total"]
    assert [a.text for a in load("a.csv", "part,text\nabstract,Keywords\n")[0]] == ["Keywords"]


def test_a_spoilt_title_does_not_cost_the_abstract(load):
    [article], _ = load("a.csv", "title,abstract\n#NAME?,Zinc\n")
    assert article.text == "Zinc" and "error #NAME? under 'title'" in article.warnings[0]


@pytest.mark.parametrize(
    ("texts", "read"),
    [
        (["see pdf"], ["Zinc\n\nIt helped.\n\nsee pdf"]),
        (["he"], ["Zinc\n\nIt helped.\n\nhe"]),
        (["One.", "Two."], ["Zinc\n\nIt helped.\n\nOne.", "Two."]),
        (["ZINC: it helped"], ["ZINC: it helped"]),
    ],
)
def test_a_text_column_beside_an_abstract(load, texts, read):
    content = delimited([[*HEADER, "text"], *([*FIRST, text] for text in texts)])
    articles, _ = load("a.csv", content)
    assert [article.text for article in articles] == read
    assert not any(article.warnings for article in articles)
    assert [article.text for article in load("a.csv", content, text_column="text")[0]] == texts


def test_an_excerpt_is_tagged_alone_and_the_rest_is_named(load):
    rows = [[*HEADER, "text"], [1, "Tin", "We gave it to rats. It helped.", "We gave it to rats."]]
    [article], _ = load("a.csv", delimited(rows))
    assert article.text == "We gave it to rats."
    assert [warning.split("'")[1] for warning in article.warnings] == ["title", "abstract"]


def test_annotated_text_stays_as_it_is(load):
    [article], _ = load("a.jsonl", '{"abstract": "Tin", "text": "Zinc", "mentions": []}')
    assert (article.text, article.warnings) == ("Zinc", ())


def test_a_formula_with_no_stored_value_is_named(load, saved, caplog):
    rows = [["text", "year"], ["=B9", 2020], ["Tin", "=C1"], ["#NAME?"]]
    [article], errors = load("a.xlsx", xlsx(rows))
    assert (article.text, "year" in article.meta) == ("Tin", False)
    assert errors[0].startswith("sheet 'A', row 2: the formula under 'text' has no stored value")
    assert "row 4: a spreadsheet has put its error #NAME? under 'text'" in errors[1]
    assert "row 3: the formula under 'year' has no stored value" in caplog.text
    with pytest.raises(InputError, match="row 2: the formula under 'text' has no stored value"):
        read_rows(saved("b.xlsx", xlsx(rows)), "text")
    with pytest.raises(ValueError, match="row 2: the formula under 'id' has no stored value"):
        read_vocabulary(saved("c.xlsx", xlsx([["name", "id"], ["tin", "=C2"]])))


def test_a_stored_value_is_read_but_not_the_zero_that_stands_for_none(load):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write_formula("A2", "=B2", value="Tin")
        sheet.write_formula("A3", "=B3")
    [article], [error] = load("a.xlsx", file.getvalue())
    assert article.text == "Tin" and "row 3: the formula" in error


@pytest.mark.parametrize("name", SAVED)
def test_a_cas_number_is_restored_from_a_date(saved, caplog, name):
    dates = [datetime(1975, 9, 2), datetime(7440, 9, 7), "9/7/7440", "08.05.1975", "1975-09-04"]
    rows = list(read_rows(saved(name, SAVED[name]([["cas"], *([day] for day in dates)])), "cas"))
    assert [cell for [cell] in rows[1:]] == [
        "75-09-2",
        "7440-09-7",
        "7440-09-7",
        "75-05-8",
        dates[4],
    ]
    assert "6: a spreadsheet has made the date 1975-09-04 of a name" in caplog.text


def test_a_date_in_a_vocabulary(saved):
    rows = [["name", "id"], ["DCM", datetime(1975, 9, 2)]]
    assert read_vocabulary(saved("a.xlsx", xlsx(rows)))[0].kb_id == "75-09-2"
    with pytest.raises(ValueError, match="sheet 'A', row 3: a spreadsheet has made the date"):
        read_vocabulary(saved("a.xlsx", xlsx([*rows, [datetime(2020, 3, 12), "X:1"]])))


def test_the_names_of_every_sheet_come_under_one_header(saved):
    first, second = [["Drug"], ["n", "drug"], [1, "zinc"]], [["Drug", "dose"], ["tin", 5]]
    assert list(read_rows(saved("a.xlsx", xlsx(first, [["Read me"]], second)), "drug")) == [
        ["n", "drug", "dose", "sheet"],
        [1, "zinc", None, "A"],
        [None, "tin", 5, "C"],
    ]


def test_every_sheet_and_joined_table_of_a_vocabulary_takes_effect(saved, caplog):
    first, second = (
        [["name", "id"], ["tin", "X:1"]],
        [["ID", "Name"], ["X:2", "zinc"], [2, "Total"]],
    )
    for path in (
        saved("a.xlsx", xlsx(first, [["lead", "X:3"]], second)),
        saved("a.csv", delimited(first + second)),
    ):
        assert [entry[:2] for entry in read_vocabulary(path)] == [("tin", "X:1"), ("zinc", "X:2")]
    assert "no header with name and id in the sheets ['B']" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        'name,reason\nwater,solvent\n"2,4-D",herbicide\n',
        "Our list\nreason;Name\nsolvent;water\nherbicide;2,4-D\n",
        "water\tsolvent\n2,4-D\therbicide\n",
        '# Our list\nwater  # solvent, and everywhere\n"2,4-D"\n',
        "name\nwater\n2,4-D\n",
    ],
)
def test_a_block_list_with_reasons(saved, caplog, content):
    entries = read_block_list(saved("a.txt", content.encode()))
    assert ([entry.name for entry in entries], caplog.text) == (["water", "2,4-D"], "")


def test_a_reason_after_a_comma_with_no_header_is_a_doubt(saved, caplog):
    names = ["cis,trans-farnesol", "name", "water, solvent"]
    assert [e.name for e in read_block_list(saved("a.txt", "\n".join(names).encode()))] == names
    assert ["line 3: all of 'water, solvent' is" in each for each in caplog.messages] == [True]
