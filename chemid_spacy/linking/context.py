"""What an article says about its own names: definitions, appositions and counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from chemid_spacy.lexicon.abbreviations import Definition, singular
from chemid_spacy.lexicon.keys import tidy

_OPENS_BRACKET = re.compile(r"[®™]?\s*[(\[]\s*")
_SHORT_FORM_PART = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Context:
    """All keys and values are tidied names. `long_forms` has the fullest form first."""

    counts: Counter[str]
    long_forms: dict[str, list[str]] = field(default_factory=dict)
    appositions: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of_article(
        cls, text: str, spans: Sequence[tuple[int, int]], definitions: Iterable[Definition]
    ) -> "Context":
        spans = sorted(spans)
        names = [tidy(text[start:end]) for start, end in spans]
        starts_by_end = {end: start for start, end in spans}
        long_forms: dict[str, list[str]] = {}
        for definition in definitions:
            start = starts_by_end.get(definition.long_end, definition.long_start)
            if definition.aligned:
                # The mention may reach further back than the short form's letters do.
                starts = sorted({min(start, definition.long_start), definition.long_start})
                forms = [tidy(text[first : definition.long_end]) for first in starts]
                long_forms.setdefault(singular(tidy(definition.short)), forms)
        appositions = defaultdict(list)
        for i in range(len(spans) - 1):
            if _OPENS_BRACKET.fullmatch(text, spans[i][1], spans[i + 1][0]):
                appositions[names[i]].append(names[i + 1])
                appositions[names[i + 1]].append(names[i])
        return cls(Counter(names), long_forms, dict(appositions))

    def meanings(self, name: str) -> list[str]:
        """The name's long forms, or the name with the short forms inside it spelled out."""
        long_forms = self.long_forms.get(singular(name), [])
        expanded = [self._expand(form) for form in long_forms or [name]]
        return [form for form in dict.fromkeys([*long_forms, *expanded]) if form != name]

    def defines(self, name: str) -> bool:
        return singular(name) in self.long_forms

    def _expand(self, name: str) -> str:
        return _SHORT_FORM_PART.sub(
            lambda part: self.long_forms.get(singular(part[0]), [part[0]])[-1], name
        )
