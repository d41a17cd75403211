import re
from itertools import permutations

import pytest

from chemid_spacy.summary.choices import Grouping
from chemid_spacy.summary.corpus import open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.records import as_record

TITLE = "Liver injury after β-lactam antibiotics in naïve patients"
ABSTRACT = (
    "We followed 212 adults for a year after they first took *amoxicillin. Their enzymes rose "
    "within six weeks in one case out of nine, and fell again once the drug was withdrawn. Older "
    "men were at the greatest risk, as were those who drank. Nobody needed a transplant, and no "
    "death was put down to the treatment."
)
SUPPLEMENT = {"doi": "10.5555/s", "year": 2020}


def merge(*records):
    """What counts of each paper: its names, marked with a star, and its metadata."""

    def record(number, fields):
        text = "\n\n".join(filter(None, [fields.get("title"), fields.get("text", "Text.")]))
        mentions = [{"start": m.start(1), "end": m.end()} for m in re.finditer(r"\*(\w+)", text)]
        return as_record({"id": f"row {number}"} | fields | {"text": text, "mentions": mentions})

    records = map(record, range(len(records)), records)
    with open_corpus(records, [Grouping.CHEMICAL], Facts(None), columns=["language"]) as corpus:
        papers = [[*parts.values()] for _, parts in corpus.papers]
        read = corpus.papers
        assert corpus.articles == len(papers) == read.records - read.merged - read.deleted
    return [
        (sorted(p.text[m.start : m.end] for p in parts for m in p.mentions), parts[0].meta)
        for parts in papers
    ]


def names(*records):
    return [found for found, _ in merge(*records)]


@pytest.mark.parametrize(
    "records",
    [
        ({"pmid": "7", "year": 2019}, {"pmid": 7.0, "year": 2020}),
        ({"doi": "10.5555/AB", "title": TITLE}, {"doi": "https://doi.org/10.5555/ab"}),
        (SUPPLEMENT | {"title": TITLE}, SUPPLEMENT | {"title": f"{TITLE} [Lésion]"}),
        (SUPPLEMENT | {"title": TITLE}, SUPPLEMENT | {"title": f"RETRACTED: {TITLE}"}),
        (SUPPLEMENT | {"title": "Zinc", "text": "A"}, SUPPLEMENT | {"title": "Zinc.", "text": "B"}),
        (
            SUPPLEMENT | {"title": TITLE, "text": ABSTRACT},
            SUPPLEMENT | {"title": "Leberschäden", "text": f"{ABSTRACT} © 2020 The Authors"},
        ),
        ({"id": "10.5555/a"}, {"doi": "10.5555/a"}),
        ({"id": "PMC7"}, {"pmcid": "PMC7", "text": "Another form."}),
        ({"id": "US1234567B2"}, {"patent_number": "US1234567B2", "text": "Its claims."}),
        (
            {"title": TITLE, "year": 2020},
            {"title": f"[{TITLE.upper().replace('Ï', 'I')}].", "pmid": "7"},
        ),
        ({"title": TITLE, "text": ABSTRACT}, {"title": TITLE.replace("β-", "beta "), "text": ""}),
        ({"title": f"{TITLE}: CD4(+) cells"}, {"title": f"{TITLE} - CD4<sup>+</sup> cells"}),
        ({"id": "7", "text": "A title.\n\nAn abstract"}, {"id": "7", "text": "A Title"}),
    ],
)
def test_the_same_paper(records):
    assert len(merge(*records)) == len(merge(*reversed(records))) == 1


@pytest.mark.parametrize(
    "records",
    [
        ({}, {}),
        ({"id": "1", "text": "One table's first row"}, {"id": "1", "text": "Another's"}),
        ({"id": "1", "text": "Background\nOn zinc."}, {"id": "1", "text": "Background\nOn urea."}),
        ({"id": "1", "text": "\nOn zinc."}, {"id": "1", "text": "\nOn urea."}),
        ({"title": "Editorial", "year": 2020}, {"title": "Editorial", "year": 2020}),
        ({"title": TITLE, "year": 2020}, {"title": TITLE, "year": 2021}),
        ({"title": TITLE, "pmid": "7"}, {"title": TITLE, "pmid": "8"}),
        ({"title": TITLE, "id": "PMC7"}, {"title": TITLE, "id": "PMC8"}),
        ({"title": TITLE, "id": "US1234567B2"}, {"title": TITLE, "id": "US1234568B2"}),
        ({"title": TITLE, "doi": "10.5555/a"}, {"title": TITLE, "doi": "10.5555/b"}),
        ({"title": TITLE, "text": ABSTRACT}, {"title": TITLE, "text": "A talk on early results."}),
        (
            {"title": TITLE, "text": ABSTRACT},
            {"title": TITLE, "text": ABSTRACT.replace("amoxicillin", "cefalexin")},
        ),
        (SUPPLEMENT | {"title": TITLE}, SUPPLEMENT | {"title": TITLE.replace("Liver", "Renal")}),
        (SUPPLEMENT | {"title": TITLE}, SUPPLEMENT | {"title": f"{TITLE} with renal failure"}),
        ({"title": f"{TITLE}: CD4+ cells"}, {"title": f"{TITLE}: CD4− cells"}),
        ({"title": f"(+)-Menthol and {TITLE}"}, {"title": f"(-)-Menthol and {TITLE}"}),
        ({"title": f"{TITLE} at 2.5 mg"}, {"title": f"{TITLE} at 25 mg"}),
        ({"pmid": "0", "doi": "N/A"}, {"pmid": "0", "doi": "N/A"}),
    ],
)
def test_two_papers(records):
    assert len(merge(*records)) == len(merge(*reversed(records))) == 2


