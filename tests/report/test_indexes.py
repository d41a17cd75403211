"""Finding the way among many articles in a browser."""

import pytest


@pytest.fixture
def page(open_page, make_doc):
    studies = (
        make_doc(f"Study {number}\n\nWe lead with DMSO.", article_id=f"S{number}")
        for number in range(299)
    )
    page = open_page([*studies, make_doc()])
    page.wait_for_selector("#index-rows li")
    return page


def test_the_article_index_grows_on_request(page):
    assert page.inner_text("#index-title") == "300 articles"
    assert page.locator("#index-rows > li").count() == 100
    page.click("#index-more")
    page.click("#index-more")
    assert page.locator("#index-rows > li").count() == 300
    assert page.is_hidden("#index-more")


def test_a_filter_finds_an_article_and_outlasts_the_visit(page):
    page.fill("#index-filter", "qx-41")
    page.click("#index .title")
    page.click("#text mark:text-is('lead')")
    page.keyboard.type("xe")
    assert "300 mentions in 300 articles" in page.inner_text("#preview-summary")
    page.keyboard.press("Enter")
    page.go_back()
    page.wait_for_selector("#index-title:text-is('1 of 300 articles')")
    assert page.inner_text("#index .badge") == "3 to check"


def test_undo_goes_back_to_the_article_of_the_correction(page):
    page.click("#index .title:text-is('Study 0')")
    page.click("#text mark:text-is('lead')")
    page.keyboard.press("x")
    page.get_by_label("Next article").click()
    page.wait_for_selector("#text h1:text-is('Study 1')")
    assert page.locator("#text .rejected").count() == 0
    page.keyboard.press("u")
    assert page.inner_text("#text h1") == "Study 0"
    assert page.inner_text("mark.doubtful[aria-current]") == "lead"


def test_the_article_most_worth_checking_comes_first_until_it_is_done(page):
    assert page.locator("#index .title").first.inner_text().startswith("Curcumin")
    page.keyboard.press("o")
    assert page.inner_text("#position") == "To check · 1 of 5"
    page.keyboard.type("do")
    assert page.inner_text("#text h1") == "Study 0"
    page.keyboard.press("i")
    assert page.inner_text("#index-title") == "300 articles, 1 done"
    assert page.locator("#index .title").first.inner_text() == "Study 0"


def test_a_filter_goes_by_whole_words_and_else_by_their_starts(open_page, make_doc):
    titles = ["Environmental DMSO", "On iron", "Ironic findings"]
    page = open_page([make_doc(title, article_id=str(i)) for i, title in enumerate(titles)])
    page.select_option("#index-order", "given")
    for query, expected in (("iron", titles[1:2]), ("iro", titles[1:]), ("dimethyl", titles[:1])):
        page.fill("#index-filter", query)
        assert page.locator("#index .title").all_inner_texts() == expected


def test_the_chemical_index_leads_to_the_mentions(page):
    page.click("#to-chemicals")
    page.wait_for_selector("summary")
    assert page.locator("summary b").all_inner_texts()[:2] == ["Lead", "Dimethyl Sulfoxide"]
    assert page.inner_text("summary small") == "300 articles · 301 mentions"
    page.fill("#index-filter", "D003474")
    page.click("summary b")
    page.click("details li a")
    page.wait_for_selector("mark[aria-current]")
    assert page.inner_text("#position") == "Curcumin · 1 of 3"
    page.go_back()
    page.wait_for_selector("details[open] li a:focus")


def test_a_page_without_articles(open_page):
    page = open_page([])
    assert page.inner_text("#index").split() == "0 articles Nothing to show.".split()


def test_a_filter_takes_synonyms_and_several_chemicals(open_page, make_doc, shipped):
    ids = {"paclitaxel": "MESH:D017239", "lead": "MESH:D007854", "DMSO": "MESH:D004121"}
    links = {name: (kb_id, 0.9, 0.9, "dictionary", []) for name, kb_id in ids.items()}
    titles = ["On paclitaxel", "On paclitaxel in DMSO", "On lead in DMSO"]
    page = open_page([make_doc(title, links, article_id=title) for title in titles], nlp=shipped)
    page.select_option("#index-order", "given")
    for query, expected in {
        "taxol": titles[:2],
        "dimethyl sulfoxide, taxol": titles[1:2],
        "DMSO and lead": titles[2:],
        "lead taxol": [],
    }.items():
        page.fill("#index-filter", query)
        assert page.locator("#index .title").all_inner_texts() == expected
    page.click("#to-chemicals")
    page.wait_for_selector("summary")
    page.fill("#index-filter", "anzatax")
    assert page.locator("summary b").all_inner_texts() == ["Paclitaxel"]


def test_the_readers_place_outlasts_the_index(open_page, make_doc):
    page = open_page([make_doc("On lead.\n\n" * 80), make_doc("On DMSO.", article_id="B")])
    page.keyboard.type("okkk")
    scrolled = page.evaluate("document.getElementById('text').scrollTop")
    page.keyboard.press("i")
    page.go_back()
    assert page.wait_for_selector("#position:visible").text_content() == "To check · 78 of 80"
    assert page.evaluate("document.getElementById('text').scrollTop") == scrolled > 0
