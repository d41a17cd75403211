"""The summary page in a browser."""

import re

import pytest

from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.facts import Extras
from chemid_spacy.report import quotations
from chemid_spacy.report.summary_page import write_page
from chemid_spacy.summary.choices import Grouping, Selection
from chemid_spacy.summary.corpus import open_corpus
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.records import as_record

MARKUP = '</style></script><script>alert(1)</script><img src="x">'
UREA, ZINC, DIURETICS = "MESH:D014508", "MESH:D015032", "MESH:D004232"
IDS = {"urea": [UREA], "zinc": [ZINC], "Zn2+": [ZINC]}
NAMES = {UREA: "Urea", ZINC: "Zinc"}
ARTICLES = [(2019, "🧪 urea."), (2021, "We gave urea. Then urea and zinc."), (None, "Only Zn2+.")]


@pytest.fixture(scope="module")
def facts(with_lexicon):
    concepts = [
        Concept(
            UREA,
            "Urea",
            ("Carbamide",),
            xrefs={"smiles": ["NC(N)=O"]},
            formula="CH4N2O",
            actions=(DIURETICS,),
        ),
        Concept(ZINC, "Zinc"),
        Concept(DIURETICS, "Diuretics"),
    ]
    extras = {each.id: Extras(is_medicine=each.id == UREA) for each in concepts}
    return Facts(with_lexicon(concepts, extras=extras).get_pipe("hybrid_linker"))


@pytest.fixture
def summary(open_html, facts):
    def mention(found):
        ids = IDS.get(found[0], [])
        match = ids and ("form" if found[0] == "Zn2+" else "exact")
        place = {"start": found.start(), "end": found.end()}
        return place | {"ids": ids, "name": ids and NAMES[ids[0]] or None, "match": match or None}

    def open_summary(articles=ARTICLES, per="year", selection=None, **about):
        pattern = re.compile("|".join([*map(re.escape, [*IDS, MARKUP]), r"QX-\d+"]))
        records = (
            as_record(
                {
                    "id": f"A{n}",
                    "text": text,
                    "mentions": [*map(mention, pattern.finditer(text))],
                    "year": year,
                }
                | about
            )
            for n, (year, text) in enumerate(articles)
        )
        groupings = [Grouping.CHEMICAL, Grouping.CLASS, Grouping.PAIR]
        with open_corpus(records, groupings, facts, selection, per, False, True) as corpus:
            return open_html(lambda file: write_page(corpus, file))

    return open_summary


def rows(page, table):
    script = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"
    return page.locator(f"#{table} tbody tr").evaluate_all(script)


def names(page, table="chemicals"):
    return page.locator(f"#{table} tbody th button").all_inner_texts()


def test_each_number_and_bar_leads_to_the_sentences_that_it_counts(summary):
    page = summary()
    assert rows(page, "chemicals") == [
        ["Urea", "2", "3", "", "", "1", "1", ""],
        ["Zinc", "2", "2", "1", "", "", "1", "1"],
    ]
    assert names(page, "classes") == ["Diuretics"] and names(page, "pairs") == ["Urea + Zinc"]
    opened = []
    for control in page.locator("#chemicals :is(.bar button, .chart g, .per button)").all():
        control.click()
        opened.append(" ".join(page.locator("#panel mark").all_inner_texts()))
    years = ["urea", "urea urea"]
    assert opened == ["urea urea urea", *years, *years, "zinc Zn2+", "zinc", "zinc", "Zn2+"]
    first, last = (bar.bounding_box() for bar in page.locator("#chemicals .reach").all()[:2])
    assert last["x"] - first["x"] == pytest.approx(2 * first["width"])


