"""Take the papers that --where admits to the tally, under their values of --per."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from chemid_spacy.formats.metadata import IDENTITY_KEYS, storable
from chemid_spacy.formats.results import CITATION_KEYS, value_of
from chemid_spacy.summary.columns import Conditions, Value, stored_name, values_in
from chemid_spacy.summary.finding import Finder
from chemid_spacy.summary.papers import Papers
from chemid_spacy.summary.records import Record
from chemid_spacy.summary.tally import BOTH, SPLIT, TOTAL, Places, Tally

_REMEMBERED = frozenset((*CITATION_KEYS, *IDENTITY_KEYS))
_UNKNOWN: tuple[object, ...] = (None, "", [])
_NO_VALUE = (None,)


def trimmed(records: Iterable[Record], columns: Iterable[str]) -> Iterator[Record]:
    """With only the known values of the citation and of these columns."""
    others = {*map(stored_name, columns)} - _REMEMBERED
    for record in records:
        meta = {key: storable(v) for key, v in record.meta.items() if v and key in _REMEMBERED}
        for column in others:
            if (value := value_of(record.meta, column)) not in _UNKNOWN:
                meta[column] = storable(value)
        record.meta = meta
        yield record


def count_papers(
    papers: Papers, conditions: Conditions, per: str | None, finder: Finder, tally: Tally
) -> int:
    """Returns how many were admitted."""
    admitted = 0
    for paper, parts in papers:
        if conditions.wanted:
            parts = {key: part for key, part in parts.items() if conditions.hold_for(part.meta)}
        values: list[Sequence[Value | None]] = [
            (per and values_in(part.meta, per)) or _NO_VALUE for part in parts.values()
        ]
        every: Collection[Value | None] = values[0] if len(values) == 1 else {*chain(*values)}
        uses = 0
        for (stored, part), own in zip(parts.items(), values, strict=True):
            uses += len(own) * len(part.mentions)
            if len(every) == 1:
                finder(part, paper, stored, tally.places_for(own[0], BOTH))
                continue
            found: Places = defaultdict(bytearray)
            finder(part, paper, stored, found)
            for value, scope in ((None, TOTAL), *((value, SPLIT) for value in own)):
                kinds = tally.places_for(value, scope)
                for kind, places in found.items():
                    kinds[kind] += places
        tally.end_paper(every, uses)
        admitted += bool(parts)
    tally.finish()
    return admitted
