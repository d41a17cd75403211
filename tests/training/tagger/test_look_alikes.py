import numpy as np
import pytest

from chemid_spacy.tagging.inputs.company import Company, surroundings, uses_by_term
from chemid_spacy.training.tagger.look_alikes import Sighting, sightings


@pytest.mark.parametrize(
    ("term", "long_form", "senses"),
    [
        ("quercetin", None, [True]),
        ("SB203580", None, [True]),
        ("BRCA1", None, [False]),
        ("ZQ958", None, [False]),
        ("RA", "retinoic acid", [True]),
        ("RA", "rheumatoid arthritis", [False]),
        ("RAR", "retinoic acid receptor", [False]),
        ("Na3VO4", None, []),
        ("patients", None, []),
    ],
)
def test_only_a_term_whose_kind_is_clear_is_mined(shipped, term, long_form, senses):
    encoder = shipped.get_pipe("chem_ner").encoder
    article = f"the {term} , " * 3, {term: long_form} if long_form else {}
    mined = list(sightings([article], encoder.usage, encoder.knowledge))
    assert [each.is_chemical for each in mined] == senses
    assert all(each.surroundings.shape == (3, 10) for each in mined)


def test_the_company_is_learned_from_the_neighbours_and_grows_surer_with_uses():
    pytest.importorskip("torch", reason="needs the train extra")
    from chemid_spacy.training.tagger.fit_company import fit_company

    random = np.random.default_rng(0)

    def text(is_chemical, uses):
        """Term 1 or 2 stands before each use, and four times in five it tells the truth."""
        numbers = np.zeros(12 * uses, int)
        numbers[::12] = 1 + ((random.random(uses) < 0.8) == is_chemical)
        return numbers, np.arange(1, len(numbers), 12)

    mined = [Sighting(surroundings(*text(n % 2, 1 + n % 9)), bool(n % 2)) for n in range(3000)]
    company = fit_company(mined, random.normal(size=(3, 8)).astype("f"))
    company = Company.from_bytes(company.to_bytes())

    def log_odds(cue, uses):
        spellings = np.tile([0, 1, *[0] * 10], uses)
        numbers = np.tile([cue, *[0] * 11], uses)
        return company.log_odds(numbers, *uses_by_term(spellings, np.array([False, True])))[0]

    assert log_odds(1, 8) < log_odds(1, 1) < 0 < log_odds(2, 1) < log_odds(2, 8)
