"""Time the review page in Chromium: opening it, and answering keys, for each corpus given.

Each key is timed from its press until the next frame, before and after hundreds of corrections.
It needs the `structures` extra, since the pages hold drawings.
"""

import argparse
import json
import shutil
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import spacy
from playwright.sync_api import Page, sync_playwright

from chemid_spacy import read
from chemid_spacy.pipes.structures import FACTORY as STRUCTURES
from chemid_spacy.report import write_html

OUTPUT = Path(__file__).with_name("results") / "review_page.json"
PRESS = """async (key) => {
    const start = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    document.querySelector("dialog[open]")?.close();
    return performance.now() - start;
}"""
KEYS = {"o": "open", "j": "next", "r": "search", "e": "preview", "x": "reject", "i": "index"}
ROUNDS, CORRECTIONS_PER_ARTICLE = 5, 10


def time_keys(page: Page) -> dict[str, Any]:
    """In milliseconds. The articles are those most worth checking, which are the heaviest."""
    rounds = [
        {name: page.evaluate(PRESS, key) for key, name in KEYS.items()} for _ in range(ROUNDS)
    ]
    medians = {name: round(median(each[name] for each in rounds)) for name in KEYS.values()}
    return medians | {"slowest": round(max(max(each.values()) for each in rounds))}


def measure(page: Page, path: Path, articles: int) -> dict[str, Any]:
    page.goto(path.as_uri())
    opened = page.wait_for_function("document.querySelector('.title') && performance.now()")
    report = {"size_mb": round(path.stat().st_size / 1e6, 1), "open_ms": round(opened.json_value())}
    report["fresh"] = time_keys(page)
    for _ in range(min(articles, 50)):
        page.keyboard.type("o" + "yj" * CORRECTIONS_PER_ARTICLE)
    corrections = int(page.inner_text("#open-tray").partition("(")[2].rstrip(")"))
    if corrections <= ROUNDS:
        raise SystemExit("the keys made no corrections")
    return report | {"corrections": corrections, "corrected": time_keys(page)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("full_texts", type=Path)
    parser.add_argument("--counts", type=int, nargs=2, default=[500, 50], help="articles of each")
    parser.add_argument("--output", type=Path, default=OUTPUT)
    options = parser.parse_args()
    nlp = spacy.load("en_chemid")
    nlp.add_pipe(STRUCTURES, config={"mend_spans": False})
    described = Path("/proc/cpuinfo").read_text()
    report: dict[str, Any] = {
        "cpu": described.partition("model name")[2].partition("\n")[0].strip("\t :")
    }
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, count in zip(("abstracts", "full_texts"), options.counts, strict=True):
            docs = list(islice(read(getattr(options, name), nlp), count))
            with (path := Path(folder) / f"{name}.html").open("w", encoding="utf-8") as file:
                write_html(nlp.pipe(docs), file, nlp)
            report[name] = {"articles": len(docs), **measure(browser.new_page(), path, len(docs))}
    options.output.write_text(json.dumps(report, indent=2) + "\n")
    print(options.output.read_text())


if __name__ == "__main__":
    main()