def test_a_long_supplement_in_two_exports_counts_each_abstract_once():
    talks = [SUPPLEMENT | {"title": f"Talk {n}", "text": f"On *zinc{n}."} for n in range(50)]
    assert names(*talks, *talks) == [[f"zinc{n}"] for n in range(50)]


def test_a_paper_has_all_that_its_records_know_in_any_order():
    records = [
        {"pmid": "7", "year": 2020, "language": "eng"},
        {"doi": "10.5555/a", "text": "Text on *zinc.", "language": ["French"]},
    ]
    both = {"pmid": "7", "doi": "10.5555/a"}
    for order in permutations([*records, both]):
        meta = both | {"year": 2020, "language": ["French", "English"]}
        assert merge(*order) == [(["zinc"], meta)]


@pytest.mark.parametrize(
    ("shared", "records"),
    [
        ({"title": TITLE}, [{"pmid": "7"}, {"pmid": "8"}, {}]),
        ({"title": TITLE}, [{"text": ABSTRACT}, {"text": "A talk."}, {"text": ""}]),
        (SUPPLEMENT, [{"title": "On zinc"}, {"title": "On urea"}, {}]),
    ],
)
def test_a_bare_record_does_not_join_two_papers(shared, records):
    for order in permutations(records):
        assert len(merge(*(each | shared for each in order))) == 2


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([f"AIMS: {ABSTRACT}", f"{ABSTRACT} © 2020 Elsevier"], ["amoxicillin"]),
        ([ABSTRACT, f"{ABSTRACT}\n\nWe used *urea."], ["amoxicillin", "urea"]),
        ([ABSTRACT, ABSTRACT.replace("amoxicillin", "zinc")], ["amoxicillin", "zinc"]),
        (["Rats got *zinc on day 1.", "Rats got *zinc on day 2."], ["zinc", "zinc"]),
        (["On *tin\n\nWe gave *zinc.", "On *tin\n\nThen *urea."], ["tin", "urea", "zinc"]),
    ],
)
def test_a_papers_other_records_add_only_what_is_new(texts, expected):
    for order in permutations(texts):
        assert names(*({"pmid": "7", "text": text} for text in order)) == [expected]


def pubmed(text, version=1, revised=None, pmid="7"):
    return {"pmid": pmid, "text": text, "pubmed_version": version, "pubmed_revised": revised}


def deletion(version=1):
    return pubmed("", version) | {"pubmed_deleted": True}


OLD, NEW = "The longer, outdated text on *zinc.", "On *urea."
OTHER = pubmed("On *tin.", 1, "2020-06-01", pmid="8")


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([pubmed(OLD), pubmed(NEW)], [["urea"]]),
        ([pubmed(NEW, 2), pubmed(OLD)], [["urea"]]),
        ([pubmed(NEW, None, "2021-01-05"), pubmed(OLD, 1, "2019-12-01")], [["urea"]]),
        ([pubmed(OLD), pubmed(NEW, pmid="8"), deletion()], [["urea"]]),
        ([pubmed(OLD), deletion(), {"pmid": "7", "text": OLD}], []),
        ([pubmed(OLD), deletion(), pubmed(NEW)], [["urea"]]),
        ([pubmed(NEW), pubmed(OLD, 2), deletion(2)], [["urea"]]),
        ([pubmed(OLD), pubmed(NEW, 2), deletion()], [["urea"]]),
        ([deletion(), pubmed(OLD), pubmed(NEW, pmid="8")], [["urea"]]),
        ([deletion(), pubmed(OLD, 1, "2019-12-01"), {"pmid": "7", "text": OLD}], []),
        ([deletion(2), pubmed(NEW), pubmed(OLD, 2)], [["urea"]]),
        ([OTHER, deletion(), pubmed(OLD, 1, "2019-12-01")], [["tin"]]),
        ([OTHER, deletion(), pubmed(NEW, 1, "2021-01-05")], [["tin"], ["urea"]]),
    ],
)
def test_pubmeds_last_word_stands(records, expected):
    assert names(*records) == expected
