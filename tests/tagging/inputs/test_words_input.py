import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemid_spacy.lexicon.usage import UNFAMILIAR, Senses, Usage, chemical_share
from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.inputs.words import WordEncoder

TERMS = ["the", "flavone", "IL-6", "IL", "acid", "0000", "PCB", "SB203580"]
SENSES = {"PCB": Senses(9, 0, 0), "RA": Senses(2, 0, 2), "TNF": Senses(0, 5, 0)}
USAGE = Usage.from_bytes(Usage.of([(term, 5) for term in TERMS], SENSES).to_bytes())


@pytest.fixture(scope="module")
def encoder(shipped):
    own = shipped.get_pipe("chem_ner").encoder
    return WordEncoder(USAGE, own.company, own.knowledge)


def terms(rows, column):
    return [["", *TERMS][number] for number in rows[:, column]]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Flavones", None),
        ("Flavone", "flavone"),
        ("FLAVONE", "flavone"),
        ("dihydroxyflavone", "flavone"),
        ("PCBs", "PCB"),
        ("SB-203580", "SB203580"),
        ("1987", "0000"),
        ("placid", None),
    ],
)
def test_an_unknown_term_is_read_as_its_nearest_relative(written, read):
    number, familiarity = USAGE.look_up(written)
    assert [None, *TERMS][number] == read
    assert (familiarity == UNFAMILIAR) == (read is None)


def test_a_short_form_has_the_share_of_its_definitions_that_are_chemicals():
    senses = np.array([USAGE.sense(term) for term in ("PCBs", "RA", "TNF", "XQZ")])
    assert chemical_share(senses).tolist() == [1, 0.5, 0, -1]


def test_each_word_of_a_term_has_the_terms_vector_beside_its_own(encoder):
    rows = encoder.encode("the IL-6").rows
    assert terms(rows, columns.TERM_NUMBER) == ["the", "IL-6", "IL-6", "IL-6"]
    assert terms(rows, columns.WORD_NUMBER) == ["", "IL", "", ""]


def test_a_short_form_has_the_vector_of_its_long_form_everywhere(encoder):
    encoding = encoder.encode("RA rose.\n\nWe gave retinoic acid (RA).")
    pairs = zip(
        encoding.view.analysis.words.texts,
        terms(encoding.rows, columns.LONG_FORM_TERM),
        strict=True,
    )
    assert [pair for pair in pairs if pair[1]] == [("RA", "acid")] * 2


@given(st.text() | st.text("Aa1-_ \n(é\u0301²α)"))
def test_any_text_gives_rows_that_the_network_has_weights_for(encoder, text):
    encoding = encoder.encode(text)
    assert encoding.rows.shape == (len(encoding.view.analysis.words), columns.N_COLUMNS)
    assert (encoding.rows >= 0).all()
    sizes = np.diff([*columns.FEATURE_OFFSETS, columns.N_FEATURE_VALUES])
    assert (encoding.rows[:, columns.FEATURE_COLUMNS] < sizes).all()
    assert (encoding.rows[:, columns.HASH_COLUMNS] < columns.N_HASHES).all()


def test_a_term_is_graded_by_how_many_articles_label_it():
    usage = Usage.of([], {}, [["Flavones", "folic acid"], ["flavone", "uric acid", "PCB"]])
    asked = ("urea", "folic", "acids", "PCBs", "flavone")
    assert [usage.labelling(term) for term in asked] == [0, 1, 2, 3, 4]


def test_one_code_is_graded_by_its_company_in_each_article(shipped):
    def grade(text):
        encoding = shipped.get_pipe("chem_ner").encoder.encode(text)
        places = [n for n, word in enumerate(encoding.view.analysis.words.texts) if word == "ZQ"]
        (only,) = set(encoding.rows[places, columns.COMPANY])
        return only

    drug = "Mice were treated with ZQ958 (10 mg/kg). A dose of ZQ958 was dissolved in water."
    strain = "Mice were infected with strain ZQ958. Growth of ZQ958 cells was slow in broth."
    assert grade(drug) > 8 and grade(strain) < 5


def test_a_terms_company_does_not_depend_on_the_other_terms_asked_about(encoder):
    random = np.random.default_rng(0)
    numbers, spellings = random.integers(5000, size=6000), random.permutation(6000) % 1500
    together = encoder.company.grades(numbers, spellings, np.ones(1500, bool))
    few = np.arange(1500) % 7 == 0
    assert np.array_equal(encoder.company.grades(numbers, spellings, few), together * few)
    assert len(set(together)) > 3
