"""Making, widening and undoing corrections in a browser."""

import io
from urllib.parse import parse_qs, urlsplit

import pytest

from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.names import Source, SourcedName
from chemid_spacy.report import write_html
from chemid_spacy.report.lookup import look_up

LONG_NAME = "4-(2,5,5-trimethyl-4-aza-2-mercaptohexyl)-6,6-dimethyl-2-thiomorpholinone"
LEAD = ("MESH:D007854", 0.9, 0.9, "dictionary", [])


def choose(page, name):
    page.click(f"#text mark:text-is('{name}')")


def marked(page, status):
    return page.locator(f"#text .{status}").all_inner_texts()


def relink(page, typed):
    page.keyboard.press("r")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def test_a_correction_is_of_one_mention_and_says_what_it_is(page, saved):
    choose(page, "lead")
    page.click("#reject")
    choose(page, "CUR")
    relink(page, "curcumin")
    choose(page, "DMSO")
    page.click("#confirm")
    statuses = ("rejected", "relinked", "confirmed", "doubtful")
    assert [marked(page, each) for each in statuses] == [
        ["lead"],
        ["CUR"],
        ["DMSO"],
        ["CUR", "lead"],
    ]
    first, *others = saved(page)
    assert first | {"digest": ""} == {
        "action": "reject",
        "scope": "mention",
        "article": "PMC1",
        "text": "lead",
        "before": "ve curcumin (CUR) to neurons. Low doses ",
        "after": " to longer survival.\n\nCell culture\n\nCUR ",
        "occurrence": [1, 2],
        "start": 81,
        "digest": "",
    }
    assert [line["id"] for line in others] == ["MESH:D003474", "MESH:D004121"]


def test_counts_and_the_ranking_follow_at_once(page):
    choose(page, "Curcumin")
    page.keyboard.press("x")
    choose(page, "curcumin")
    page.keyboard.press("x")
    groups = [button.split("\n")[:2] for button in page.locator("#groups button").all_inner_texts()]
    assert groups[0] == ["All mentions", "9"] and groups[2] == ["Copper", "3"]
    assert ["Curcumin", "1"] in groups[3:]


def test_widening_shows_what_it_would_touch_and_can_be_cancelled(page):
    choose(page, "lead")
    page.keyboard.type("xw")
    assert "may lead to new trials" in page.inner_text("#preview-rows")
    assert "1 mention in 1 article: 1 rejected" in page.inner_text("#preview-summary")
    page.keyboard.press("Escape")
    assert marked(page, "rejected") == ["lead"]
    page.keyboard.press("w")
    page.keyboard.press("Enter")
    assert marked(page, "rejected") == ["lead", "lead"]


def test_confirming_widely_tags_other_uses_only_on_request(open_page, make_doc):
    doc = make_doc("Blood lead may lead to harm.", {"lead": LEAD})
    doc.ents = doc.ents[:1]
    page = open_page([doc])
    page.keyboard.type("jye")
    assert "Changes no other mention" in page.inner_text("#preview-summary")
    page.check("#preview-untagged")
    assert "1 added" in page.inner_text("#preview-summary")


def test_a_search_shows_what_to_choose_by(open_page, make_doc, shipped):
    page = open_page([make_doc()], nlp=shipped)
    choose(page, "QX-41")
    page.keyboard.type("rvitamin c")
    choice = page.inner_text(".ready")
    assert [
        fact for fact in ("Ascorbic Acid", "Sugar Acids", "Vitamin C") if fact not in choice
    ] == []
    page.fill("#chooser-query", "zzzq")
    assert "Nothing on this page matches" in page.inner_text("#chooser-note")
    page.keyboard.press("Enter")
    assert page.is_visible("#chooser")


