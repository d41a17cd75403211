import pytest

from chemid_spacy.pipes.sentences import chem_sentencizer


@pytest.mark.parametrize(
    "sentences",
    [
        ["E. coli grew in 0.9% saline.", "It died in ethanol."],
        ["See Fig. 2 and Lee et al. (2015), e.g. Table 1.", "Nothing else changed."],
        ["Cells made NO.", "2-Propanol did not stop them."],
        ["We gave vitamin E.", "The rats lived."],
        ["It was reported before.12,13", "We repeated it."],
        ["Was it pure?", "(Yes.)", "mRNA fell."],
        ["A heading\n\n", "a line\nthat goes on"],
    ],
)
def test_finds_sentences(blank, sentences):
    doc = chem_sentencizer(blank(" ".join(sentences)))
    assert [s.text.strip() for s in doc.sents] == [s.strip() for s in sentences]
