import json
import re
import shutil

import pytest
import spacy
from spacy.vocab import Vocab

from chemid_spacy.article.model import BIOLOGIC, CHEMICAL, join_passages
from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.names import NameTable
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.linker import Linker
from chemid_spacy.pipes.corrections import add_corrections, corrector_of
from chemid_spacy.pipes.entities import Found, add_entities
from chemid_spacy.pipes.extensions import NAMES_KEY
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.report import write_html

NAMES = {
    "MESH:D003474": "Curcumin",
    "MESH:D003300": "Copper",
    "MESH:D007854": "Lead",
    "MESH:D015032": "Zinc",
    "MESH:D004121": "Dimethyl Sulfoxide",
    "LAB:7": "mix B",
}
# For each name: kb_id_, chem_confidence, link_score, link_stage, kb_ents.
LINKS = {
    "Curcumin": ("MESH:D003474", 0.99, 0.98, "dictionary", []),
    "curcumin": ("MESH:D003474", 0.97, 0.98, "dictionary", []),
    "CUR": ("MESH:D003300", 0.9, 0.41, "neural", [("MESH:D003300", 0.41), ("MESH:D003474", 0.3)]),
    "lead": ("MESH:D007854", 0.52, 0.95, "dictionary", []),
    "DMSO": ("MESH:D004121", 0.96, 0.97, "abbreviation", []),
    "Cu/Zn": ("MESH:D003300,MESH:D015032", 0.9, 0.9, "dictionary", []),
    "QX-41": ("NIL", 0.88, 0.8, "neural", [("NIL", 0.8), ("MESH:D015032", 0.1)]),
    "mix B": ("LAB:7", None, None, "vocabulary", []),
}
PASSAGES = [
    ("TITLE", "Curcumin protects cultured neurons"),
    ("ABSTRACT", "We gave curcumin (CUR) to neurons. Low doses lead to longer survival."),
    ("METHODS", "Cell culture"),
    ("METHODS", "CUR and QX-41 were dissolved in DMSO, then added to mix B."),
    ("RESULTS", "Only curcumin kept the Cu/Zn ratio steady, which may lead to new trials."),
]


@pytest.fixture
def make_doc():
    """Takes (section, text) passages or a plain string, and tags each name in `links`."""

    def make(passages=PASSAGES, links=LINKS, names=NAMES, article_id="PMC1", biologics=()):
        if isinstance(passages, str):
            doc = ChemTokenizer(Vocab())(passages)
        else:
            text, joined = join_passages((text, 0, section) for section, text in passages)
            doc = ChemTokenizer(Vocab())(text)
            doc._.passages = [vars(passage) for passage in joined]
        doc._.article_id = article_id
        doc.user_data[NAMES_KEY] = dict(names)
        matches = list(re.finditer("|".join(map(re.escape, links)), doc.text))
        add_entities(doc, [Found(*match.span(), None) for match in matches], doc.text)
        entities = []
        for match in matches:
            kb_id, confidence, score, stage, candidates = links[match[0]]
            label = BIOLOGIC if match[0] in biologics else CHEMICAL
            entity = doc.char_span(*match.span(), label=label, kb_id=kb_id)
            entity._.chem_name = names.get(kb_id)
            entity._.chem_confidence = confidence
            entity._.link_score = score
            entity._.link_stage = stage
            entity._.kb_ents = candidates
            entities.append(entity)
        doc.ents = entities
        return doc

    return make


@pytest.fixture(scope="session")
def with_lexicon():
    """Makes a pipeline whose linker has a lexicon built from the arguments."""

    def make(*arguments, **options):
        dictionary = Dictionary(Lexicon.build("own", *arguments, **options), NameTable.build([]))
        nlp = spacy.blank("xx")
        nlp.add_pipe("hybrid_linker").linker = Linker(dictionary)
        return nlp

    return make


@pytest.fixture
def corrected(shipped):
    """Applies a corrections file to Docs, as tagging them again would."""

    def apply(docs, paths):
        nlp = spacy.blank("xx")
        nlp.add_pipe("hybrid_linker").linker = shipped.get_pipe("hybrid_linker").linker
        add_corrections(nlp, paths)
        return [corrector_of(nlp)(doc) for doc in docs]

    return apply


@pytest.fixture
def saved(tmp_path):
    """Presses the key for saving, and gives the lines of the file, which is in `tmp_path`."""

    def save(page):
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return [json.loads(line) for line in path.read_bytes().splitlines()]

    return save


@pytest.fixture(scope="session")
def select_text():
    """Selects by offsets into the text that the page draws, as dragging over it does."""
    script = """([from, to]) => {
        const nodes = document.createNodeIterator(document.getElementById("text"), 4);
        const ends = [];
        nodes.nextNode();
        for (let node, passed = 0; (node = nodes.nextNode()); passed += node.length) {
            for (const at of [from, to].slice(ends.length)) {
                if (at <= passed + node.length) ends.push([node, at - passed]);
            }
        }
        getSelection().setBaseAndExtent(...ends.flat());
    }"""

    def select(page, phrase):
        drawn = page.text_content("#text").removeprefix(page.text_content("#text .source"))
        start = len(drawn[: drawn.index(phrase)].encode("utf-16-le")) // 2
        page.evaluate(script, [start, start + len(phrase.encode("utf-16-le")) // 2])

    return select


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("browser tests need chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def open_html(browser, tmp_path):
    """Opens what a function writes. A script error or any other request fails the test."""
    context = browser.new_context(viewport={"width": 1300, "height": 750}, offline=True)
    path = tmp_path / "page.html"
    problems = []
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("console", lambda note: note.type == "info" or problems.append(note.text))
    context.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent.url))

    def open_written(write, before=""):
        with path.open("w", encoding="utf-8") as file:
            write(file)
        page = context.new_page()
        page.add_init_script(before)
        page.goto(path.as_uri())
        page.wait_for_selector("main:visible")
        return page

    yield open_written
    context.close()
    assert problems == []


@pytest.fixture
def open_page(open_html, with_lexicon):
    """With the shipped lexicon, a page takes several times as long to open."""
    small = with_lexicon([Concept(id, name) for id, name in NAMES.items() if id != "LAB:7"])

    def open_docs(docs, before="", nlp=small):
        return open_html(lambda file: write_html(docs, file, nlp), before)

    return open_docs


@pytest.fixture
def page(open_page, make_doc):
    return open_page([make_doc()])
