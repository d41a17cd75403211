"""Find what a record adds to the counts: its mentions, their pairs and their structures."""

from collections.abc import Collection, Iterator
from typing import Any

from chemid_spacy.formats.results import sentence_around
from chemid_spacy.summary.choices import Grouping, Selection
from chemid_spacy.summary.records import Mention, Record
from chemid_spacy.summary.residues import is_monomer, is_residue
from chemid_spacy.summary.rows import Compound, Pair, Rows
from chemid_spacy.summary.sentences import bounds_of
from chemid_spacy.summary.tally import PLACE, Places

_pack = PLACE.pack


class Finder:
    """`sections` are those that it has met, if the selection names any."""

    def __init__(self, rows: Rows, groupings: Collection[Grouping], selection: Selection) -> None:
        self.rows, self.groupings, self.selection = rows, groupings, selection
        self.sections: set[str] = set()
        self._counts_mentions = Grouping.CHEMICAL in groupings or Grouping.CLASS in groupings

    def __call__(self, record: Record, paper: int, stored: int, found: Places) -> None:
        """Add its places to those found."""
        text, mentions = record.text, self._selected(record)
        if self._counts_mentions:
            for m in mentions:
                found[_kind(text, m)] += _pack(paper, stored, m.start, m.end, 0, 0)
        if Grouping.PAIR in self.groupings:
            for pair, a, b in self._pairs(text, mentions):
                found[pair] += _pack(paper, stored, a.start, a.end, b.start, b.end)
        if Grouping.COMPOUND in self.groupings:
            for m in mentions:
                if m.inchikey and len(m.inchikey) == 1:
                    facts = m.smiles[0] if m.smiles else None, m.formula, m.label, m.listed
                    compound = Compound(_kind(text, m), m.inchikey[0], *facts)
                    found[compound] += _pack(paper, stored, m.start, m.end, 0, 0)

    def _selected(self, record: Record) -> list[Mention]:
        selection, text, mentions = self.selection, record.text, record.mentions
        if (facts := self.rows.facts).substructure:
            mentions = [mention for mention in mentions if facts.contains(mention.smiles or ())]
        if selection.sections:
            self.sections.update((mention.section or "").upper() for mention in mentions)
            mentions = [m for m in mentions if (m.section or "").upper() in selection.section_types]
        if selection.near and mentions:
            if not selection.phrases.search(text):
                return []
            bounds = bounds_of(text)
            sentences = [sentence_around(bounds, m.start, m.end) for m in mentions]
            near = {each for each in {*sentences} if selection.phrases.search(text[slice(*each)])}
            mentions = [m for m, each in zip(mentions, sentences, strict=True) if each in near]
        return mentions

    def _pairs(self, text: str, mentions: list[Mention]) -> Iterator[tuple[Pair, Mention, Mention]]:
        """A pair counts once in a sentence. In an endless one, both must be in the same excerpt."""
        chemicals = [(each, m) for m in mentions for each in self.rows.partners(_kind(text, m))]
        bounds = bounds_of(text) if len(chemicals) > 1 else []
        counted_to: dict[tuple[str, str], int] = {}
        for index, (first, mention) in enumerate(chemicals[:-1], 1):
            closing = sentence_around(bounds, mention.start, mention.end)[1]
            for other in range(index, len(chemicals)):
                second, partner = chemicals[other]
                if partner.end > closing:
                    break
                a, b = (first, second) if first.key < second.key else (second, first)
                if a.key != b.key and counted_to.get((a.key, b.key), 0) <= mention.start:
                    counted_to[a.key, b.key] = closing
                    yield Pair(a, b), mention, partner


def _kind(text: str, m: Mention) -> tuple[Any, ...]:
    """The fields of its `Kind`, as a plain tuple is made faster."""
    residue = is_monomer(m.name) and is_residue(text, m.start, m.end)
    return text[m.start : m.end], m.ids, m.name, m.type, m.match, residue
