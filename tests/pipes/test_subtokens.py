import pytest
import spacy

from chemid_spacy.pipes.subtokens import subtoken_chem

CASES = [
    ("The Gly104Cys variant", "The {Gly}104{Cys} variant"),
    ("in TP53 (p.Arg72Pro).", "in TP53 (p.{Arg}72{Pro})."),
    ("{Gly104Cys} and {Tyr220}His", "{Gly}104{Cys} and {Tyr}220{His}"),
    ("Phe508del, Ser473, Thr-308", "{Phe}508del, {Ser}473, {Thr}-308"),
    ("p.Arg97ProfsTer23 or Glu6Val", "p.{Arg}97{Pro}fsTer23 or {Glu}6{Val}"),
    ("INa+ rose", "I{Na+} rose"),
    ("{ATP} raised KmATP but not KmXYZ", "{ATP} raised Km{ATP} but not KmXYZ"),
    ("{LipofectamineTM} on a SpinnerTM", "{Lipofectamine}TM on a SpinnerTM"),
    ("His6 tags, Series100, Pro100x", "His6 tags, Series100, Pro100x"),
    ("{[Ala12]glucagon amide}", "{[Ala12]glucagon amide}"),
]


@pytest.mark.parametrize(("before", "after"), CASES)
@pytest.mark.parametrize("english", [False, True])
def test_chemicals_inside_tokens(blank, marked, show, before, after, english):
    assert show(subtoken_chem(marked(before, spacy.blank("en") if english else blank))) == after


def test_splitting_keeps_the_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("subtoken_chem")
    doc = nlp("We found Gly104Cys. Tyr220His was absent.")
    assert [s.text for s in doc.sents] == ["We found Gly104Cys.", "Tyr220His was absent."]
    assert [e.text for e in doc.ents] == ["Gly", "Cys", "Tyr", "His"]
