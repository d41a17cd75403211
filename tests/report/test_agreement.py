"""Whatever a curator does, the page shows exactly what tagging again gives."""

import random

import pytest

from chemid_spacy.article.identifiers import as_kb_id, parse_ids
from chemid_spacy.pipes.corrections import problems_of

WORDS = "zinc zinc oxide oxide lead lead DES DESs Cu/Zn 𝛃-zinc 🧪 é² of , (a+b)".split()
IDS = ["MESH:D015032", "MESH:D007854", "MESH:D003300,MESH:D015032", "LAB:7", "NIL"]
TAGGABLE = ["zinc oxide", "oxide lead", "Cu/Zn", "zinc", "lead", "DES", "oxide", "Zn"]
SECTIONS = ["TITLE", "ABSTRACT", "METHODS", "REF", ""]
NAMES = {"MESH:D015032": "Zinc", "MESH:D007854": "Lead", "MESH:D003300": "Copper", "LAB:7": "mix B"}
SHOWN = """() => ({
    mentions: [...document.querySelectorAll("#text mark:not(.rejected)")].map((mark) =>
        [Number(mark.dataset.start), mark.textContent, mark.dataset.id]),
    ranking: [...document.querySelectorAll("#groups button")].slice(2).map((group) =>
        [group.querySelector("b").textContent, Number(group.querySelector(".count").textContent)]),
})"""


def as_shown(doc):
    def units(offset):
        return len(doc.text[:offset].encode("utf-16-le")) // 2

    return {
        "mentions": [
            [units(e.start_char), e.text, as_kb_id(parse_ids(e.kb_id_))] for e in doc.ents
        ],
        "ranking": [[chemical["name"], chemical["count"]] for chemical in doc._.chemicals],
    }


def open_article(page, index):
    page.evaluate(
        "hash => { location.hash = hash; dispatchEvent(new Event('hashchange')) }",
        f"#article/{index + 1}",
    )


def shown(page, count):
    return [open_article(page, index) or page.evaluate(SHOWN) for index in range(count)]


def some_model(chance):
    names = sorted(chance.sample(TAGGABLE, 5), key=len, reverse=True)
    return {name: (chance.choice(IDS), chance.random(), 0.9, "dictionary", []) for name in names}


def act(page, chance, texts, select_text):
    """One random edit to a random mention. Only a wide one may change anything outside it."""
    open_article(page, index := chance.randrange(len(texts)))
    page.keyboard.type("j" * chance.randint(1, 6))
    before = page.evaluate(SHOWN)["mentions"]
    here = page.locator("mark[aria-current]").evaluate_all("all => all.map(m => m.dataset.start)")
    key = chance.choice("yxxrrwweeaa<>,.du-")
    if key == "a":
        _, passage = chance.choice(texts[index])
        start = chance.randrange(len(passage))
        select_text(page, passage[start : start + chance.randint(2, 12)])
    if key == "-":
        page.keyboard.press("l")
        buttons = page.locator("#tray li button")
        if buttons.count():
            buttons.nth(chance.randrange(buttons.count())).dispatch_event("click")
    else:
        page.keyboard.press(key)
    if page.is_visible("#chooser"):
        page.fill("#chooser-query", chance.choice(IDS))
        page.keyboard.press("Enter")
    if page.is_visible("#preview"):
        if page.is_visible("#preview-untagged") and chance.random() < 0.4:
            page.dispatch_event("#preview-untagged", "click")
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    if key in "yxrd":
        after = page.evaluate(SHOWN)["mentions"]
        others = [[m for m in each if str(m[0]) not in here] for each in (before, after)]
        assert others[0] == others[1]


@pytest.mark.parametrize("seed", range(2))
def test_the_page_shows_what_tagging_again_gives(
    seed, open_page, make_doc, corrected, saved, select_text, tmp_path
):
    chance = random.Random(seed)
    texts = [
        [(chance.choice(SECTIONS), " ".join(chance.choices(WORDS, k=9))) for _ in range(3)]
        for _ in range(4)
    ]
    # Articles may share an id or a text, or have no id.
    texts[3], ids = texts[0], ["A", "A", None, "B"]
    # No page holds this line, so each saves a file to pass after the earlier ones.
    paths = [tmp_path / "earlier.jsonl"]
    paths[0].write_text('{"action": "reject", "scope": "everywhere", "text": "absent"}')

    def tagged(model):
        biologics = [name for name, (_, confidence, *_) in model.items() if confidence < 0.3]
        named = zip(texts, ids, strict=True)
        docs = [make_doc(text, model, NAMES, name, biologics) for text, name in named]
        return corrected(docs, paths)

    for model in (some_model(chance), some_model(chance)):
        page = open_page(docs := tagged(model))
        assert shown(page, len(docs)) == list(map(as_shown, docs))
        for _ in range(25):
            act(page, chance, texts, select_text)
        assert len(saved(page)) > 1
        [new] = set(tmp_path.glob("*.jsonl")) - set(paths)
        paths.append(new)
        docs = tagged(model)
        assert shown(page, len(docs)) == list(map(as_shown, docs))
        assert problems_of(docs[2]) == problems_of(docs[3]) == []
        assert not any("conflicts" in problem for doc in docs for problem in problems_of(doc))