def test_a_search_finds_a_formula_in_any_order_and_a_drug_by_its_brand(
    open_page, make_doc, with_lexicon
):
    concepts = [
        Concept("MESH:D000001", "Salt", formula="ClNa", actions=("MESH:D000002",)),
        Concept("MESH:D000002", "NaCl Carriers"),
        Concept("MESH:D000003", "Spirit", formula="C2H6O"),
        Concept("MESH:C000004", "newzaban"),
    ]
    brand = SourcedName("Newza", "MESH:C000004", 0.625, Source.UNII_BRAND)
    page = open_page([make_doc()], nlp=with_lexicon(concepts, [brand]))
    page.keyboard.type("jr")
    for query, shown in {
        "NaCl": "Salt MESH:D000001\nClNa · NaCl Carriers",
        "C₂H₅OH": "Spirit MESH:D000003\nC2H6O",
        "newza": "newzaban MESH:C000004\nNewza",
    }.items():
        page.fill("#chooser-query", query)
        assert page.inner_text(".ready") == shown


def test_a_second_concept_joins_the_first(page, saved):
    choose(page, "CUR")
    page.keyboard.type("rzinc")
    page.click("li:has(.ready) button:text-is('+')")
    assert saved(page)[0]["id"] == "MESH:D003300,MESH:D015032"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" d003474 ", "MESH:D003474"),
        ("mesh:D003300, D015032", "MESH:D003300,MESH:D015032"),
        ("LAB:7", "LAB:7"),
        ("nil", "NIL"),
    ],
)
def test_a_typed_id_is_saved_in_full(page, saved, typed, expected):
    choose(page, "DMSO")
    relink(page, typed)
    assert saved(page)[0]["id"] == expected


def test_a_mistyped_id_is_refused(page):
    choose(page, "QX-41")
    page.keyboard.press("r")
    for typed in ["D999999", "MESH:D12", "D03474", "MSH:D003474", "C9999999", "D003474, x"]:
        page.fill("#chooser-query", typed)
        page.keyboard.press("Enter")
        assert "is no id in this pipeline's lexicon" in page.inner_text("#chooser-note")
        assert page.locator(".choice").count() == 0


@pytest.mark.parametrize(
    ("typed", "note"), [("MESH:C088401", "lacks its name"), ("CHEBI:3962", "cannot check it")]
)
def test_an_id_beyond_the_page_takes_a_deliberate_choice(
    open_page, make_doc, with_lexicon, saved, typed, note
):
    page = open_page([make_doc()], nlp=with_lexicon([Concept("MESH:C088401", LONG_NAME)]))
    choose(page, "QX-41")
    relink(page, typed)
    assert note in page.inner_text("#chooser-note")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert saved(page)[0]["id"] == typed


def test_selected_text_is_added_or_moves_a_boundary(page, select_text):
    select_text(page, " neurons. ")
    page.click("#use-selection")
    page.click(".choice:has-text('No concept fits')")
    select_text(page, "Cu/Zn ratio")
    page.click("#use-selection:has-text('Move the boundary')")
    assert marked(page, "added") == ["neurons.", "Cu/Zn ratio"]
    assert "Copper" in page.inner_text("#card")


def test_dragging_over_a_word_offers_to_add_it(page):
    box = page.locator("#text h3").bounding_box()
    page.mouse.dblclick(box["x"] + 10, box["y"] + box["height"] / 2)
    page.wait_for_selector("#use-selection:text-is('Add “Cell”')")


def test_the_keyboard_alone_adds_a_mention_and_moves_its_boundaries(page):
    page.keyboard.type("asurvival")
    page.keyboard.press("Enter")
    page.keyboard.type("D003474")
    page.keyboard.press("Enter")
    seen = []
    for key in "<<>...,":
        page.keyboard.press(key)
        seen += marked(page, "added")
    wider = ["longer survival", "to longer survival", "longer survival"]
    assert seen == [*wider, *["longer survival."] * 3, "longer survival"]


def test_rejecting_a_moved_mention_does_not_bring_the_old_one_back(page):
    choose(page, "Cu/Zn")
    page.keyboard.type(",,x")
    assert marked(page, "rejected") == ["Cu/Zn"] and marked(page, "added") == []


def test_undo_goes_step_by_step_and_a_correction_can_be_removed(page, saved):
    for name in ("CUR", "lead", "DMSO", "QX-41", "mix B"):
        choose(page, name)
        page.keyboard.press("x")
    page.click("#undo")
    page.keyboard.press("Control+z")
    choose(page, "CUR")
    page.click("#remove")
    page.keyboard.press("l")
    page.click("#tray li:has-text('“DMSO”') button")
    page.keyboard.press("Escape")
    assert [line["text"] for line in saved(page)] == ["lead"]


