import gc
import io
import json
import weakref

import numpy as np
from lxml import html
from spacy import displacy
from spacy.tokens import DocBin, Span

from chemid_spacy.report import write_html


def written(docs):
    file = io.StringIO()
    write_html(docs, file)
    return file.getvalue()


def records(docs):
    scripts = html.fromstring(written(docs)).xpath("//script[@type='application/json']")
    return [json.loads(script.text) for script in scripts]


def passages(doc):
    """Each passage's text, with its mentions in brackets."""
    [record] = records([doc])
    return [
        "".join(
            part if isinstance(part, str) else f"[{record['links'][part[0]]['text']}]"
            for part in passage["parts"]
        )
        for passage in record["passages"]
    ]


def test_blank_lines_part_a_plain_string(make_doc):
    doc = make_doc("\n\nOn curcumin\r\n \r\nDMSO was\ncold.\n\n\n")
    assert passages(doc) == ["On [curcumin]", "[DMSO] was\ncold."]


def test_a_mention_across_passages_stays_whole(make_doc):
    links = {"zinc\n\noxide": ("NIL", None, None, None, [])}
    doc = make_doc([("TITLE", "On zinc"), ("INTRO", "oxide films"), ("INTRO", "End")], links)
    assert passages(doc) == ["On [zinc\n\noxide] films", "End"]


def test_text_outside_every_passage_is_kept(make_doc):
    doc = make_doc("DMSO, then more, then lead")
    doc._.passages = [{"start": 6, "end": 15, "source_offset": 0, "section": "INTRO"}]
    assert passages(doc) == ["[DMSO],", "then more, then [lead]"]


def test_other_entities_are_plain_text(make_doc):
    doc = make_doc("Oslo makes DMSO")
    doc.set_ents([Span(doc, 0, 1, "GPE")], default="unmodified")
    assert passages(doc) == ["Oslo makes [DMSO]"]


def test_scores_become_json_numbers_or_null(make_doc):
    links = {"DMSO": ("X:1", np.float32(0.5), float("nan"), "neural", [])}
    [record] = records([make_doc("DMSO", links)])
    assert record["passages"][0]["parts"][1] == [0, 0.5]
    assert record["links"][0]["score"] is None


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
