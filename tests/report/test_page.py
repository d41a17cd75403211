import gc
import gzip
import io
import json
import weakref
from base64 import b64decode

import numpy as np
import pytest
import spacy
from lxml import html
from spacy import displacy
from spacy.tokens import DocBin, Span

from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.names import Name, NameTable
from chemid_spacy.lexicon.vocabulary import Entry, Vocabulary
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.linker import Linker
from chemid_spacy.pipes.corrections import REVIEW_KEY
from chemid_spacy.pipes.extensions import MARKS_KEY
from chemid_spacy.report import write_html
from chemid_spacy.report.links import Link
from chemid_spacy.report.lookup import look_up


def written(docs, nlp=None):
    file = io.StringIO()
    write_html(docs, file, nlp)
    return file.getvalue()


def shared_of(page):
    [script] = html.fromstring(page).xpath("//script[@class='shared']")
    shared = json.loads(script.text)
    return shared | {
        "concepts": [json.loads(gzip.decompress(b64decode(each))) for each in shared["concepts"]]
    }


def own_pipeline(aliases=(), entries=()):
    concepts = [
        Concept("MESH:D000001", "Own"),
        Concept("MESH:C000002", "Rare"),
        Concept("MESH:C000005", "Rare, and long" * 2),
    ]
    dictionary = Dictionary(Lexicon.build("own", concepts), NameTable.build(aliases))
    nlp = spacy.blank("en")
    nlp.add_pipe("hybrid_linker").linker = Linker(dictionary, vocabulary=Vocabulary(tuple(entries)))
    return nlp


def records(docs):
    scripts = html.fromstring(written(docs)).xpath("//script[@class='article']")
    return [json.loads(script.text) for script in scripts]


def passages(doc):
    """Each paragraph's text, and each row's cells."""
    [record] = records([doc])
    text = record["text"]
    return [
        [text[a:b] for a, b in cells] or text[start:end]
        for start, end, _, _, *cells in record["blocks"]
    ]


def test_blank_lines_part_a_plain_string(make_doc):
    doc = make_doc("\n\nOn curcumin\r\n \r\nDMSO was\ncold.\n\n\n")
    assert passages(doc) == ["On curcumin", "DMSO was\ncold."]


def test_a_row_keeps_its_empty_cells_and_what_lies_between_cells(make_doc):
    doc = make_doc("Doses: a b + c; in mM")
    cells = [[7, 8, "cell"], [9, 9, "cell"], [9, 10, "cell"], [13, 14, "cell"]]
    doc.user_data[MARKS_KEY] = [[0, 21, "table"], [7, 15, "row"], *cells]
    assert passages(doc) == ["Doses:", ["a", "", "b", " + c"], "; in mM"]


def test_text_outside_every_passage_is_kept(make_doc):
    doc = make_doc("DMSO, then more, then lead")
    doc._.passages = [{"start": 6, "end": 15, "source_offset": 0, "section": "INTRO"}]
    assert passages(doc) == ["DMSO,", "then more, then lead"]


def test_other_entities_are_plain_text(make_doc):
    doc = make_doc("Oslo makes DMSO")
    doc.set_ents([Span(doc, 0, 1, "GPE")], default="unmodified")
    assert [mention[:2] for mention in records([doc])[0]["mentions"]] == [[11, 15]]


def test_scores_become_json_numbers_or_null(make_doc):
    links = {"DMSO": ("X:1", np.float32(0.5), float("nan"), "neural", [])}
    [record] = records([make_doc("DMSO", links)])
    assert record["mentions"] == [[0, 4, 0, 0.5, 0.5]]
    assert Link(*record["links"][0]).score is None


def test_a_stored_doc_gives_the_same_page(make_doc):
    doc = make_doc()
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert written(DocBin().from_bytes(stored).get_docs(doc.vocab)) == written([doc])


def test_the_page_survives_any_file_encoding(make_doc):
    assert written([make_doc("β-carotene 🥕 and curcumin")]).isascii()


