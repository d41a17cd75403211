import pytest

from chemid_spacy.summary.residues import is_monomer, is_residue


def marked_is_residue(sentence):
    start, end = sentence.index("{"), sentence.index("}") - 1
    return is_residue(sentence.replace("{", "").replace("}", ""), start, end)


@pytest.mark.parametrize(
    "sentence",
    [
        "{Trp}-59 lines the pocket",
        "It binds {Trp59}.",
        "the {W59A} mutant",
        "the peptide Arg-{Gly}-Asp",
        "{Tryptophan}-59 is buried",
        "at {serine} 473, which",
        "{tryptophan} and tyrosine residues",
        "a conserved {tryptophan} holds it",
        "two {cysteines} form a bridge",
        "histone H3 {lysine} 4",
        "a {glycine} to arginine substitution",
        "a glycine-to-{arginine} change",
        "a {tyrosine} kinase inhibitor",
        "acetylation of {lysine}",
        "the {adenosine} at position 2058",
    ],
)
def test_a_residue(sentence):
    assert marked_is_residue(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Patients took {tryptophan} daily",
        "{Tryptophan} 500 mg was given",
        "{glycine} 30-60 g a day",
        "{arginine} 12.5 mg/kg",
        "{L-Trp} was infused",
        "{Glycine} improved sleep",
        "{Methionine} (12) helped",
        "{adenosine} 140 μg/kg/min",
        "the conversion of serine to {glycine}",
    ],
)
def test_the_free_substance(sentence):
    assert not marked_is_residue(sentence)


def test_only_the_building_blocks_of_chains_can_be_residues():
    names = ["Aspartic Acid", "Serine; Threonine", "Tetracycline", "Serine; Zinc", None]
    assert [*map(is_monomer, names)] == [True, True, False, False, False]
