"""Tell a word that names a chemical, such as `lead`, from its namesake in plain English."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.senses import SOME_CHEMICAL, Senses, other_sense
from chemid_spacy.lexicon.surroundings import REACH, Floats, Numbers

_MAX_USES, _MIN_USES, _LOOSENESS = 4000, 12, 0.03
# The share of a word's uses that must fit other words better than chemicals.
_OFTEN_OTHER = 0.25


def is_like_its_kin(word: str, kin: Numbers, senses: Senses) -> bool:
    """The vector of `hemin` is near that of `heme`, but `amaranth` is far from any dye's.

    An element may be like its kin and still have a namesake, as in `gold standard`.
    """
    if word in ELEMENTS.values() or len(word) < 4:
        return False
    number = senses.vectors.usage.look_up(word)[0]
    heads = np.setdiff1d(senses.heads[kin], [number])
    kinship = senses.vectors.kinship(np.full((1, 2 * REACH), number), heads)
    return not number or bool(kinship.any())


def namesake_weights(word: str, own: Numbers, kin: Numbers, senses: Senses) -> Floats | None:
    """From the words around the word's `own` uses, and around those of its `kin` in MeSH.

    Nobody says which uses of `lead` mean the metal. But these stand where cadmium and mercury do,
    and the others do not. None if the word has no namesake to speak of.
    """
    random = np.random.default_rng(0)
    own, kin = (random.permutation(each)[:_MAX_USES] for each in (own, kin))
    if min(len(own), len(kin)) < _MIN_USES:
        return None
    readings = senses.readings(own, senses.vectors.mean(own))
    chemical, other = senses.fits(readings, np.array([SOME_CHEMICAL, other_sense(word)])).T
    if (other > chemical).mean() < _OFTEN_OTHER:
        return None
    truths = np.repeat([0, 1], [len(own), len(kin)])
    learner = LogisticRegression(C=_LOOSENESS, class_weight="balanced", max_iter=200)
    fitted = (learner.fit(view, truths) for view in senses.views(np.vstack([own, kin])))
    return np.array([np.append(each.coef_, each.intercept_) for each in fitted], np.float32)
