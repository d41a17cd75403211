"""The rows that a mention counts for."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import BROADER, CHEMICAL, COMPOUND_LABEL, EXACT
from chemid_spacy.summary.choices import Grouping
from chemid_spacy.summary.drugs import Drugs
from chemid_spacy.summary.facts import Facts
from chemid_spacy.summary.tally import Share

# A chemical's key is its id, or this and its name. A pair's key is two keys with a tab between.
UNLINKED = "?"
NO_CLASS = f"{UNLINKED}Drugs with no known class"
PARTLY_KNOWN = f"{UNLINKED}Combinations whose ingredients cannot all be listed"
# In anything shorter, letter case may tell two chemicals apart.
_WORD = re.compile(r"[^\W\d_]{5,}")
_HYPHENS = re.compile("[\u2010-\u2013]")
_KINDS_REMEMBERED = 5_000


class Kind(NamedTuple):
    """All that decides a mention's rows, so that like mentions are looked up once."""

    form: str
    ids: tuple[str, ...] | None
    name: str | None
    type: str | None
    match: str | None
    is_residue: bool

    @property
    def acts(self) -> bool:
        """A derivative need not act like its parent, nor a residue like the free substance."""
        return self.match != BROADER and not self.is_residue


class Chemical(NamedTuple):
    key: str
    name: str
    is_medicine: bool
    acts: bool = True


class Pair(NamedTuple):
    first: Chemical
    second: Chemical


class Compound(NamedTuple):
    kind: Any
    inchikey: str
    smiles: str | None
    formula: str | None
    label: str | None
    listed: bool | None


def unlinked_key(name: str) -> str:
    """The same for a name at the start of a sentence, in its middle and in a heading."""
    return UNLINKED + _WORD.sub(lambda word: word[0].lower(), _HYPHENS.sub("-", name))


def view_of(grouping: Grouping, only_drugs: bool) -> str:
    return f"{grouping} of drugs" if only_drugs else grouping.value


class Rows:
    """`switches` holds False to count all mentions, True to count medicines, or both."""

    def __init__(
        self,
        facts: Facts,
        drugs: Drugs,
        groupings: Collection[Grouping],
        switches: Collection[bool],
    ) -> None:
        self.facts, self.drugs = facts, drugs
        self._views = {(g, only): view_of(g, only) for g in groupings for only in switches}
        self._switches = switches
        self.types: set[str] = set()
        self.partners = lru_cache(_KINDS_REMEMBERED)(self._partners)

    def shares_of(self, found: Any) -> list[tuple[str, Share]]:
        """For a `Pair`, a `Compound` or the fields of a `Kind`."""
        if isinstance(found, Pair):
            a, b = found
            share = Share(f"{a.key}\t{b.key}", f"{a.name}\t{b.name}", (), None, None)
            return self._in_views(Grouping.PAIR, share, a.is_medicine and b.is_medicine)
        if isinstance(found, Compound):
            chemicals = self.chemicals(Kind(*found.kind))
            is_medicine = any(chemical.is_medicine for chemical in chemicals)
            share = _compound_share(found)
            return self._in_views(Grouping.COMPOUND, share, is_medicine) if chemicals else []
        if (kind := Kind(*found)).type == COMPOUND_LABEL:
            return []
        chemicals, is_exact = self.chemicals(kind), kind.match == EXACT if kind.match else None
        forms, label, shares = (" ".join(kind.form.split()),), kind.type or CHEMICAL, []
        self.types.add(label)
        for key, name, is_medicine, _ in chemicals:
            share = Share(key, name, forms, label, is_exact)
            shares += self._in_views(Grouping.CHEMICAL, share, is_medicine)
        for only in self._switches:
            if view := self._views.get((Grouping.CLASS, only)):
                counted = [chemical for chemical in chemicals if chemical.is_medicine or not only]
                shares += [(view, each) for each in self._class_shares(counted, is_exact)]
        return shares

    def _in_views(
        self, grouping: Grouping, share: Share, is_medicine: bool
    ) -> list[tuple[str, Share]]:
        views = self._views.get((grouping, False)), self._views.get((grouping, True))
        return [(view, share) for view in views[: 1 + is_medicine] if view]

    def chemicals(self, kind: Kind) -> list[Chemical]:
        """Those that --under admits of a combination's ingredients, and then of its concepts."""
        ids = [each for each in kind.ids or () if each != NIL]
        if not ids:
            name = " ".join((kind.name or kind.form).split())
            # Only a listed substance has a name without an id.
            is_medicine = bool(kind.name) and self.drugs.is_medicine_named(name)
            return [] if self.facts.under else [Chemical(unlinked_key(name), name, is_medicine)]
        stated = [kind.name] if len(ids) == 1 else (kind.name or "").split("; ")
        names = dict(zip(ids, stated, strict=True)) if len(stated) == len(ids) else {}
        # Also a `broader` link to a combination says that the mention holds those.
        parts = {part: True for each in ids for part in self.drugs.ingredients(each)}
        return [
            Chemical(
                each,
                " ".join((names.get(each) or self.drugs.name(each)).split()),
                acts and self.drugs.is_medicine(each),
                acts,
            )
            for each, acts in (parts | dict.fromkeys(ids, kind.acts)).items()
            if self.facts.admits([each], by_action=acts)
        ]

    def _partners(self, kind: Any) -> list[Chemical]:
        """A combination makes no pairs with its own ingredients, so they take its place."""
        kind = Kind(*kind)
        chemicals = [] if kind.type == COMPOUND_LABEL else self.chemicals(kind)
        return [c for c in chemicals if len(chemicals) == 1 or not self.drugs.ingredients(c.key)]

    def _class_shares(
        self, chemicals: Sequence[Chemical], is_exact: bool | None
    ) -> Iterator[Share]:
        """A mention counts once for a class, however many of its chemicals are in it.

        A combination is named only where none of its ingredients is.
        """
        members: dict[str, dict[str, str]] = {}
        for chemical in chemicals:
            for key, source in self._classes(chemical).items():
                if not (key in members and self.drugs.ingredients(chemical.key)):
                    members.setdefault(key, {})[chemical.name] = source
        for key, sources in members.items():
            name = key[1:] if key.startswith(UNLINKED) else self.drugs.name(key)
            yield Share(key, name, (*sources,), [*sources.values()], is_exact)

    def _classes(self, chemical: Chemical) -> dict[str, str]:
        key, drugs = chemical.key, self.drugs
        classes = {} if key.startswith(UNLINKED) else drugs.classes(key)
        if not chemical.acts:
            return classes if key in classes else {}
        if drugs.lacks_ingredients(key):
            return classes | {PARTLY_KNOWN: ""}
        is_single_drug = chemical.is_medicine and not drugs.ingredients(key)
        return {NO_CLASS: ""} if is_single_drug and not classes else classes


def _compound_share(compound: Compound) -> Share:
    kind = Kind(*compound.kind)
    form = " ".join(kind.form.split())
    details = {
        "smiles": compound.smiles,
        "formula": compound.formula,
        "labels": compound.label,
        "ids": ",".join(kind.ids or ()) or None,
        "match": kind.match,
        "listed": compound.listed,
    }
    forms = () if kind.type == COMPOUND_LABEL else (form,)
    # Any other link's name would be that of a different structure.
    name = kind.name if kind.match == EXACT and kind.name else ""
    return Share(compound.inchikey, name, forms, details, None)
