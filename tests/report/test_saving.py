"""What a page saves and remembers, from one visit and one round to the next."""

import json

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"


def reject(page, name):
    page.click(f"#text mark:text-is('{name}')")
    page.keyboard.press("x")


def rejected(page):
    return page.locator("#text .rejected").all_inner_texts()


def warns_on_reload(page):
    warnings = []

    def accept(dialog):
        warnings.append(dialog.type)
        dialog.accept()

    page.on("dialog", accept)
    page.reload()
    page.remove_listener("dialog", accept)
    page.wait_for_selector("main:visible")
    return warnings == ["beforeunload"]


def test_unsaved_corrections_warn_on_leaving_and_survive_it(page, saved):
    reject(page, "lead")
    assert warns_on_reload(page)
    assert page.inner_text("#save-state") == "Unsaved changes"
    assert [line["text"] for line in saved(page)] == ["lead"]
    assert page.inner_text("#save-state") == "Download started"
    assert not warns_on_reload(page)
    assert page.inner_text("#save-state") == "Restored from this browser"


def test_a_browser_without_storage_still_corrects_and_warns(open_page, make_doc):
    page = open_page([make_doc()], before=NO_STORAGE)
    reject(page, "lead")
    assert page.locator("#text .rejected").count() == 1
    assert warns_on_reload(page)


def test_two_tabs_share_their_corrections(page, open_page, make_doc, saved):
    reject(open_page([make_doc()]), "lead")
    page.wait_for_selector("#text .rejected")
    reject(page, "DMSO")
    assert [line["text"] for line in saved(page)] == ["lead", "DMSO"]


def test_another_article_at_the_same_path_starts_clean(page, open_page, make_doc):
    reject(page, "lead")
    other = open_page([make_doc("Pipes of lead.")])
    assert other.inner_text("#open-tray") == "Corrections (0)"


def test_a_second_round_saves_the_first_and_the_lines_added_by_hand(
    page, open_page, make_doc, corrected, saved, tmp_path
):
    reject(page, "lead")
    saved(page)
    by_hand = [
        '{"action": "reject", "scope": "mention", "article": "PMC1", "text": "QX-41"}',
        '{"action": "reject",  "scope": "everywhere", "text": "mix B", "note": "a buffer"}',
    ]
    path = tmp_path / "corrections.jsonl"
    first = [*path.read_text(encoding="utf-8").splitlines(), *by_hand]
    path.write_text("\n".join(first), encoding="utf-8")

    second = open_page(corrected([make_doc()], path))
    assert rejected(second) == ["lead", "QX-41", "mix B"]
    reject(second, "DMSO")
    saved(second)
    *kept, new = path.read_text(encoding="utf-8").splitlines()
    assert kept == first and json.loads(new)["text"] == "DMSO"

    second.keyboard.press("l")
    second.once("dialog", lambda dialog: dialog.accept())
    second.click("#discard")
    assert second.locator("#tray li").count() == 3


def test_a_page_with_part_of_the_corrections_saves_a_file_to_pass_after_them(
    open_page, make_doc, corrected, saved, tmp_path
):
    line = '{"action": "reject", "scope": "article", "article": "%s", "text": "lead"}\n'
    (path := tmp_path / "corrections.jsonl").write_text(line % "PMC1" + line % "PMC2")
    page = open_page(corrected([make_doc()], path))
    page.click("#text .rejected")
    page.click("#remove")
    reject(page, "DMSO")
    saved(page)
    [later] = tmp_path.glob("corrections-*.jsonl")
    assert f"--corrections {later.name} after" in page.text_content("#tray-advice")
    docs = corrected([make_doc(), make_doc(article_id="PMC2")], [path, later])
    assert [{e.text for e in doc.ents} & {"lead", "DMSO"} for doc in docs] == [{"lead"}, {"DMSO"}]


def test_a_correction_that_fits_no_text_is_flagged_but_stays_off_the_page(
    open_page, make_doc, corrected, saved, tmp_path
):
    line = {"action": "reject", "scope": "mention", "article": "PMC1", "text": "benzene"}
    (path := tmp_path / "corrections.jsonl").write_text(json.dumps(line | {"after": " for Mr Doe"}))
    [doc] = corrected([make_doc()], path)
    page = open_page([doc])
    assert page.inner_text("#open-tray") == "Corrections (0) 1 not applied"
    assert "Mr Doe" not in (tmp_path / "page.html").read_text("utf-8")
    assert not any(each in str(doc.user_data) for each in ("Mr Doe", "benzene", path.name))
    reject(page, "DMSO")
    assert [each["text"] for each in saved(page)] == ["DMSO"]
    assert "Mr Doe" in path.read_text()
    page.keyboard.press("l")
    assert "A correction in PMC1" in page.inner_text("#tray-rows")


def test_work_since_the_last_save_comes_back_on_a_page_written_again(
    page, open_page, make_doc, corrected, saved, tmp_path
):
    for name in ("CUR", "QX-41", "mix B"):
        reject(page, name)
    saved(page)
    page.keyboard.press("u")
    reject(page, "DMSO")
    # A line that was deleted from the file stays away, and another article may have joined.
    path = tmp_path / "corrections.jsonl"
    path.write_text(path.read_text().partition("\n")[2])
    again = open_page(corrected([make_doc(), make_doc("More lead.", article_id="B")], path))
    again.click("#index .title")
    again.wait_for_selector("#text mark")
    assert rejected(again) == ["QX-41", "DMSO"]
    assert again.inner_text("#save-state") == "Unsaved changes"


def test_a_correction_follows_its_mention_through_an_edit(
    page, open_page, make_doc, corrected, saved, tmp_path
):
    reject(page, "lead")
    saved(page)
    edited = make_doc("A lead article\n\n" + make_doc().text.replace("Low", "Lower"))
    page = open_page(corrected([edited], tmp_path / "corrections.jsonl"))
    marks = page.locator("#text mark:text-is('lead')").all()
    assert [mark.get_attribute("class") for mark in marks] == ["doubtful", "rejected", "doubtful"]
