"""The whole loop with the shipped pipeline: tag, correct, tag again, export and score."""

import json

from typer.testing import CliRunner

from chemid_spacy.cli.main import app

ARTICLES = {
    "one": "We gave aspirin and caffeine in ethanol. Meadow extract and aspirin were measured.",
    "two": "Caffeine and aspirin were given in ethanol.",
}


def chemid(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.stderr
    return result.stdout


def mentions(jsonl):
    records = map(json.loads, jsonl.splitlines())
    return {r["id"]: [(m["text"], m["ids"]) for m in r["mentions"]] for r in records}


def test_corrections_change_the_next_run_and_become_gold(browser, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in ARTICLES.items():
        (tmp_path / f"{name}.txt").write_text(text)
    inputs = ["one.txt", "two.txt"]
    chemid("tag", *inputs, "-o", "review.html")
    page = browser.new_page()
    page.goto((tmp_path / "review.html").as_uri() + "#article/1")
    page.click("#text mark:text-is('aspirin')")
    page.keyboard.press("x")
    page.click("#text mark:text-is('caffeine')")
    page.keyboard.type("rtheophylline\n")
    page.keyboard.type("aMeadow extract\nnil\nd")
    saved(page)
    page.keyboard.press("l")
    with page.expect_download() as download:
        page.click("#gold")
    download.value.save_as("gold.jsonl")

    before = mentions(chemid("tag", *inputs, "--to", "jsonl"))
    chemid("tag", *inputs, "--corrections", "corrections.jsonl", "-o", "after.jsonl")
    one = [
        ("caffeine", ["MESH:D013806"]),
        ("ethanol", ["MESH:D000431"]),
        ("Meadow extract", []),
        ("aspirin", ["MESH:D001241"]),
    ]
    assert mentions((tmp_path / "after.jsonl").read_text()) == before | {"one": one}
    assert mentions((tmp_path / "gold.jsonl").read_text()) == {"one": one}
    scores = json.loads(chemid("evaluate", "gold.jsonl", "after.jsonl", "--gold-only", "--json"))
    assert {measure["f1"] for measure in scores.values()} == {100}


def test_done_on_a_filtered_page_keeps_the_other_chemicals(browser, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.txt").write_text(ARTICLES["two"])
    chemid("tag", "two.txt", "--under", "Salicylates", "-o", "review.html")
    page = browser.new_page()
    page.goto((tmp_path / "review.html").as_uri())
    page.wait_for_selector("#show-all:text-is('2 filtered out')")
    assert page.locator("#text mark").all_inner_texts() == ["aspirin"]
    page.keyboard.press("d")
    assert page.locator("#text mark").all_inner_texts() == ["Caffeine", "aspirin", "ethanol"]
    saved(page)
    chemid("gold", "two.txt", "--corrections", "corrections.jsonl", "-o", "gold.jsonl")
    gold = mentions((tmp_path / "gold.jsonl").read_text())
    assert [text for text, _ in gold["two"]] == ["Caffeine", "aspirin", "ethanol"]
