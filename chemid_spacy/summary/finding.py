"""Find what a record adds to the counts: its mentions, their pairs and their structures."""

from collections.abc import Collection, Hashable, Iterator

from chemid_spacy.article.model import COMPOUND_LABEL
from chemid_spacy.formats.results import sentence_around
from chemid_spacy.summary.choices import Grouping, Selection
from chemid_spacy.summary.records import Mention, Record
from chemid_spacy.summary.residues import is_monomer, is_residue
from chemid_spacy.summary.rows import Compound, Pair, Rows
from chemid_spacy.summary.sentences import bounds_of
from chemid_spacy.summary.tally import Place

Found = list[tuple[Hashable, Place]]


class Finder:
    """`sections` are those that it has met, if the selection names any."""

    def __init__(self, rows: Rows, groupings: Collection[Grouping], selection: Selection) -> None:
        self.rows, self.groupings, self.selection = rows, groupings, selection
        self.sections: set[str] = set()
        self._counts_mentions = Grouping.CHEMICAL in groupings or Grouping.CLASS in groupings

    def __call__(self, record: Record, paper: int, number: int) -> Found:
        text, mentions = record.text, self._selected(record)
        chemicals = [mention for mention in mentions if mention.type != COMPOUND_LABEL]
        singles = located(text, chemicals, paper, number)
        found = singles if self._counts_mentions else []
        if Grouping.PAIR in self.groupings:
            found = [*found, *self._pairs(text, singles)]
        if Grouping.COMPOUND in self.groupings:
            kinds = located(text, mentions, paper, number)
            for mention, (kind, place) in zip(mentions, kinds, strict=True):
                if mention.inchikey and len(mention.inchikey) == 1:
                    smiles = mention.smiles[0] if mention.smiles else None
                    facts = smiles, mention.formula, mention.label, mention.listed
                    found.append((Compound(kind, mention.inchikey[0], *facts), place))
        return found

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

    def _pairs(self, text: str, singles: Found) -> Iterator[tuple[Pair, Place]]:
        """A pair counts once in a sentence. In an endless one, both must be in the same excerpt."""
        chemicals = [
            (chemical, place) for kind, place in singles for chemical in self.rows.partners(kind)
        ]
        bounds = bounds_of(text) if len(chemicals) > 1 else []
        counted_to: dict[tuple[str, str], int] = {}
        for index, (first, place) in enumerate(chemicals[:-1], 1):
            closing = sentence_around(bounds, place[2], place[3])[1]
            for other in range(index, len(chemicals)):
                second, other_place = chemicals[other]
                if other_place[3] > closing:
                    break
                a, b = (first, second) if first.key < second.key else (second, first)
                if a.key != b.key and counted_to.get((a.key, b.key), 0) <= place[2]:
                    counted_to[a.key, b.key] = closing
                    yield Pair(a, b), place + other_place[2:]


def located(text: str, mentions: list[Mention], paper: int, number: int) -> Found:
    """Each mention's place, after the fields of its `Kind` as a plain tuple, which is faster."""
    return [
        (
            (
                text[m.start : m.end],
                m.ids,
                m.name,
                m.type,
                m.match,
                is_monomer(m.name) and is_residue(text, m.start, m.end),
            ),
            (paper, number, m.start, m.end),
        )
        for m in mentions
    ]
