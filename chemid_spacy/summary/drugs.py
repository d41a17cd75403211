"""What the lexicon says of a concept as a drug: whether it is one, its classes and its parts."""

from functools import lru_cache
from typing import Any

from chemid_spacy.lexicon.facts import Extras

_CONCEPTS_REMEMBERED = 20_000
_MESH = "MeSH"


class Drugs:
    """`linker` is a `hybrid_linker`. Without one, nothing is known."""

    def __init__(self, linker: Any) -> None:
        self.lexicon = linker.linker.dictionary.lexicon if linker else None
        self._extras = lru_cache(_CONCEPTS_REMEMBERED)(
            lambda concept_id: self.lexicon.extras_of(concept_id) if self.lexicon else Extras()
        )
        self.classes = lru_cache(_CONCEPTS_REMEMBERED)(self._classes)

    @property
    def are_known(self) -> bool:
        return bool(self.lexicon and self.lexicon.has_medicines)

    def is_medicine(self, concept_id: str) -> bool:
        return bool(self._extras(concept_id).is_medicine)

    def is_medicine_named(self, name: str) -> bool:
        """For a substance that MeSH lacks."""
        substance = self.lexicon and self.lexicon.substance(name)
        return bool(substance and substance.is_medicine)

    def name(self, concept_id: str) -> str:
        return (self.lexicon and self.lexicon.name_of(concept_id)) or concept_id

    def note(self, concept_id: str) -> str | None:
        """What a combination or a regimen was counted for."""
        parts = "|".join(map(self.name, self.ingredients(concept_id)))
        notes = [f"also counted for {parts}"] * bool(parts)
        notes += ["its ingredients cannot all be listed"] * self.lacks_ingredients(concept_id)
        return "; ".join(notes) or None

    def ingredients(self, concept_id: str) -> tuple[str, ...]:
        return self._extras(concept_id).ingredients

    def lacks_ingredients(self, concept_id: str) -> bool:
        return self._extras(concept_id).lacks_ingredients

    def _classes(self, concept_id: str) -> dict[str, str]:
        """Its classes and all above them, each with who says so."""
        if not self.lexicon:
            return {}
        parts = {
            k: v for part in self.ingredients(concept_id) for k, v in self.classes(part).items()
        }
        source = self._extras(concept_id).action_source or _MESH
        return {each: parts.get(each, source) for each in self.lexicon.classes_of(concept_id)}
