"""Reading an article in a browser."""

import pytest
from spacy.tokens import Span

from chemid_spacy.article.model import COMPOUND_LABEL, Mention
from chemid_spacy.formats.inputs import Source, read_articles
from chemid_spacy.formats.kinds import InputFormat
from chemid_spacy.pipes.extensions import MARKS_KEY


def position(page):
    return page.inner_text("#position")


def test_the_article_appears_by_section_with_its_mentions(page):
    assert page.inner_text("#text h1") == "Curcumin protects cultured neurons"
    assert page.locator("#text h2").all_inner_texts() == ["ABSTRACT", "METHODS", "RESULTS"]
    assert page.inner_text("#text h3") == "Cell culture"
    assert page.locator("#text mark.doubtful").all_inner_texts() == ["CUR", "lead", "CUR", "lead"]
    assert page.locator("#text mark.unlinked").all_inner_texts() == ["QX-41"]


def test_chemicals_are_listed_by_rank(page, make_doc):
    ranked = [chemical["name"] for chemical in make_doc()._.chemicals]
    assert page.locator("#groups b").all_inner_texts() == ["All mentions", "To check", *ranked]


def test_statuses_differ_by_more_than_colour(page):
    looks = page.locator("#legend mark").evaluate_all(
        """marks => marks.map(mark => [
            getComputedStyle(mark).textDecorationLine, getComputedStyle(mark, "::after").content
        ].join())"""
    )
    assert len(set(looks)) == 7


def test_choosing_a_chemical_steps_through_its_mentions(page):
    page.click("#groups button:has-text('Copper')")
    assert position(page) == "Copper · 1 of 3"
    assert page.locator("mark.chosen").all_inner_texts() == ["CUR", "CUR", "Cu/Zn"]
    page.click("#next")
    page.keyboard.press("j")
    assert page.inner_text("mark[aria-current]") == "Cu/Zn"
    page.keyboard.press("ArrowRight")
    assert position(page) == "Copper · 1 of 3"
    page.keyboard.press("k")
    assert position(page) == "Copper · 3 of 3"


def test_the_keyboard_alone_reaches_chemicals_and_mentions_to_check(page):
    visited = []
    for key in "nnpcc":
        page.keyboard.press(key)
        visited.append(position(page).removesuffix(" of 3"))
    assert visited[:3] == ["Curcumin · 1", "Copper · 1", "Curcumin · 1"]
    assert visited[3:] == ["To check · 1 of 5", "To check · 2 of 5"]
    page.keyboard.press("Escape")
    assert page.is_hidden("#card")
    page.keyboard.type("xj")
    assert position(page) == "To check · 3 of 5"


@pytest.mark.parametrize(
    ("name", "facts", "mesh_ids"),
    [
        ("CUR", ["Copper MESH:D003300", "among similar names", "90%", "41%"], ["D003300"]),
        ("DMSO", ["Dimethyl Sulfoxide", "defines this abbreviation"], ["D004121"]),
        ("Cu/Zn", ["Copper", "Zinc", "matches a known name"], ["D003300", "D015032"]),
        ("QX-41", ["No concept", "no concept that fits"], []),
        ("mix B", ["LAB:7", "your vocabulary", "Not scored"], []),
    ],
)
def test_a_mention_explains_its_link(page, name, facts, mesh_ids):
    page.click(f"#text mark:text-is('{name}')")
    card = page.inner_text("#card")
    assert [fact for fact in facts if fact not in card] == []
    links = [link.get_attribute("href") for link in page.locator("#card a").all()]
    assert links == [f"https://meshb.nlm.nih.gov/record/ui?ui={each}" for each in mesh_ids]


def test_mentions_stay_in_place_after_astral_characters(open_page, make_doc):
    text = "🧪𝛂 DMSO 😀😀 and 𝛃-curcumin."
    page = open_page([make_doc(text)])
    assert page.locator("#text mark").all_inner_texts() == ["DMSO", "curcumin"]
    assert page.locator("#text p").last.inner_text() == text


