"""Raise `nlp.max_length`, for which spaCy has no config key."""

from collections.abc import Callable

from spacy.language import Language
from spacy.util import registry


@registry.callbacks("chemid.MaxLength.v1")
def create_max_length(characters: int) -> Callable[[Language], Language]:
    def set_max_length(nlp: Language) -> Language:
        nlp.max_length = characters
        return nlp

    return set_max_length
