"""The network tags each word three times, once by each set of guidelines."""

import numpy as np

from chemid_spacy.tagging.inputs.windows import Floats

# DrugProt marks chemicals by CHEMDNER's guidelines, so the two share a head.
NLM_CHEM, CHEMDNER, BC5CDR = range(3)
N_HEADS = 3
# A head's tags are O, a chemical's B and I, and those of DrugProt's genes or BC5CDR's diseases.
N_TAGS = 5
CHEMICAL_TAGS, OTHER_TAGS = slice(1, 3), slice(3, 5)


def chemical_tags(probabilities: Floats, head: int = NLM_CHEM) -> Floats:
    """Each word's O, B and I by one head. A gene or a disease counts as O."""
    tags = probabilities[:, head]
    outside = tags[:, 0] + tags[:, OTHER_TAGS].sum(axis=1)
    return np.column_stack([outside, tags[:, CHEMICAL_TAGS]])


def gene_chances(probabilities: Floats) -> Floats:
    """Each word's chance to be in a gene's name. An earlier release's network knows no genes."""
    if probabilities.ndim < 3:
        return np.zeros(len(probabilities), np.float32)
    return probabilities[:, CHEMDNER, OTHER_TAGS].sum(axis=1)
