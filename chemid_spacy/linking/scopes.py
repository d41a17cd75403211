"""Find the biologics, drug classes and regimens, which NLM-Chem and so the tagger leave out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.article.model import BIOLOGIC, CHEMICAL, DRUG_CLASS
from chemid_spacy.lexicon import facts
from chemid_spacy.lexicon.concepts import UNCURATED
from chemid_spacy.lexicon.mesh import REGIMEN_WORD
from chemid_spacy.lexicon.names import Source, SourcedName
from chemid_spacy.lexicon.vocabulary import Entry, Vocabulary
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.text.abbreviations import Definition, is_acronym
from chemid_spacy.text.spelling import uninverted

SCOPES = {"biologics": (facts.BIOLOGIC, BIOLOGIC), "drug-classes": (facts.DRUG_CLASS, DRUG_CLASS)}
_ANTIBODY = re.compile(r"\b[A-Za-z][a-z]{3,20}[aeiou]mab\b")
_AS_ADJECTIVE = re.compile(
    r"[ -](?:activit|effect|propert|action|capacit|potential|resistan|receptor|gene\b|sensitivit"
    r"|enzyme|status|response|system|secretion|signal|like\b)"
)
# A protein of the body is also measured, and is a drug only in an article that rather gives it.
_MEASURED = re.compile(
    r"(?:serum|plasma|fasting|circulating|basal|endogenous|(?:levels?|concentrations?|expression"
    r"|production|release|secretion) of) \0|\0(?: \(\w+\))? (?:level|concentration|expression"
    r"|production|release|secretion|resistan|sensitivit|value|assay|mRNA|receptor)",
    re.IGNORECASE,
)
_GIVEN = re.compile(
    r"(?:receiv\w+|treat\w+ with|therapy with|given|recombinant|oral|intravenous|subcutaneous"
    r"|inhaled|(?:doses?|units|injections?|infusions?|administration|use) of) \0"
    r"|\0 (?:therap|treat|dos|inject|infus|administ|group|arm\b|use|regimen|pump|requirement)",
    re.IGNORECASE,
)
# The stems that WHO gives to protein drugs, and what no body makes.
_COINED = re.compile(
    r"(?:mab|cept|stim|plase|(?<![Pp]ep)tide)\b|Vaccin|Toxoid|[Bb]otulinum|[ei]poetin"
)
_EFFECT = re.compile(r" (?:Effects?|Activity|Activities)$")
_REACH, _MAX_ABSTRACT = 24, 5000
_ANTI_TARGET = re.compile(r"[Aa]nti-?[A-Z][A-Z\d-]+$")
_ADRENERGIC = re.compile(r"[ -]adrenergic(?= )|^adrenergic ", re.IGNORECASE)
_GREEK_FIRST = re.compile(r"(?:alpha|beta)\b")
_MIN_ACRONYM = 4
_CAPITALS = re.compile(r"(?<![\w-])[A-Z]{2,8}(?!\w|-[A-Z\d])")
_REGIMEN_SHAPE = re.compile(r"[A-Z]{2}|^[A-Za-z]+$")
_AS_REGIMEN = re.compile(
    r"(?:(?:cycles|courses) of|receiv\w+|(?:treated|chemotherapy) with) \0"
    r"|\0(?:-like)? (?:regimen|chemotherapy)"
)


class Scopes:
    """The names of the concepts of some `SCOPES`. The regimens come with either."""

    def __init__(self, scopes: Iterable[str], dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._labels = dict(SCOPES[scope] for scope in scopes) | {facts.REGIMEN: CHEMICAL}
        entries = []
        self._brands: set[str] = set()
        self._regimens: dict[str, dict[str, str]] = defaultdict(dict)
        for kind in self._labels:
            for name in self._names_of(kind):
                short = REGIMEN_WORD.sub("", name.text) if kind == facts.REGIMEN else name.text
                if short != name.text:
                    self._regimens[short][name.kb_id] = name.text
                elif self._is_telling(name, kind):
                    entries.append(Entry(uninverted(name.text), name.kb_id))
                    if name.source in (Source.MESH_BRAND, Source.UNII_BRAND):
                        self._brands.add(name.text)
        if facts.DRUG_CLASS in self._labels:
            # MeSH spells out what everyone calls beta-blockers.
            shortened = (Entry(_ADRENERGIC.sub("", entry.name), entry.kb_id) for entry in entries)
            entries = [*(e for e in shortened if _GREEK_FIRST.match(e.name)), *entries]
            stems = dictionary.stems.items()
            entries = [Entry(s, i) for s, i in stems if s not in dictionary.foreign] + entries
        self._names = Vocabulary(tuple(entries))

    def _names_of(self, kind: facts.Kind) -> Iterator[SourcedName]:
        lexicon = self.dictionary.lexicon
        for kb_id in lexicon.ids_of_kind(kind):
            rows = lexicon.names.rows_of(lexicon.names.number_of(kb_id) or 0)
            yield from map(lexicon.names.sourced, rows)

    def find(self, text: str, definitions: Iterable[Definition]) -> Iterator[tuple[int, int, str]]:
        """Each name with its label, and the short forms that the article defines for them."""
        definitions = [definition for definition in definitions if definition.aligned]
        meanings = {
            d.short: self._names.kb_id(text[d.long_start : d.long_end]) for d in definitions
        }
        short_forms = Vocabulary(tuple(Entry(short, i) for short, i in meanings.items() if i))
        found = [
            (start, end, names.kb_id(text[start:end]) or NIL)
            for names in (self._names, *([short_forms] if short_forms else []))
            for start, end in names.find(text)
        ]
        not_given = self._not_given(text, found)
        for start, end, kb_id in found:
            label = self.label_of(kb_id)
            name = text[start:end]
            # `All 80` is not the regimen ALL-80.
            means_else = not _REGIMEN_SHAPE.search(name)
            if label != CHEMICAL:
                means_else = meanings.get(name, kb_id) is None
            if label and not (kb_id in not_given or means_else or _AS_ADJECTIVE.match(text, end)):
                yield start, end, label
        if facts.BIOLOGIC in self._labels:
            yield from ((*antibody.span(), BIOLOGIC) for antibody in _ANTIBODY.finditer(text))
        if regimens := self.regimens(text):
            yield from ((*m.span(), CHEMICAL) for m in _CAPITALS.finditer(text) if m[0] in regimens)

    def _not_given(self, text: str, found: list[tuple[int, int, str]]) -> set[str]:
        """The body's own proteins that the text measures more often than it gives them.

        A full article that treats with one says so somewhere, as a sentence need not.
        """
        balance: Counter[str] = Counter()
        for start, end, kb_id in found:
            if self._may_be_own(kb_id):
                around, name = _around(text, start, end), text[start:end]
                is_given = _GIVEN.search(around) or _COINED.search(name) or name in self._brands
                balance[kb_id] += bool(is_given) - bool(_MEASURED.search(around))
        least = int(len(text) > _MAX_ABSTRACT)
        return {kb_id for kb_id, excess in balance.items() if excess < least}

    def _may_be_own(self, kb_id: str) -> bool:
        """Whether it is a biologic that the body may make: one that is not named as a drug."""
        name = self.dictionary.lexicon.name_of(kb_id) or ""
        is_protein = kb_id.startswith("MESH:D") and self.label_of(kb_id) == BIOLOGIC
        return is_protein and not _COINED.search(name)

    def regimens(self, text: str) -> dict[str, list[str]]:
        """MeSH's name for each acronym, such as CHOP, that the article shows to be a regimen."""
        uses = defaultdict(list)
        for acronym in _CAPITALS.finditer(text):
            if acronym[0] in self._regimens:
                uses[acronym[0]].append(_around(text, *acronym.span()))
        found, lowered = {}, text.lower() if uses else ""
        for short, places in uses.items():
            names = self._regimens[short]
            named = {kb_id: self._share_named(kb_id, lowered) for kb_id in names}
            best, *others = sorted(named, key=lambda kb_id: -named[kb_id])
            is_alone = not others and len(short) >= _MIN_ACRONYM
            is_clear = named[best] == 1 and not (others and named[others[0]] == 1)
            is_called_so = any(map(_AS_REGIMEN.search, places))
            if is_clear + is_called_so + is_alone > 1:
                found[short] = [names[best]]
        return found

    def _share_named(self, kb_id: str, lowered: str) -> float:
        lexicon = self.dictionary.lexicon
        names = [lexicon.name_of(i) or "" for i in lexicon.extras_of(kb_id).ingredients]
        return sum(name.lower().partition(" ")[0] in lowered for name in names) / max(len(names), 2)

    def label_of(self, kb_id: str) -> str | None:
        kinds = {self.dictionary.lexicon.kind_of(concept) for concept in parse_ids(kb_id)}
        kind = kinds.pop() if len(kinds) == 1 else None
        return self._labels.get(kind) if kind else None

    def _is_telling(self, name: SourcedName, kind: facts.Kind) -> bool:
        """MeSH lists `Analgesic Effect` for Analgesics, and `anti-PD-L1` for one such antibody."""
        if _EFFECT.search(uninverted(name.text)) or _ANTI_TARGET.match(name.text):
            return False
        is_short = is_acronym(name.text) and len(name.text) < _MIN_ACRONYM + (kind == facts.REGIMEN)
        is_gene = name.text.isupper() and self.dictionary.foreign.is_gene(name.text)
        return name.weight > UNCURATED and name.source != Source.WORD and not (is_short or is_gene)


def _around(text: str, start: int, end: int) -> str:
    """The words beside a name, with a null character in its place."""
    return f"{text[max(start - _REACH, 0) : start]}\0{text[end : end + _REACH]}"
