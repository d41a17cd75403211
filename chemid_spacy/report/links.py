"""What a review page says of each name: its link, its own facts, and what else it may mean."""

import math
from functools import cache
from typing import Any, NamedTuple

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import BROADER
from chemid_spacy.pipes.corrections_entities import AsTagged, corrected_match
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.report.lookup import likely_ids, single_ids
from chemid_spacy.report.priority import DOUBTFUL_ABOVE, doubt
from chemid_spacy.report.substances import Substance, Substances, charged, only_smiles

_LIKELY = 6


class Link(NamedTuple):
    """Most of an article's mentions repeat one, so each is written once."""

    ids: tuple[str, ...]
    name: str | None
    score: float | None
    stage: str | None
    candidates: tuple[str, ...]
    label: str
    match: str | None
    full_name: str | None
    substance: int


class Links:
    """Describes mentions, and gathers what the page must carry for all of them."""

    def __init__(self, linker: HybridLinker) -> None:
        self._linker, self._lexicon = linker, linker.linker.dictionary.lexicon
        self.substances = Substances()
        # For each doubtful name, the concepts that it may mean and how it would match each.
        self.likely: dict[str, dict[str, str | None]] = {}
        self._known = cache(self._own_substance)

    def link(self, text: str, mention: AsTagged) -> Link:
        ids, name = parse_ids(mention.kb_id), mention.full_name or text
        # A Doc that an earlier release stored has no match.
        match = (mention.match or corrected_match(self._linker, name, ids)) if ids else None
        substance = self._known(name, ids, match)
        if source := mention.structure_source:
            substance = Substance(mention.formula, mention.smiles, substance.classes, source)
        if doubt(mention) > DOUBTFUL_ABOVE and name not in self.likely:
            found = likely_ids(self._linker.linker.dictionary, name, _LIKELY)
            offered = single_ids([*mention.candidates, *found])
            self.likely[name] = {each: self._linker.match_of(name, each) for each in offered}
        return Link(
            ids,
            mention.name,
            rounded(mention.score) if ids else None,
            mention.stage,
            tuple(mention.candidates),
            mention.label,
            match,
            mention.full_name,
            self.substances.number(substance),
        )

    def _own_substance(self, name: str, ids: tuple[str, ...], match: str | None) -> Substance:
        facts: dict[str, Any] = self._linker.own_facts(name, ids, match)
        parents = (p for each in ids if match != BROADER for p in self._lexicon.parents_of(each))
        classes = map(self._lexicon.name_of, dict.fromkeys([*facts["actions"], *parents]))
        formula = charged(facts["formula"], facts["charge"])
        return Substance(formula, only_smiles(facts), tuple(filter(None, classes)))


def rounded(score: float | None) -> float | None:
    # JSON has no NaN, and one would stop the whole page from loading.
    return round(score, 2) if score is not None and math.isfinite(score) else None
