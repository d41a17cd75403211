"""What several steps need to know of one text."""

from functools import cached_property

from chemid_spacy.text.abbreviations import Definition, find_definitions
from chemid_spacy.text.words import Words, split_words


class Analysis:
    """Each part is worked out once, when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def of(cls, text: "str | Analysis") -> "Analysis":
        return cls(text) if isinstance(text, str) else text

    @cached_property
    def words(self) -> Words:
        return split_words(self.text)

    @cached_property
    def definitions(self) -> list[Definition]:
        return find_definitions(self.text)