def test_markup_in_any_field_stays_text(open_page, make_doc):
    markup = "</script><!--<script><img src=x onerror=alert(1)>&amp;$script\"'"
    links = {
        markup: (markup, 0.5, 0.5, markup, [("javascript:alert(1)", 0.1)]),
        "__proto__": ("constructor", None, None, None, []),
    }
    doc = make_doc([(markup, f"{markup} __proto__")], links, {markup: markup}, markup)
    doc._.meta = dict.fromkeys(("title", "journal", "year", "doi", "pmid"), markup)
    doc.ents[0]._.full_name = doc.ents[0]._.formula = doc.ents[0]._.smiles = markup
    doc.ents[0]._.structure_source = markup
    page = open_page([doc, doc])
    assert page.locator("#index .title").first.inner_text() == f"{markup} __proto__"
    page.click("#to-chemicals")
    page.click("summary b")
    page.click("details li a")
    assert page.inner_text("mark[aria-current]") == markup
    assert page.inner_text("#text .source") == f"{markup} · {markup}"
    assert page.inner_text("#card p b") == markup
    for key, shown in (("r", "#chooser"), ("e", "#preview"), ("x", "#card"), ("l", "#tray-rows")):
        page.keyboard.press(key)
        assert markup in page.text_content(shown)
        if shown != "#card":
            page.keyboard.press("Escape")
    assert page.locator("img, #card a, [href^=javascript]").count() == 0


@pytest.mark.parametrize("width", [340, 800])
def test_a_narrow_window_keeps_the_mention_and_its_card_in_view(open_page, make_doc, width):
    page = open_page([make_doc("ACGT" * 500 + "\n\nCells grew." * 60 + " Then DMSO.")])
    page.set_viewport_size({"width": width, "height": 640})
    page.click("#groups button:has-text('Dimethyl')")
    mark, text, inspector = (
        page.locator(selector).bounding_box()
        for selector in ("mark[aria-current]", "#text", "#inspector")
    )
    assert text["y"] <= mark["y"] <= inspector["y"] - mark["height"]
    assert inspector["y"] + inspector["height"] <= 641
    for part in ("#why", "#relink"):
        box = page.locator(part).bounding_box()
        assert inspector["y"] < box["y"] <= 640 - box["height"]
    assert page.is_visible("#legend")
    for selector in ("html", "#text", "#inspector", "#legend"):
        assert page.locator(selector).evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("text", ["", "Nothing here."])
def test_an_article_without_mentions(open_page, make_doc, text):
    page = open_page([make_doc(text, article_id=None)])
    for key in "jknpcxuryweoi<>,.s":
        page.keyboard.press(key)
    assert page.inner_text("#groups") == "No chemicals found."
    assert page.inner_text("#text").split() == ["Article", "1", *text.split()]


def test_short_table_cells_share_a_line_and_stay_apart(open_page, make_doc):
    page = open_page([make_doc([("TABLE", "DMSO"), ("TABLE", "5 mM"), ("RESULTS", "It worked.")])])
    first, second, prose = (
        page.locator(f"#text p:has-text('{text}')").bounding_box()
        for text in ("DMSO", "5 mM", "It worked.")
    )
    assert first["y"] == second["y"] < prose["y"]
    assert first["x"] + first["width"] < second["x"]


def test_a_table_keeps_its_rows_and_a_formula_its_subscripts(open_page, make_doc):
    cells = ["Agent", "Dose", "H2O2", "5 mM"]
    doc = make_doc([("TABLE", cell) for cell in cells], {"H2O2": ("NIL", 0.9, 0.9, "neural", [])})
    places = [(passage["start"], passage["end"]) for passage in doc._.passages]
    doc.user_data[MARKS_KEY] = [
        [0, len(doc.text), "table"],
        *([places[i][0], places[i + 1][1], "row"] for i in (0, 2)),
        *([*place, "cell"] for place in places),
        *([places[2][0] + i, places[2][0] + i + 1, "sub"] for i in (1, 3)),
    ]
    page = open_page([doc])
    rows = [row.locator("td").all_inner_texts() for row in page.locator("#text tr").all()]
    assert rows == [cells[:2], cells[2:]]
    assert page.inner_html("#text td mark") == "H<sub>2</sub>O<sub>2</sub>"


def test_an_unlinked_mention_shows_no_certainty(page):
    page.click("#text mark:text-is('QX-41')")
    assert "%" not in page.inner_text("#card")


def test_the_most_doubtful_mentions_come_first(page):
    visited = []
    for _ in range(5):
        page.keyboard.press("c")
        visited.append(page.inner_text("mark[aria-current]"))
    assert visited == ["CUR", "CUR", "QX-41", "lead", "lead"]


