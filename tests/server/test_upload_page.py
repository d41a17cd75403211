"""The page at /, by keyboard alone and at a phone's width."""

import io
import shutil

import openpyxl
import pytest

EXPORT = (
    b"TY  - JOUR\nTI  - Aspirin and the liver\nAB  - Rats received aspirin.\nPY  - 2019\nER  - \n"
)


@pytest.fixture
def page(server):
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("browser tests need chromium on PATH")
    problems, own = [], (server.url, f"blob:{server.url}")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 360, "height": 700})
        context.set_default_timeout(120_000)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda message: problems.append(message.text))
        context.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        page = context.new_page()
        page.goto(server.url)
        yield page
    assert problems == []


def press(page, target, key="Enter"):
    for _ in range(20):
        if page.evaluate("document.activeElement.id") == target:
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def test_from_an_export_and_pasted_text_to_the_two_pages_and_the_workbook(page, server):
    press(page, "go")
    assert page.inner_text("#problem") == "Choose a file, or paste some text."
    page.reload()
    with page.expect_file_chooser() as chooser:
        press(page, "choose")
    files = {"search.ris": EXPORT, f"<b>{'long' * 30}.docx": b"secret"}
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    assert page.locator("#files li").last.inner_text().startswith("search.ris")
    press(page, "text", "Space")
    page.keyboard.type("We gave ethanol.")
    press(page, "go")
    page.wait_for_selector("#results")
    assert page.inner_text("#counts") == "2 articles: 3 mentions, 3 linked to 2 chemicals."
    assert page.inner_text("#skipped li").startswith("<b>longlong")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    with page.expect_popup() as summary:
        press(page, "summary")
    summary.value.get_by_text("Ethanol").locator("visible=true").first.wait_for()
    with page.expect_popup() as review:
        press(page, "review")
    review.value.get_by_text("Aspirin and the liver").locator("visible=true").first.wait_for()
    assert f"{server.url}/concepts" in review.value.content()
    found = review.value.evaluate(f"fetch('{server.url}/concepts?q=taxol').then(r => r.json())")
    assert found["concepts"][0][1] == "Paclitaxel"
    with page.expect_download() as download:
        press(page, "workbook")
    book = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))
    assert "Ethanol" in {cell for sheet in book for row in sheet.values for cell in row}
    assert not [*server.temporary.glob("chemid-serve-*/*")]
