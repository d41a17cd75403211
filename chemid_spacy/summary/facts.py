"""The values of --with, and the tests of --under and --substructure."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from chemid_spacy.article.identifiers import NIL, XREFS, parse_ids
from chemid_spacy.article.model import BROADER
from chemid_spacy.formats.compounds import STRUCTURE_KEYS
from chemid_spacy.formats.destinations import DELIMITED, OutputFormat, Rows
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras
from chemid_spacy.structures.extra import INSTALL, is_installed, require_structures
from chemid_spacy.structures.structure import Structure, structure_values
from chemid_spacy.summary.residues import is_monomer, is_residue

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from chemid_spacy.structures.names import Names

_OF_MENTIONS = ("match", "label", "listed", "structure_source")
FACTS = (*XREFS, "formula", "charge", "actions", *_OF_MENTIONS)
_ASK_FOR_STRUCTURES = {*STRUCTURE_KEYS, "charge"}
_NO_KEPT_COLUMNS = (OutputFormat.BIOC_XML, OutputFormat.BIOC_JSON, OutputFormat.PUBTATOR)
_REMEMBERED = 20_000
# An empty cell, also as Python writes it. "NaN" would pass for a formula.
_EMPTY = ("", "NaN", "nan", "None")


def chosen_extras(
    format: OutputFormat,
    by: str = Rows.MENTION,
    keep: Sequence[str] = (),
    keys: Sequence[str] = (),
    under: Sequence[str] = (),
    substructure: Sequence[str] = (),
    also: bool = False,
) -> Extras:
    """Check the options against the format, and say whether they ask for structures."""
    if unknown := [key for key in keys if key not in FACTS]:
        raise InputError(f"--with {unknown[0]} is not known; choose among {', '.join(FACTS)}")
    if format == OutputFormat.HTML and (keep or keys):
        raise InputError("--keep and --with are not for html")
    if keep and format in _NO_KEPT_COLUMNS:
        raise InputError(f"--keep is not for {format}")
    _check_patterns(substructure)
    if by_compound := by == Rows.COMPOUND or format == OutputFormat.SDF:
        require_structures("SDF" if format == OutputFormat.SDF else "--by compound")
    asked = [key for key in keys if key in _ASK_FOR_STRUCTURES]
    if asked and not is_installed():
        message = "--with %s gives only what the lexicon knows; for the rest: %s"
        logger.warning(message, ",".join(asked), INSTALL)
    wanted = bool(by_compound or substructure or asked or format == OutputFormat.HTML)
    structures = wanted and is_installed()
    has_labels = structures and by == Rows.MENTION and format in (*DELIMITED, OutputFormat.XLSX)
    lists = tuple(keep), tuple(keys), tuple(under)
    return Extras(*lists, bool(also) or has_labels, tuple(substructure), structures)


class Facts:
    """`linker` is a `hybrid_linker`. It may be None while nothing is asked of it."""

    def __init__(
        self,
        linker: Any,
        keys: Sequence[str] = (),
        under: Sequence[str] = (),
        substructure: Sequence[str] = (),
    ) -> None:
        self.linker, self.keys, self.under, self.substructure = linker, keys, under, substructure
        self.last_component: Callable[[Doc], Doc] | None = None
        remembered = lru_cache(_REMEMBERED)
        self._concept = remembered(lambda concept_id: linker.concept(concept_id))
        self._is_under = remembered(lambda *pair_and_rule: linker.is_under(*pair_and_rule))
        self._own = remembered(self._own_values)
        _check_patterns(substructure)
        for broader in under:
            try:
                linker.is_under(NIL, broader)
            except ValueError:
                raise InputError(
                    f"--under {broader!r}: no class has that name or id; give MeSH's own, "
                    'such as "Anti-Bacterial Agents" or D000900'
                ) from None

    def admits(self, ids: Sequence[str], by_action: bool = True) -> bool:
        """Whether one of the ids is under one of the classes, if any were given."""
        pairs = ((one, broader) for one in ids for broader in self.under)
        return not self.under or any(self._is_under(*pair, by_action) for pair in pairs)

    def contains(self, smiles: Iterable[str | None]) -> bool:
        """Whether one of the structures has one of the patterns, if any were given."""
        if not self.substructure:
            return True
        from chemid_spacy.structures.molecules import contains

        return any(contains(one, p) for one in smiles or () if one for p in self.substructure)

    def finish(self, doc: "Doc") -> None:
        """Add the structures, and keep the entities that pass --under and --substructure."""
        from chemid_spacy.pipes.corrections_entities import keep_only
        from chemid_spacy.pipes.text import doc_text

        def passes(entity: "Span", text: str) -> bool:
            place = entity.start_char, entity.end_char
            residue = is_monomer(entity._.chem_name) and is_residue(text, *place)
            acts = entity._.link_match != BROADER and not residue
            return self.admits(parse_ids(entity.kb_id_), acts) and self.contains([entity._.smiles])

        if self.last_component:
            self.last_component(doc)
        if self.under or self.substructure:
            text = doc_text(doc)
            keep_only(doc, [entity for entity in doc.ents if passes(entity, text)])

    def of(self, ids: Sequence[str], unii: str | None = None) -> dict[str, Any]:
        """Of the concepts. Lists, but for `formula` and `charge`, which only a single one has.

        `unii` is that of a substance which MeSH lacks.
        """
        concepts = [*filter(None, map(self._concept, ids))] if self.keys else []
        values: dict[str, Any] = {}
        for key in self.keys:
            if key in ("formula", "charge"):
                values[key] = getattr(concepts[0], key) if len(ids) == len(concepts) == 1 else None
            elif key == "actions":
                values[key] = [*dict.fromkeys(self.name(a) for c in concepts for a in c.actions)]
            elif key in XREFS:
                values[key] = [*dict.fromkeys(x for c in concepts for x in c.xrefs.get(key, ()))]
            else:
                values[key] = None
        if unii and not ids and "unii" in values:
            values["unii"] = [unii]
        return values

    def own(
        self,
        name: str,
        ids: Sequence[str],
        match: str | None,
        structure: Structure | None = None,
        label: str | None = None,
    ) -> dict[str, Any]:
        """Of what was written. `structure` is the verdict of `chem_structures`, if it ran."""
        values = structure_values(structure, label) if structure else {}
        if structure and "charge" in self.keys and structure.smiles:
            from chemid_spacy.structures.molecules import charge_of

            values["charge"] = charge_of(structure.smiles)
        values["match"] = match
        if any(key not in values for key in self.keys):
            values = self._own(name, tuple(ids), match) | values
        return {key: values.get(key) for key in self.keys}

    def _own_values(self, name: str, ids: Sequence[str], match: str | None) -> dict[str, Any]:
        known: dict[str, Any] = self.linker.own_facts(name, ids, match)
        return known | {"actions": [*dict.fromkeys(map(self.name, known["actions"]))]}

    def link(self, name: str) -> dict[str, Any]:
        """A bare name's link, with the values of --with."""
        is_empty = name.strip() in _EMPTY
        try:
            [link] = self.linker.link_names(["" if is_empty else name])
        except ValueError as error:
            raise InputError(str(error)) from None
        structure = None
        if not is_empty and is_installed() and _ASK_FOR_STRUCTURES.intersection(self.keys):
            from chemid_spacy.structures.article import identify_name

            link, structure = identify_name(name, link, self._names)
        shown = {
            "text": name,
            "score": link["score"] if link["ids"] else None,
            "stage": None if is_empty else link["stage"],
        }
        own = self.own("" if is_empty else name, link["ids"], link["match"], structure)
        return dict(link | shown | own)

    def require_structures(self, purpose: str) -> None:
        require_structures(purpose)

    def with_structures(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """A stored record whose mentions have `STRUCTURE_KEYS`, with those of its labels added."""
        if all(key in mention for mention in record["mentions"] for key in STRUCTURE_KEYS):
            return dict(record)
        require_structures("Finding structures")
        from chemid_spacy.structures.records import with_structures

        return with_structures(record, self._names)

    @cached_property
    def _names(self) -> "Names":
        from chemid_spacy.structures.names import Names

        return Names(self.linker)

    def unii_of(self, name: str) -> str | None:
        """Only if a substance has just this name: the article's own mention was left unlinked."""
        if "unii" not in self.keys:
            return None
        [link] = self.linker.link_names([name])
        is_named = not link["ids"] and (link["name"] or "").casefold() == name.casefold()
        return link.get("unii") if is_named else None

    @property
    def knows_actions(self) -> bool:
        return bool(self.linker.linker.dictionary.lexicon.has_actions)

    def name(self, concept_id: str) -> str:
        concept = self._concept(concept_id)
        return concept.name if concept else concept_id


def find_linker(nlp: Any, model: str, options: str) -> Any:
    for _, component in nlp.components:
        if hasattr(component, "link_names"):
            return component
    raise InputError(f"{model} has no hybrid_linker for {options}")


def _check_patterns(patterns: Sequence[str]) -> None:
    for smarts in patterns:
        require_structures("--substructure")
        from chemid_spacy.structures.molecules import pattern

        pattern(smarts)
