"""The file that the page saves, given back to the command."""

import json

from typer.testing import CliRunner

from chemid_spacy.cli.main import app

TEXT = "We gave aspirin and caffeine in ethanol. Aspirin and glucose were measured."


def test_saved_corrections_change_the_next_run(open_page, shipped, tmp_path):
    page = open_page([shipped(TEXT)])
    page.click("#text mark:text-is('aspirin')")
    page.keyboard.press("x")
    page.click("#text mark:text-is('caffeine')")
    page.fill("#typed-id", "D013806, LAB:7")
    page.keyboard.press("Enter")
    page.click("#text mark:text-is('ethanol')")
    page.click("button:text-is('No concept fits')")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)

    def tagged(option):
        result = CliRunner().invoke(app, ["tag", "--to", "jsonl", option, str(saved)], input=TEXT)
        assert result.exit_code == 0, result.stderr
        return {m["text"]: m["ids"] for m in json.loads(result.stdout)["mentions"]}

    expected = {"caffeine": ["MESH:D013806", "LAB:7"], "ethanol": [], "glucose": ["MESH:D005947"]}
    assert tagged("--vocabulary") == expected
    assert tagged("--block-list").keys() == expected.keys()
