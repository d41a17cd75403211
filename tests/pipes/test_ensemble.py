import pytest
import spacy
from spacy.training import Example

from chemid_spacy.pipes.ensemble import majority, taggers_of
from chemid_spacy.pipes.entities import Found

TEXT = "Rats received curcumin (CUR) in ethanol. CUR reduced the swelling."


def test_a_span_needs_more_than_half_the_votes():
    whole, part, other = Found(0, 10, 0.9), Found(0, 5, 0.6), Found(20, 25, 1.0)
    assert majority([[whole, other], [whole], [part]]) == [Found(0, 10, pytest.approx(0.6))]
    assert majority([[whole], [whole], [part], [part]]) == []


def test_it_replaces_the_tagger_and_saves_its_members(shipped, tmp_path):
    nlp = spacy.load("en_chemid", exclude=["chem_ner"])
    ensemble = nlp.add_pipe("chem_ensemble", before="doc_majority_vote")
    ensemble.add_member(shipped)
    ensemble.add_member(spacy.load("en_chemid", config={"components.chem_ner.stride": 50}))
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert [tagger.stride for tagger in taggers_of(loaded)] == [480, 50]
    expected, found = ([(e.text, e.kb_id_) for e in p(TEXT).ents] for p in (shipped, loaded))
    assert found == expected and ("ethanol", "MESH:D000431") in found
    gold = Example(loaded.make_doc(TEXT), shipped(TEXT))
    assert loaded.evaluate([gold])["ents_f"] == 1
    assert loaded.pipe_labels["chem_ensemble"] == ["CHEMICAL"]


def test_it_says_when_it_has_no_tagger(blank):
    ensemble = blank.create_pipe("chem_ensemble")
    with pytest.raises(ValueError, match="add_member"):
        ensemble(blank(TEXT))
    with pytest.raises(ValueError, match="has no chem_ner"):
        ensemble.add_member(blank)
