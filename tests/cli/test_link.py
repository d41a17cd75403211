import csv
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

HEADER = ["name", "Drug", "change", "note"]
ROWS = [
    ["a", "zinc", "-5", "two\nlines"],
    ["", "", "", ""],
    ["c", "XY", "+1.5", ""],
    ["d", "urea", "", "007"],
]


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_every_row_comes_back_in_order_with_its_link(chemid, name, delimiter):
    with open(name, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([HEADER, ROWS[0], [], *ROWS[2:]])
    result = chemid(f"link --file {name} --column drug -o out.csv --with cas")
    assert result.stderr == "4 rows, 2 linked. Wrote out.csv.\n"
    header, *rows = read_csv("out.csv")
    assert header == [*HEADER, "ids", "link_name", "score", "stage", "cas", "match"]
    assert [row[:4] for row in rows] == ROWS
    assert [(row[4], row[6], row[8]) for row in rows] == [
        ("MESH:D015032", "0.9", "7440-66-6"),
        ("", "", ""),
        ("", "", ""),
        ("MESH:D014508", "0.9", "57-13-6"),
    ]


def test_a_workbooks_cells_keep_their_types(chemid, sheets):
    rows = [
        ("drug", "dose", "given", "code"),
        ("zinc", 2.5, datetime(2020, 3, 1), "50-01-1"),
        (None, None, None, None),
        (12, 3, True, "007"),
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("a.xlsx")
    assert chemid("link --file a.xlsx --column drug -o out.xlsx").exit_code == 0
    [written] = sheets("out.xlsx").values()
    assert [row[:4] for row in written] == rows
    assert [row[4] for row in written] == ["ids", "MESH:D015032", None, None]


def test_cells_past_the_header_do_not_shift_the_link(chemid, sheets):
    book = openpyxl.Workbook()
    for row in [["drug"], ["zinc"], ["urea", "a remark"]]:
        book.active.append(row)
    book.save("a.xlsx")
    chemid("link --file a.xlsx --column drug -o out.csv")
    assert [row[1:3] for row in read_csv("out.csv")] == [
        ["", "ids"],
        ["", "MESH:D015032"],
        ["a remark", "MESH:D014508"],
    ]


def test_lines_keep_their_places(table):
    rows = table("link", "zinc\n\nXY\x0c2\nurea\n")
    assert [(row["name"], row["score"]) for row in rows] == [
        ("Zinc", "0.9"),
        ("", ""),
        ("", ""),
        ("Urea", "0.9"),
    ]


def test_an_empty_cell_as_python_wrote_it_has_no_link(table):
    Path("v.tsv").write_text("NaN\tMESH:D015032")
    [row] = table("link NaN --vocabulary v.tsv")
    assert [*row.values()] == ["NaN", "", "", "", "", ""]


def test_a_table_read_as_lines_is_pointed_out(chemid):
    Path("a.csv").write_text("drug,dose\nzinc,5\n")
    assert "a.csv: each whole line is taken as a name" in chemid("link --file a.csv").stderr


def test_json_keeps_two_columns_of_one_name(chemid):
    Path("a.csv").write_text("drug,note,note\nzinc,a,b\n")
    row = json.loads(chemid("link --file a.csv --column drug --json").stdout)["row"]
    assert row == {"drug": "zinc", "note": "a", "_note": "b"}


def test_with_and_under_in_json(chemid):
    lines = chemid("link zinc urea XY --json --with actions --under Diuretics").stdout.splitlines()
    assert [(r["text"], r["actions"]) for r in map(json.loads, lines)] == [("urea", ["Diuretics"])]
    unlinked = json.loads(chemid("link QZ --json --with unii").stdout)
    assert (unlinked["score"], unlinked["unii"]) == (None, ["QZ1"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--file a.csv --column drugs -o out.csv", "a.csv: no column 'drugs' among ['drug']"),
        ("--file a.csv --column drug -o a.csv", "a.csv is also an input"),
        ("--file a.xlsx", "a.xlsx: name its column of names with --column"),
        ("--file missing.txt", "missing.txt: No such file"),
        ("zinc --column drug", "leave out the others"),
        ("zinc -o out.pdf", "name the format with --to"),
        ("zinc --under Nothing", "no class has that name"),
    ],
)
def test_a_refusal_changes_no_file(chemid, options, message):
    Path("a.csv").write_text("drug\nzinc\n")
    result = chemid(f"link {options}")
    assert result.exit_code == 2 and message in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.csv": "drug\nzinc\n"}
