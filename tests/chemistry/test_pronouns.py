import pytest

from chemid_spacy.chemistry.look_alikes import is_look_alike


@pytest.mark.parametrize(
    ("source", "is_pronoun"),
    [
        ("{His} condition improved.", True),
        ("The rash faded. {His} blood pressure fell.", True),
        ("A man of 54 came in. {He} denied any pain.", True),
        ("Two sites differ. {His} residues bind the zinc.", False),
        ("The catalytic\n{His} function is lost.", False),
        ("{His} binds Cu(II) tightly.", False),
        ("{His} levels fell in plasma.", False),
        ("{He} diffused through the membrane.", False),
        ("{His} and Lys were replaced.", False),
        ("The loop has a conserved {His} near its end.", False),
        ("The column was hot. {He} was used as the carrier gas.", False),
        ("Samples were cooled in liquid {He} placed below.", False),
    ],
)
def test_a_pronoun_is_neither_histidine_nor_helium(source, is_pronoun):
    text = source.replace("{", "").replace("}", "")
    assert is_look_alike(text, source.index("{"), source.index("}") - 1) == is_pronoun
