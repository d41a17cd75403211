import pytest

from chemid_spacy.chemistry.element_runs import find_element_runs


def solids(text):
    return [text[start:end] for start, end, is_solid in find_element_runs(text) if is_solid]


@pytest.mark.parametrize(
    "formula",
    "LiMn1.5Ni0.5O4 YBa2Cu3O7−δ Ga1-xAlxAs Fe0.5Pt (Ba,Ca)2TiO4 LiFePO4 Pb(Zr0.5Ti0.5)O3".split(),
)
def test_a_solid_is_found_whole(formula):
    assert solids(f"Films of {formula}, grown on ({formula}).") == [formula] * 2


@pytest.mark.parametrize("name", "CaV1.2 NaV1.5 HeLa CaCo2 PCBs InsP3 OsHO1 NaHCO3.12".split())
def test_channels_cell_lines_genes_and_citations_are_no_solids(name):
    assert solids(f"We studied {name} here.") == []
