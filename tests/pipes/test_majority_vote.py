import itertools

import pytest
import spacy
from spacy.tokens import Span


@pytest.fixture
def vote(blank, marked, show):
    def run(source, **settings):
        component = blank.create_pipe("doc_majority_vote", config={"threshold": 2, **settings})
        return show(component(marked(source)))

    return run


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{XK12} and {XK12} and XK12", "{XK12} and {XK12} and {XK12}"),
        ("{fast} to fast to fast", "fast to fast to fast"),
        ("XK12 ({XK12}), {XK12}; {XK12}/XK12-fed", "{XK12} ({XK12}), {XK12}; {XK12}/{XK12}-fed"),
        ("{oleic acid}, {oleic acid}, oleic\nacid", "{oleic acid}, {oleic acid}, {oleic\nacid}"),
        ("{XK12} dose; {XK12}; XK12 doses", "{XK12} dose; {XK12}; {XK12} doses"),
        ("{oleic acid}, {oleic acid}, oleic {acid}", "{oleic acid}, {oleic acid}, {oleic acid}"),
    ],
)
def test_the_minority_follows_the_majority(vote, before, after):
    assert vote(before) == after


@pytest.mark.parametrize(
    "source",
    [
        "{XK12}, {XK12}, XK12, XK12",
        "{sodium}, {sodium}, {sodium}, {sodium chloride}",
        "{sodium}, {sodium chloride}, {sodium chloride}, {sodium chloride}",
        "{oleic acid}, {oleic acid}, oleic {acid esters}",
        "{CUR}, {CUR}, CUR2, CURE",
        "{oleic acid}, {oleic acid}, oleic\n\nacid",
        "{NO}, {NO}, NO",
        "{lead}; {lead}; {lead}; it may lead to harm",
        "{NMDA}; NMDA receptor; NMDA receptors; NMDA-receptor",
        "{NMDA}; {NMDA}; {NMDA}; NMDA receptor; phospho-NMDA",
    ],
)
def test_leaves_ties_longer_mentions_and_short_phrases(vote, source):
    assert vote(source, min_length=3) == source


def test_settings(vote):
    assert vote("{XK12}, {XK12}, XK12", threshold=3) == "{XK12}, {XK12}, XK12"
    assert vote("{NO}, {NO}, NO", min_length=2) == "{NO}, {NO}, {NO}"
    with pytest.raises(ValueError, match="threshold must be 0 or more"):
        vote("", threshold=-1)


def test_order_does_not_matter(vote):
    parts = ["{red ink}", "{red ink}", "{ink base}", "{ink base}", "red ink base"]
    results = {frozenset(vote("; ".join(p)).split("; ")) for p in itertools.permutations(parts)}
    assert results == {frozenset(["{red ink}", "{ink base}", "red {ink base}"])}


def test_leaves_other_labels_and_works_after_the_english_tokenizer(marked):
    nlp = spacy.blank("en")
    doc = marked("{XK12} or {XK12} or {XK12} or XK12 or XK12/saline", nlp)
    doc.set_ents([Span(doc, 6, 7, "GENE")], default="unmodified")
    doc = nlp.add_pipe("doc_majority_vote", config={"threshold": 2})(doc)
    assert [e.label_ for e in doc.ents] == ["CHEMICAL"] * 3 + ["GENE", "CHEMICAL"]
    assert doc.ents[-1].text == "XK12"
