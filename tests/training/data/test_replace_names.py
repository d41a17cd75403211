from random import Random

import pytest

from chemid_spacy.article.model import Article, Mention
from chemid_spacy.chemistry.element_runs import find_element_runs
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.training.data.replace_names import renamed

LEXICON = Lexicon.build(
    "test",
    [
        Concept("MESH:D1", "Acid, Folic", xrefs={"chebi": ["CHEBI:1"]}),
        Concept("MESH:D2", "Paracetamol"),
        Concept("MESH:D3", "Potassium Channels"),
    ],
)


@pytest.mark.parametrize(("unrelated", "new"), [(0, "Paracetamol"), (1, "Folic acid")])
def test_names_are_replaced_and_definitions_kept(unrelated, new):
    text = "Acetaminophen beat retinoic acid (RA)."
    places = [(0, 13), (19, 32), (34, 36)]
    article = Article("1", text, (), tuple(Mention(*p, ids=("MESH:D2",)) for p in places))
    result = renamed(article, LEXICON, unrelated, Random(0))
    assert result.text == f"{new} beat retinoic acid (RA)."
    assert [result.text[m.start : m.end] for m in result.mentions] == [new, "retinoic acid", "RA"]


def test_unrelated_names_include_medicines_formulas_and_elements():
    article = Article(
        "1", "aspirin " * 300, (), tuple(Mention(n, n + 7) for n in range(0, 2400, 8))
    )
    result = renamed(article, LEXICON, 1, Random(0), ["Zorbex"])
    names = {result.text[m.start : m.end] for m in result.mentions}
    assert {"Zorbex", "folic acid"} <= names and names & set(ELEMENTS)
    assert any(run.is_solid for run in find_element_runs(result.text))
