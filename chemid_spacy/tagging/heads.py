"""The recurrent network tags each word three times, once by each corpus's guidelines."""

from chemid_spacy.tagging.windows import Floats

NLM_CHEM, DRUGPROT, BC5CDR = range(3)
N_HEADS = 3
# A head's tags are O, a chemical's B and I, and those of DrugProt's genes or BC5CDR's diseases.
N_TAGS = 5
CHEMICAL_TAGS, OTHER_TAGS = slice(1, 3), slice(3, 5)


def main_tags(probabilities: Floats) -> Floats:
    """Each word's O, B and I by NLM-Chem's guidelines. A transformer has no other head."""
    if probabilities.ndim == 2:
        return probabilities
    tags = probabilities[:, NLM_CHEM, : CHEMICAL_TAGS.stop] + 1e-12
    return tags / tags.sum(axis=1, keepdims=True)