def test_each_doc_is_written_and_let_go_before_the_next(make_doc):
    file = io.StringIO()
    alive, articles_written = [], []

    def watched(doc):
        # A Doc takes no weak reference, but a value that only it holds does.
        doc.user_data["witness"] = np.zeros(1)
        alive.append(weakref.ref(doc.user_data["witness"]))
        return doc

    def docs():
        for _ in range(3):
            yield watched(make_doc())
            gc.collect()
            assert alive[-1]() is None
            articles_written.append(file.getvalue().count('"id":"PMC1"'))

    write_html(docs(), file)
    assert articles_written == [1, 2, 3]


def test_mentions_render_in_displacy(make_doc):
    markup = displacy.render(make_doc("Both curcumin and QX-41 work."), style="ent", jupyter=False)
    marks = [mark.text_content().split() for mark in html.fromstring(markup).iter("mark")]
    assert marks == [["curcumin", "CHEMICAL", "MESH:D003474"], ["QX-41", "CHEMICAL", "NIL"]]


def test_a_page_offers_the_concepts_of_the_pipeline_that_it_is_given(make_doc):
    common, _ = shared_of(written([make_doc()], own_pipeline()))["concepts"]
    assert [row[:2] for row in common["rows"]] == [["MESH:D000001", "Own"]]
    assert (common["gaps"], common["names"]) == ([1_000_002, 3], ["Rare", ""])


def test_a_page_holds_nothing_private_that_its_articles_do_not_need(make_doc, corrected, tmp_path):
    lines = [
        {"action": "reject", "scope": "mention", "article": "B", "text": "lead", "after": "secret"},
        {"action": "add", "scope": "everywhere", "text": "secret-9", "id": "LAB:secret"},
        {"action": "add", "scope": "everywhere", "text": "QX-4", "id": "LAB:secret"},
        {"action": "reject", "scope": "everywhere", "text": "DMSO"},
    ]
    (path := tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    [doc] = corrected([make_doc()], path)
    doc._.meta = {"year": 2020, "patient": "secret"}
    entries = [
        Entry("mix B", "LAB:7"),
        Entry("secret mix", "LAB:7"),
        Entry("secret-1", "LAB:secret"),
    ]
    entries.append(Entry("secret-2", "MESH:D000001", "secret name"))
    page = written([doc], own_pipeline([Name("secret-3", "MESH:D000001")], entries))
    assert "secret" not in page + json.dumps(shared := shared_of(page))
    assert [line["text"] for line in shared["lines"]] == ["DMSO"] and shared["isPartial"]


def test_a_corrected_doc_of_an_earlier_release_gives_a_page(make_doc):
    doc = make_doc("On ethanol", {"absent": None})
    line = '{"action": "reject", "scope": "everywhere", "text": "ethanol"}'
    original = [3, 10, "CHEMICAL", "MESH:D000431", "Ethanol", 0.9, 0.9, "dictionary", []]
    doc.user_data[REVIEW_KEY] = {"key": "0", "lines": [[line, [0, 0]]], "originals": [original]}
    assert Link(*records([doc])[0]["links"][0]).match == "exact"
    assert shared_of(written([doc]))["isPartial"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Ca2+", "Calcium"),
        ("50-78-2", "Aspirin"),
        ("d003474", "Curcumin"),
        ("fucosyllacto", "2'-fucosyllactose"),
    ],
)
def test_the_whole_lexicon_is_searched_by_name_id_or_part(shipped, query, expected):
    found = look_up(shipped.get_pipe("hybrid_linker"), query)["concepts"]
    assert expected in [name for _, name, *_ in found[:3]]


def test_a_lookup_knows_the_vocabulary_and_takes_any_query():
    linker = own_pipeline(entries=[Entry("meadow tonic", "LAB:7")]).get_pipe("hybrid_linker")
    assert look_up(linker, "meadow ton")["concepts"][0][:2] == ["LAB:7", "meadow tonic"]
    assert [look_up(linker, each)["concepts"] for each in ("", "((", "x\ud800" * 9000)] == [[]] * 3
