import json
import pickle

import pytest
import spacy
from spacy.tokens import Span

from chemid_spacy.article.corrections.anchors import text_digest
from chemid_spacy.article.model import COMPOUND_LABEL
from chemid_spacy.pipes.corrections import add_corrections, corrector_of

TEXT = "Blood {lead} may lead to harm. {DES} and {zinc} oxide bind {lipid}, {lipids} and {DES}."
LEAD, ZINC_OXIDE = "MESH:D007854", "MESH:D015034"


@pytest.fixture
def nlp(shipped):
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "chemid.Tokenizer.v1"}}})
    nlp.add_pipe("hybrid_linker").linker = shipped.get_pipe("hybrid_linker").linker
    return nlp


@pytest.fixture
def correct(nlp, marked, tmp_path):
    def run(*lines, source=TEXT, article="A"):
        if lines:
            (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
            add_corrections(nlp, tmp_path / "c.jsonl")
        doc = marked(source, nlp)
        doc._.article_id = article
        return nlp(doc)

    return run


def line(action, scope, text, **more):
    return {"action": action, "scope": scope, "article": "A", "text": text, **more}


def facts(doc):
    return [(e.start_char, e.text, e.kb_id_, e._.chem_name, e._.link_score) for e in doc.ents]


def test_confirming_a_name_everywhere_tags_nothing_new(correct, show):
    doc = correct(line("link", "everywhere", "lead", id=LEAD))
    assert show(doc) == TEXT
    assert (doc.ents[0]._.link_stage, doc.ents[0]._.link_score) == ("correction", 1.0)


def test_a_rejection_changes_nothing_else(correct):
    before = facts(correct())
    after = facts(correct(line("reject", "everywhere", "lipid")))
    assert after == [fact for fact in before if fact[1] != "lipid"]


def test_another_article_keeps_its_own_meaning(correct):
    before = facts(correct(article="B"))
    doc = correct(line("link", "article", "DES", id="LAB:7"))
    assert [e.kb_id_ for e in doc.ents if e.text == "DES"] == ["LAB:7"] * 2
    assert facts(correct(article="B")) == before


def test_the_narrower_scope_wins_in_any_order(correct):
    doc = correct(
        line("link", "mention", "DES", id="LAB:1", before="and"),
        line("link", "article", "DES", id="LAB:2"),
        line("reject", "everywhere", "DES"),
    )
    assert [e.kb_id_ for e in doc.ents if e.text == "DES"] == ["LAB:2", "LAB:1"]


def test_an_added_name_takes_whole_words_and_the_mentions_inside_it(correct, show):
    source = "{zinc} oxide, zinc oxides, {nano zinc oxide} and zinc oxide"
    doc = correct(line("add", "everywhere", "zinc oxide", id="D015034"), source=source)
    assert show(doc) == "{zinc oxide}, zinc oxides, {nano zinc oxide} and {zinc oxide}"
    assert (doc.ents[0].kb_id_, doc.ents[0]._.chem_name) == (ZINC_OXIDE, "Zinc Oxide")
    assert doc._.chemicals[0]["name"] == "Zinc Oxide"


def test_a_mention_may_split_a_token_and_displace_another_entity(nlp, correct, show):
    correct(line("add", "mention", "Gly", id="D005998", after="cosylated"))
    doc = nlp.make_doc("Glycosylated Oslo")
    doc._.article_id = "A"
    doc.ents = [Span(doc, 0, 1, "GENE"), Span(doc, 1, 2, "GPE")]
    assert show(nlp(doc)) == "{Gly}cosylated {Oslo}"


def test_a_done_article_keeps_its_mentions_under_another_model(correct, show):
    text = "Blood lead may lead to harm."
    done = {"action": "done", "article": "A", "digest": text_digest(text)}
    done["mentions"] = [[6, 10, LEAD, "CHEMICAL"]]
    doc = correct(
        done, line("reject", "everywhere", "lead"), source="{Blood lead} may {lead} to harm."
    )
    assert show(doc) == "Blood {lead} may lead to harm."


@pytest.mark.parametrize(
    ("checked", "expected"),
    [
        ([], ["rituximab", "trastuzumab"]),
        ([[0, 13, "NIL", "CHEMICAL"]], ["rituximab and", "trastuzumab"]),
        ([[14, 25, "NIL", "BIOLOGIC"]], ["trastuzumab"]),
    ],
)
def test_a_done_mark_without_biologics_leaves_them_to_a_later_run(nlp, correct, checked, expected):
    nlp.get_pipe("hybrid_linker").also = ["biologics"]
    digest = text_digest("rituximab and trastuzumab in DES")
    done = {"action": "done", "article": "A", "digest": digest, "mentions": checked}
    doc = correct(done, source="rituximab and trastuzumab in {DES}")
    assert [entity.text for entity in doc.ents] == expected


def test_a_correction_that_a_done_mark_overrules_is_named(correct, caplog, show):
    done = {"action": "done", "article": "A", "digest": text_digest("On DES"), "mentions": []}
    doc = correct(done, line("link", "mention", "DES", id="NIL"), source="On {DES}")
    assert show(doc) == "On DES" and "line 2: 'DES' in article A conflicts with" in caplog.text


def test_what_does_not_fit_or_conflicts_is_logged(correct, caplog, show):
    doc = correct(
        line("reject", "mention", "DES"),
        line("add", "mention", "zinc oxide", id=ZINC_OXIDE),
        line("add", "mention", "oxide", id="D999999"),
        {"action": "done", "article": "A", "digest": "0", "mentions": []},
    )
    assert "{DES} and zinc {oxide}" in show(doc)
    assert [message.partition("c.jsonl, ")[2].split(",")[0] for message in caplog.messages][:3] == [
        "line 3: the lexicon has no MESH:D999999",
        "line 1: 'DES' in article A is not applied",
        "line 4: the done mark in article A is not applied",
    ]
    assert "line 2: 'zinc oxide' in article A conflicts with" in caplog.messages[3]


@pytest.mark.parametrize(
    ("earlier", "later", "conflicts"),
    [("add", "reject", True), ("add", "link", True), ("link", "add", False)],
)
def test_rules_for_one_name_conflict_however_they_are_anchored(
    correct, caplog, earlier, later, conflicts
):
    correct(
        line(earlier, "article", "lead", id=LEAD, before="Blood ", digest="0"),
        line(later, "article", "lead", id=LEAD),
    )
    assert ("line 1: 'lead' in article A conflicts with" in caplog.text) == conflicts


def test_an_id_that_was_mistyped_by_hand_is_named(correct, caplog):
    correct(line("link", "article", "lead", id="D07854"), line("add", "article", "DES", id="LAB:1"))
    [message] = caplog.messages
    assert message.endswith("line 1: the lexicon has no D07854")


def test_released_lines_keep_their_meaning_beside_new_ones(correct, show):
    doc = correct(
        {"name": "lipid", "block": True},
        {"name": "harm", "id": "LAB:1"},
        line("reject", "everywhere", "DES"),
    )
    assert (
        show(doc)
        == "Blood {lead} may lead to {harm}. DES and {zinc} oxide bind lipid, lipids and DES."
    )


def test_a_bad_released_line_is_named_by_its_own_file(correct):
    with pytest.raises(ValueError, match=r"c\.jsonl, line 2: 'harm' has no id"):
        correct(line("reject", "everywhere", "DES"), {"name": "harm"})


def test_the_component_is_saved_and_pickled_with_its_corrections(nlp, correct, blank, marked, show):
    correct(line("add", "everywhere", "zinc oxide", id=ZINC_OXIDE))
    corrector = corrector_of(nlp)
    restored = blank.create_pipe("chem_corrections").from_bytes(corrector.to_bytes())
    for copy in (restored, pickle.loads(pickle.dumps(restored))):
        assert [e._.chem_name for e in copy(marked("{zinc} oxide")).ents] == ["Zinc Oxide"]


def test_a_new_link_gets_its_own_match(correct):
    doc = correct(
        line("link", "article", "lead", id="D019216"),
        line("add", "article", "zinc oxide", id=ZINC_OXIDE),
        line("link", "article", "DES", id="LAB:7"),
        line("link", "article", "lipid", id="NIL"),
    )
    assert [e._.link_match for e in doc.ents][:4] == ["broader", "exact", "exact", None]


def test_a_relinked_short_form_is_matched_by_its_long_form(correct):
    source = "{Zinc oxide} ({ZO}) works."
    [_, short] = correct(line("link", "article", "ZO", id="D015032"), source=source).ents
    assert (short._.full_name, short._.link_match) == ("Zinc oxide", "broader")


def test_a_done_mark_leaves_the_mentions_that_it_agrees_with(correct):
    done = {"action": "done", "article": "A", "digest": text_digest("On zinc oxide")}
    done["mentions"] = [[3, 13, ZINC_OXIDE, "CHEMICAL"]]
    assert correct(done, source="On {zinc oxide}").ents[0]._.link_stage == "dictionary"


@pytest.mark.parametrize(("source", "smiles"), [("opsin", "O=[Zn]"), ("lexicon", None)])
def test_a_relinked_compound_and_its_label_keep_only_a_structure_read_from_the_name(
    nlp, correct, marked, source, smiles
):
    correct(line("link", "article", "zinc oxide", id="D015032"))
    doc = marked("{zinc oxide} or 3a", nlp)
    doc._.article_id = "A"
    doc.set_ents([Span(doc, 3, 4, COMPOUND_LABEL)], default="unmodified")
    for entity in doc.ents:
        entity._.smiles, entity._.structure_source, entity._.compound_label = "O=[Zn]", source, "3a"
    doc.ents[1]._.full_name = "zinc oxide"
    said = [(e.kb_id_, e._.link_match, e._.smiles) for e in corrector_of(nlp)(doc).ents]
    assert said == [("MESH:D015032", "broader", smiles)] * 2
