import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from chemid_spacy.pipes.chem_ner import ChemNer

TEXTS = [
    "Rats received curcumin (CUR) in ethanol. CUR reduced the swelling. " * 30,
    "",
    "We gave zinc.",
    " ",
    "Cisplatin was dissolved in saline, and rotenone in DMSO. " * 20,
]


def entities(docs):
    return [[(e.start_char, e.text, e.kb_id_, e._.chem_confidence) for e in d.ents] for d in docs]


@pytest.fixture(scope="module")
def expected(shipped):
    return entities(map(shipped, TEXTS))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_threads_and_batches_change_no_result(shipped, expected, monkeypatch, threads, batch_size):
    monkeypatch.setattr(shipped.get_pipe("chem_ner").model.shims[0], "threads", threads)
    assert entities(shipped.pipe(TEXTS, batch_size=batch_size)) == expected


def test_the_users_threads_can_share_a_pipeline(shipped, expected):
    with ThreadPoolExecutor(3) as pool:
        assert entities(pool.map(shipped, TEXTS * 2)) == expected * 2


def test_no_text_is_taken_from_the_next_batch(shipped):
    texts = iter(TEXTS)
    docs = shipped.pipe(texts, batch_size=2)
    assert [next(docs).text, next(docs).text, next(texts)] == TEXTS[:3]


def test_a_stream_that_is_dropped_leaves_no_thread(shipped):
    before = set(threading.enumerate())
    next(shipped.pipe(TEXTS[::4]))
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    assert set(threading.enumerate()) <= before


def test_batch_sizes_may_follow_a_schedule(shipped, expected):
    assert entities(shipped.pipe(TEXTS, batch_size=count(1))) == expected


def test_the_error_handler_gets_the_docs_that_were_not_passed_on(shipped, monkeypatch):
    tagger, annotate, lost = shipped.get_pipe("chem_ner"), ChemNer.set_annotations, []

    def fail_on_b(self, docs, found):
        if docs[0].text == "b":
            raise ValueError("b")
        annotate(self, docs, found)

    def handler(name, component, docs, error):
        lost.extend(doc.text for doc in docs)

    monkeypatch.setattr(ChemNer, "set_annotations", fail_on_b)
    with pytest.raises(ValueError, match="b"):
        list(shipped.pipe("abcd"))
    monkeypatch.setattr(ChemNer, "get_error_handler", lambda _: handler)
    assert [doc.text for doc in tagger.pipe(map(shipped.make_doc, "abcd"), batch_size=3)] == [*"ad"]
    assert lost == [*"bc"]
