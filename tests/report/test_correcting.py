"""Making, undoing and saving corrections in a browser."""

import json

import pytest


def choose(page, name):
    page.click(f"#text mark:text-is('{name}')")


def type_id(page, typed):
    page.keyboard.press("r")
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "corrections.jsonl"
    return [json.loads(line) for line in download.value.path().read_bytes().splitlines()]


def warns_on_reload(page):
    warnings = []

    def accept(dialog):
        warnings.append(dialog.type)
        dialog.accept()

    page.on("dialog", accept)
    page.reload()
    page.remove_listener("dialog", accept)
    return warnings == ["beforeunload"]


def test_corrections_apply_to_every_mention_of_a_name_and_are_saved(page):
    choose(page, "CUR")
    assert "every “CUR”: 2 mentions" in page.inner_text("#card")
    page.click(".candidate:has-text('Curcumin')")
    choose(page, "lead")
    page.click("button:text-is('Reject')")
    choose(page, "DMSO")
    page.click("button:text-is('No concept fits')")
    assert page.locator("#text .relinked").all_inner_texts() == ["CUR", "CUR", "DMSO"]
    assert page.locator("#text .rejected").all_inner_texts() == ["lead", "lead"]
    assert saved(page) == [
        {"name": "CUR", "id": "MESH:D003474"},
        {"name": "lead", "block": True},
        {"name": "DMSO", "id": "NIL"},
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" d003474 ", "MESH:D003474"),
        ("mesh:D003300, C012817", "MESH:D003300,MESH:C012817"),
        ("drugbank:DBx1", "drugbank:DBx1"),
        ("nil", "NIL"),
    ],
)
def test_a_typed_id_is_saved_in_full(page, typed, expected):
    choose(page, "QX-41")
    type_id(page, typed)
    assert saved(page) == [{"name": "QX-41", "id": expected}]


@pytest.mark.parametrize("typed", ["", "curcumin", "MESH:D12", "D003474,"])
def test_what_is_no_id_is_refused(page, typed):
    choose(page, "QX-41")
    type_id(page, typed)
    assert page.locator("#typed-id:invalid").count() == 1
    assert page.is_disabled("#save")


def test_undo_from_the_card_the_keyboard_and_the_list(page):
    for name in ("CUR", "lead", "DMSO", "QX-41"):
        choose(page, name)
        page.keyboard.press("x")
    page.click("#card button:text-is('Undo')")
    choose(page, "CUR")
    page.keyboard.press("u")
    page.click("#open-tray")
    page.click("#tray li:has-text('DMSO') button")
    page.keyboard.press("Escape")
    assert page.locator("#text .doubtful").all_inner_texts() == ["CUR", "CUR"]
    assert saved(page) == [{"name": "lead", "block": True}]


def test_discarding_all_asks_first(page):
    choose(page, "lead")
    page.keyboard.press("x")
    page.click("#open-tray")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click("#discard")
    assert page.inner_text("#open-tray") == "Corrections (1)"
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#discard")
    assert page.inner_text("#open-tray") == "Corrections (0)"


def test_corrected_names_leave_the_mentions_to_check(page):
    page.keyboard.press("c")
    page.click(".candidate:has-text('confirm')")
    assert page.inner_text("#position") == "To check · 3 left"
    for key in "jxj":
        page.keyboard.press(key)
    assert page.inner_text("mark[aria-current]") == "QX-41"
    assert page.inner_text("#position") == "To check · 1 of 1"


def test_unsaved_corrections_warn_on_leaving_and_survive_it(page):
    choose(page, "lead")
    page.keyboard.press("x")
    assert warns_on_reload(page)
    assert page.inner_text("#save-state") == "Unsaved changes"
    assert saved(page) == [{"name": "lead", "block": True}]
    assert not warns_on_reload(page)
    assert page.inner_text("#save-state") == "Saved"


def test_a_browser_without_storage_still_corrects_and_warns(open_page, make_doc):
    no_storage = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    page = open_page([make_doc()], before=no_storage)
    choose(page, "lead")
    page.keyboard.press("x")
    assert page.locator("#text .rejected").count() == 2
    assert warns_on_reload(page)


def test_two_tabs_share_their_corrections(page, open_page, make_doc):
    other = open_page([make_doc()])
    choose(other, "lead")
    other.keyboard.press("x")
    page.wait_for_selector("#text .rejected")
    choose(page, "DMSO")
    page.keyboard.press("x")
    assert [line["name"] for line in saved(page)] == ["lead", "DMSO"]