def test_the_panel_says_what_a_chemical_is_and_gives_the_keyboard_its_place_back(summary):
    page = summary(doi="10.1002/1<2>#", title="A trial")
    page.focus("#chemicals tbody th button")
    page.keyboard.press("Enter")
    assert all(fact in page.inner_text("#panel dl") for fact in ("CH4N2O", "Diuretics"))
    assert set(
        page.locator("#panel a").evaluate_all("links => links.map((link) => link.href)")
    ) == {
        "https://meshb.nlm.nih.gov/record/ui?ui=D014508",
        "https://doi.org/10.1002/1%3C2%3E%23",
    }
    page.keyboard.press("Escape")
    page.wait_for_selector("#chemicals th button:focus:text-is('Urea')")
    assert page.is_hidden("#panel")


def test_the_panel_draws_the_structure(summary):
    pytest.importorskip("rdkit")
    (page := summary()).click("#chemicals tbody th button")
    assert sorted("".join(page.locator("#panel svg text").all_text_contents())) == [*"22HHNNO"]


def test_every_chemical_can_be_found_or_shown(summary):
    page = summary([*ARTICLES, (2020, ". ".join(f"On QX-{n}" for n in range(10, 50)))])
    assert len(names(page)) == 25 and "the first 25 of 42" in page.inner_text("#chemicals h2")
    for query, expected in {"qx 49": ["QX-49"], "carbam": ["Urea"], "D015032": ["Zinc"]}.items():
        page.fill("#search", query)
        assert names(page) == expected
    for query, expected in {"carbamide": ["Diuretics"], "zinc": []}.items():
        page.fill("#search", query)
        assert names(page, "classes") == expected
    page.fill("#search", "")
    page.click("#chemicals .more")
    assert len(names(page)) == 42
    page.click("#chemicals tr:last-child button")
    assert page.inner_text("#panel mark") == "QX-49"


def test_the_switch_keeps_only_drugs_and_starts_as_the_command_had_it(summary):
    page = summary(selection=Selection(drugs=True))
    assert (names(page), names(page, "pairs")) == (["Urea"], [])
    page.uncheck("#drugs")
    assert (names(page), names(page, "pairs")) == (["Urea", "Zinc"], ["Urea + Zinc"])


def test_users_text_stays_text(summary):
    about = dict.fromkeys(("title", "journal", "pmid", "doi"), MARKUP)
    page = summary([(2020, f"On {MARKUP} \0")], "journal", **about)
    page.click("#chemicals .per button")
    assert page.inner_text("#panel mark") == page.inner_text("#panel-title") == MARKUP
    assert page.locator("img, #panel a, .chart").count() == 0


def test_a_large_corpus_shows_some_sentences_of_many_articles_and_says_so(summary, monkeypatch):
    monkeypatch.setattr(quotations, "_MAX_SENTENCES", 5)
    page = summary([(2020, "On urea. More urea.")] * 9 + [(2021, "On urea.")])
    page.click("#chemicals tbody th button")
    assert page.inner_text("#panel h3") == "2020: 9 articles 4 of 18 mentions"
    assert len(set(page.locator("cite").all_inner_texts())) == 5


def test_a_page_without_chemicals(summary):
    assert "None was found." in summary([(None, "Nothing.")]).inner_text("#chemicals")


def test_a_phone_and_paper_show_every_bar_and_lose_no_column(summary):
    years = range(1980, 2025)
    page = summary([(year, "On urea.") for year in years])
    page.set_viewport_size({"width": 340, "height": 640})
    for part in (".bar svg", ".chart svg"):
        box = page.locator(f"#chemicals tbody {part}").bounding_box()
        assert box["width"] > 50 and box["x"] + box["width"] <= 340
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    pdfium = pytest.importorskip("pypdfium2")
    [sheet, *_] = pdfium.PdfDocument(page.pdf(format="A4"))
    chemicals = sheet.get_textpage().get_text_bounded().partition("Drug classes")[0]
    assert [year for year in years if str(year) not in chemicals] == []
    pixels = sheet.render(rev_byteorder=True).to_numpy()[..., :3]
    assert (pixels == (0x2A, 0xA7, 0x9B)).all(axis=-1).sum() > 1000