def test_the_keyboard_keeps_its_place_after_a_correction(page):
    page.keyboard.type("cy")
    assert page.inner_text("#position") == "To check · 4 left"
    page.keyboard.press("j")
    relink(page, "curcumin")
    assert page.inner_text("mark.relinked[aria-current]") == "CUR"
    page.keyboard.press("j")
    page.focus("#reject")
    page.keyboard.press("Enter")
    assert page.inner_text("mark.rejected[aria-current]") == "QX-41"
    assert page.evaluate("document.activeElement.id") == "reject"


def test_an_added_mention_leaves_the_chemical_that_was_chosen(page):
    page.click("#text mark:text-is('DMSO')")
    page.keyboard.type("aCell culture\nnil\n")
    assert page.inner_text("#position") == "All mentions · 5 of 12"


def test_the_search_knows_what_the_linker_knows(open_page, make_doc, shipped):
    page = open_page([make_doc()], nlp=shipped)
    page.keyboard.type("jr")
    for query, expected in {
        "6-OH-BDE-47": "MESH:C580599",
        "2′-fucosyllactose": "MESH:C031420",
        "iodine-125": "MESH:C000614960",
        "Ca2+": "MESH:D002118",
        "Na⁺": "MESH:D012964",
        "Rb+": "MESH:D012413",
        "GSH": "MESH:D005978",
    }.items():
        page.fill("#chooser-query", query)
        assert expected in page.inner_text(".ready"), query


def test_down_and_enter_takes_the_likely_concept_of_an_unlinked_name(
    open_page, make_doc, with_lexicon, saved
):
    misspelled = LONG_NAME.replace("aza", "azza")
    page = open_page(
        [make_doc(misspelled, {misspelled: ("NIL", 0.9, 0.1, "neural", [])})],
        nlp=with_lexicon([Concept("MESH:C088401", LONG_NAME)]),
    )
    page.keyboard.type("jr")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert saved(page)[0]["id"] == "MESH:C088401"


def test_a_served_page_searches_the_whole_lexicon(browser, make_doc, with_lexicon):
    nlp = with_lexicon([Concept("MESH:C088401", LONG_NAME)])
    write_html([make_doc()], file := io.StringIO(), nlp, lookup_url="/concepts")

    def answer(route):
        if query := parse_qs(urlsplit(route.request.url).query).get("q"):
            return route.fulfill(json=look_up(nlp.get_pipe("hybrid_linker"), query[0]))
        route.fulfill(body=file.getvalue(), content_type="text/html")

    with browser.new_context() as context:
        context.route("**", answer)
        (page := context.new_page()).goto("http://chemid.test/")
        choose(page, "DMSO")
        page.keyboard.press("r")
        page.fill("#chooser-query", "4-aza-2-mercaptohexyl")
        page.click(".choice:has-text('MESH:C088401')")
        assert page.inner_text("#card p b") == LONG_NAME


def test_a_name_inside_a_mention_replaces_it_only_on_request_and_is_linked_anew(page, saved):
    page.keyboard.type("aZn\n")
    assert "in place of “Cu/Zn”" in page.inner_text(".choice")
    page.click(".choice")
    page.keyboard.type("zinc\n")
    assert [(line["text"], line["id"]) for line in saved(page)] == [("Zn", "MESH:D015032")]


def test_a_boundary_that_goes_over_neighbours_and_back_leaves_them_as_they_were(page, saved):
    choose(page, "QX-41")
    relink(page, "zinc")
    before = saved(page)
    page.locator("#text mark:text-is('CUR')").last.click()
    page.keyboard.type("." * 8)
    assert marked(page, "added") == ["CUR and QX-41 were dissolved in DMSO"]
    page.keyboard.type("," * 8)
    assert saved(page) == before and marked(page, "rejected") == []


def test_a_double_click_removes_one_correction(page):
    page.keyboard.type("jxjxjxl")
    page.locator("#tray li button").first.dblclick()
    assert page.locator("#tray li").count() == 2
