import pytest

from chemid_spacy.chemistry.phrases import stereo_head

NAME = "2-amino-5-chloro-N-methylcyclohexanecarboxamide"


@pytest.mark.parametrize(
    ("before", "prefix"),
    [("We made ", "rac-trans-"), ("", "Rac.-cis- "), ("Then (", "(1R,2S)-"), ("in trans ", "")],
)
def test_a_systematic_name_takes_in_its_stereo_prefixes(before, prefix):
    text = before + prefix + NAME
    assert stereo_head(text, len(before + prefix), len(text)) == len(before)
