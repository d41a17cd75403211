import re

import numpy as np
import pytest

from chemid_spacy.tagging.bio import TaggedSpan, decode
from chemid_spacy.tagging.repair import repaired
from chemid_spacy.tagging.stored.pooling import pooled
from chemid_spacy.text.words import split_words


def parse(source):
    """Text in which `<name>` is a sure span and `<name 0.3>` a doubtful one."""
    text, spans = "", []
    for index, part in enumerate(re.split("[<>]", source)):
        if index % 2:
            part, chance = re.fullmatch(r"(.*?)(?: (0\.\d+))?", part, re.DOTALL).groups()
            spans.append(TaggedSpan(len(text), len(text) + len(part), 0, float(chance or 1)))
        text += part
    return text, spans


def shown(text, spans):
    for span in reversed(spans):
        text = f"{text[: span.start]}<{text[span.start : span.end]}>{text[span.end :]}"
    return text


def pool(source):
    text, spans = parse(source)
    words = split_words(text)
    probabilities = np.tile(np.float32([1, 0, 0]), (len(words), 1))
    for span in spans:
        first, end = words.covering(span.start, span.end)
        probabilities[first:end] = 1 - span.confidence, 0, span.confidence
        probabilities[first] = 1 - span.confidence, span.confidence, 0
    return shown(text, pooled(words, probabilities, decode(words, probabilities)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("gave <APO(>-) daily", "gave <APO(-)> daily"),
        ("gave (<R)-limonene> daily", "gave <(R)-limonene> daily"),
        ("gave <caffeine (CAF>) daily", "gave <caffeine> (<CAF>) daily"),
        ("<caffeine\u00a0(CAF>) daily", "<caffeine>\u00a0(<CAF>) daily"),
        ("zinc<,\u2009iron>", "zinc,\u2009<iron>"),
        ("<SO₄²>⁻ and <Na>⁺ per g <N>⁻¹", "<SO₄²⁻> and <Na⁺> per g <N>⁻¹"),
        ("in (<water)> only", "in (<water>) only"),
        ("the <(> and <“+> signs", "the ( and “+ signs"),
        ("with <D>609 and <H2><O>", "with <D609> and <H2O>"),
        ("<Gly>104<Cys> and <cisplatin>12", "<Gly>104<Cys> and <cisplatin>12"),
        ("<Glycerin\nSorbitol> and <vitamin\nC>", "<Glycerin>\n<Sorbitol> and <vitamin\nC>"),
        ("<2-amino-5-chloro-N-methylbenzamide 3a>", "<2-amino-5-chloro-N-methylbenzamide> 3a"),
        ("<polysorbate 20>", "<polysorbate 20>"),
        ("<[Ru(bpy)3]2+> and <Cl->", "<[Ru(bpy)3]2+> and <Cl->"),
    ],
)
def test_repair(source, expected):
    text, spans = parse(source)
    assert shown(text, repaired(text, spans)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<XQ7 0.95> then <XQ7 0.45> then XQ7.", "<XQ7> then <XQ7> then XQ7."),
        ("<XQ7 0.6> then XQ7, XQ7 and XQ7.", "XQ7 then XQ7, XQ7 and XQ7."),
        ("Once: <XQ7 0.45>.", "Once: XQ7."),
        ("<folic acid> (FA) and more FA.", "<folic acid> (<FA>) and more <FA>."),
        ("Fanconi anaemia (<FA 0.55>), or FA.", "Fanconi anaemia (FA), or FA."),
        ("<zinc>, <zinc>, <zinc oxide>, zincate", "<zinc>, <zinc>, <zinc oxide>, zincate"),
        ("<As> and <As>. As we saw", "<As> and <As>. As we saw"),
    ],
)
def test_pooling(source, expected):
    assert pool(source) == expected


def test_a_short_form_never_takes_in_its_closing_bracket():
    source = "<folic acid> (<FA>), <fumaric acid>; and more"
    assert pool(source) == source
