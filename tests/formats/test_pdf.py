import sys

import pytest

from chemid_spacy.formats.pdf_layout import passages_of_pages


def pdf(*pages):
    """A PDF whose pages run the given text operators."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for operators in pages:
        stream = f"BT /F 10 Tf 12 TL 50 700 Td {operators} ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_hyphenated_names_subscripts_and_narrow_spaces(parts):
    pytest.importorskip("pypdfium2")
    page = (
        "(Methods) Tj (We mixed aceto-) ' (nitrile with H) ' /F 7 Tf -3 Ts (2) Tj /F 10 Tf 0 Ts "
        "[(O and) -160 (sodium)] TJ (chloride.) '"
    )
    assert parts("a.pdf", pdf(page)) == [
        ("METHODS", "Methods"),
        ("METHODS", "We mixed acetonitrile with H2O and sodium chloride."),
    ]


def test_scanned_pages_are_named(load):
    pytest.importorskip("pypdfium2")
    assert load("a.pdf", pdf("")) == ([], ["a scan with no text layer; run OCR on it first"])
    assert load("b.pdf", pdf("(Zinc) Tj", ""))[0][0].warnings == ("no text layer on page 2",)


def test_the_missing_extra_is_named(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "en_chemid[pdf]" in load("a.pdf", pdf(""))[1][0]


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("N-\nacetylcysteine", "N-acetylcysteine"),
        ("5-\nﬂuorouracil", "5-fluorouracil"),
        ("cisplatin or cisplatin-\ninduced", "cisplatin or cisplatin-induced"),
        ("methyl methylamine methyl-\namine", "methyl methylamine methylamine"),
        ("Doxo-\nrubicin", "Doxorubicin"),
        ("mono-\nand diesters", "mono- and diesters"),
    ],
)
def test_hyphens_at_line_ends(broken, mended):
    assert list(passages_of_pages([broken])) == [(mended, "")]


def test_running_heads_do_not_part_a_name():
    bodies = ["We gave doxo-", "rubicin and", "zinc."]
    pages = [f"J. Chem. {number}\n{body}\n{number}" for number, body in enumerate(bodies, 9)]
    assert list(passages_of_pages(pages)) == [("We gave doxorubicin and zinc.", "")]


def test_captions_and_prose_after_the_references_are_not_references():
    prose = "We gave zinc. " * 40
    page = f"References\n1. Li (2001) Tin.\nFigure 1. Zinc\n\n{prose}"
    sections = [section for text, section in passages_of_pages([page]) if text]
    assert sections == ["REF", "REF", "FIG", ""]