def test_other_labels_are_shown_and_kept(open_page, make_doc, saved):
    doc = make_doc("We gave rituximab.")
    doc.ents = [Span(doc, 2, 3, "BIOLOGIC", kb_id="NIL")]
    page = open_page([doc])
    page.keyboard.type("jy")
    assert "biologic" in page.inner_text("#card h1")
    assert saved(page)[0]["label"] == "BIOLOGIC"
    page.keyboard.type("dl")
    with page.expect_download() as download:
        page.click("#gold")
    [gold] = read_articles(Source(download.value.path(), "gold"), pytest.fail, InputFormat.JSONL)
    assert gold.mentions == (Mention(8, 17, "BIOLOGIC"),)


def test_a_footnote_row_spans_its_table(open_page, make_doc):
    doc = make_doc([("TABLE", cell) for cell in ("Agent", "Dose", "Doses are daily.")])
    places = [(passage["start"], passage["end"]) for passage in doc._.passages]
    rows = [[places[0][0], places[1][1], "row"], [*places[2], "row"]]
    doc.user_data[MARKS_KEY] = [*rows, *([*place, "cell"] for place in places)]
    cells = open_page([doc]).locator("#text td")
    assert cells.evaluate_all("cells => cells.map((cell) => cell.colSpan)") == [1, 1, 2]


def test_an_article_names_its_journal_and_links_to_itself(open_page, make_doc):
    doc = make_doc()
    doc._.meta = {
        "journal": "J Test",
        "year": 1999,
        "doi": "10.1002/(SICI)1<2::A>;2-#",
        "pmid": "7",
    }
    page = open_page([doc])
    assert page.inner_text(".source").startswith("PMC1 · J Test · 1999 · doi:10.1002/")
    assert page.locator(".source a").evaluate_all("links => links.map((link) => link.href)") == [
        "https://doi.org/10.1002/(SICI)1%3C2%3A%3AA%3E%3B2-%23",
        "https://pubmed.ncbi.nlm.nih.gov/7/",
    ]


def test_a_card_gives_the_match_and_only_the_mentions_own_facts(open_page, make_doc, shipped):
    aspirin = ("MESH:D001241", 0.9, 0.9, "dictionary", [])
    doc = make_doc(
        "Both aspirin and fluoroaspirin-7", {"fluoroaspirin-7": aspirin, "aspirin": aspirin}
    )
    page = open_page([doc], nlp=shipped)
    cards = []
    for keys in ("j", "j", "krcaffeine\n"):
        page.keyboard.type(keys)
        cards.append(page.inner_text("#card"))
    facts = [
        [fact in card for fact in ("exact", "broader", "C9H8O4", "Antipyretics")] for card in cards
    ]
    assert facts == [[True, False, True, True], [False, True, False, False], [False] * 4]
    assert "when you tag again" in cards[2]


def test_a_compound_label_is_drawn_as_its_compound_and_is_not_corrected(open_page, make_doc, saved):
    pytest.importorskip("rdkit")
    doc = make_doc("Then 3a met DMSO")
    label = Span(doc, 1, 2, COMPOUND_LABEL, kb_id="NIL")
    doc.set_ents([label], default="unmodified")
    label._.full_name, label._.smiles = "2-chloroethanol", "OCCCl"
    label._.formula, label._.structure_source = "C2H5ClO", "opsin"
    page = open_page([doc])
    page.click("#text mark.label")
    assert position(page) == "Compound labels · 1 of 1"
    assert "It stands for 2-chloroethanol." in page.inner_text("#card")
    assert sorted("".join(page.locator("#card svg text").all_text_contents())) == [*"CHOl"]
    assert page.locator("#card svg .bonds").bounding_box()["width"] > 30
    page.keyboard.type("xd")
    assert [line["mentions"] for line in saved(page)] == [[[12, 16, "MESH:D004121", "CHEMICAL"]]]


def test_a_printed_article_is_whole(open_page, make_doc):
    pdfium = pytest.importorskip("pypdfium2")
    page = open_page([make_doc("Cells grew.\n\n" * 90 + "Then DMSO came last.")])
    text = " ".join(each.get_textpage().get_text_range() for each in pdfium.PdfDocument(page.pdf()))
    assert text.count("Cells grew.") == 90 and "came last." in text and "Save" not in text
