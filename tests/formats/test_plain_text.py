import pytest

from chemid_spacy.formats.plain_text import text_article
from chemid_spacy.formats.sections import section_of


def test_blank_lines_end_passages_and_headings_name_sections(parts):
    text = "Zinc in rats\n \n2. Materials and Methods\nWe gave\nzinc.\n\nresults.\n\n\nRESULTS\n"
    assert parts("a.txt", text) == [
        ("TITLE", "Zinc in rats"),
        ("METHODS", "2. Materials and Methods\nWe gave\nzinc."),
        ("METHODS", "results."),
        ("RESULTS", "RESULTS"),
    ]


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("3 | Results and discussion", "RESULTS"),
        ("## Conclusions", "CONCL"),
        ("Literature Cited", "REF"),
        ("References 120", ""),
        ("Experimental colitis", ""),
    ],
)
def test_headings(heading, section):
    assert section_of(heading) == section


@pytest.mark.parametrize("unit", ["ACGT", "1.5 ", "(", " ", "\n", " \t"])
def test_long_runs_stay_one_passage(unit):
    article = text_article("a", unit * 100_000 + "x")
    assert [passage.end for passage in article.passages] == [len(article.text)]
