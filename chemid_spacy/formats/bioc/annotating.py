"""Put an Article's mentions into its BioC document, in place of the chemicals that it had."""

import json
import re
from collections.abc import Iterator
from itertools import count

from chemid_spacy.article.identifiers import NIL
from chemid_spacy.article.model import (
    BIOLOGIC,
    CHEMICAL,
    COMPOUND_LABEL,
    DRUG_CLASS,
    REFERENCES,
    Article,
    Mention,
)
from chemid_spacy.formats.bioc.documents import pieces, sections
from chemid_spacy.formats.bioc.nodes import (
    Node,
    checked_document,
    collection_header,
    extent,
    holders,
    is_chemical,
)
from chemid_spacy.formats.results import as_cell, facts_of, written_mentions

_MENTION_TYPES = {
    CHEMICAL: "Chemical",
    BIOLOGIC: "Biologic",
    DRUG_CLASS: "DrugClass",
    COMPOUND_LABEL: "CompoundLabel",
}
_TYPES = {"TITLE": "title", "ABSTRACT": "abstract", REFERENCES: "ref"}
_POSITIONS = re.compile(r"\d{1,9},\d{1,9}")

# An annotation's offset, length and type.
Key = tuple[int, int, str]
# Its id and extent.
Listed = tuple[str, tuple[int, int]]


def as_bioc(article: Article, as_pubtator: bool = False) -> tuple[Node, Node]:
    """The collection's header and the document."""
    collection, document = json.loads(article.bioc) if article.bioc else _from_scratch(article)
    document["id"] = article.id
    has_references = any(passage.section == REFERENCES for passage in article.passages)
    piece_holders = [
        piece.holder
        for passage, section in sections(document)
        for piece in pieces(passage, section)
        if has_references or piece.section != REFERENCES
    ]
    holder_of = dict(zip(article.passages, piece_holders, strict=True))
    nodes = [*(holder for passage in document["passages"] for holder in holders(passage)), document]
    taken = {item["id"] for node in nodes for item in node["annotations"] + node["relations"]}
    free_ids = (name for name in map(str, count(1)) if name not in taken)
    keys = [
        (article.source_offset(m.start), m.end - m.start, _MENTION_TYPES[m.label])
        for m in written_mentions(article)
    ]
    by_position = list(_positional_ends(nodes))
    related = {end["refid"] for end in _ends(nodes) if not _POSITIONS.fullmatch(end["role"])}
    related |= {name for _, annotations in by_position for name, _ in annotations}
    inherited_ids = _remove_chemicals(nodes, set(keys), related)
    for mention, key in zip(written_mentions(article), keys, strict=True):
        ids = ",".join("-" if concept == NIL else concept for concept in mention.ids or (NIL,))
        holder_of[article.passage_at(mention.start)]["annotations"].append(
            {
                "id": inherited_ids.pop(key, None) or next(free_ids),
                "infons": {"type": key[2], "identifier": ids} | _infons(mention, as_pubtator),
                "text": article.text[mention.start : mention.end],
                "locations": [{"offset": key[0], "length": key[1]}],
            }
        )
    _renumber(by_position, nodes)
    return collection, document


def _infons(mention: Mention, as_pubtator: bool) -> dict[str, str]:
    """PubTator's lines keep their six columns unless --with asks for more."""
    facts = facts_of(mention)
    values = {"name": mention.name, "match": mention.match, **facts}
    cells = {key: as_cell(value) for key, value in values.items()}
    infons = {key: str(cell) for key, cell in cells.items() if cell not in (None, "")}
    if not as_pubtator:
        return infons
    columns = (f"{key}={' '.join(infons.get(key, '').split())}" for key in values)
    return {"extra": "\t".join(columns)} if facts else {}


def _ends(nodes: list[Node]) -> Iterator[Node]:
    return (end for node in nodes for relation in node["relations"] for end in relation["nodes"])


def _listed(nodes: list[Node]) -> list[Listed]:
    return [(item["id"], extent(item)) for node in nodes for item in node["annotations"]]


def _positional_ends(nodes: list[Node]) -> Iterator[tuple[Node, list[Listed]]]:
    """PubTator3's role `7,8` names two annotations by their places among all the document's."""
    ends = [end for end in _ends(nodes) if _POSITIONS.fullmatch(end["role"])]
    listed = _listed(nodes) if ends else []
    for end in ends:
        if max(positions := [int(part) for part in end["role"].split(",")]) < len(listed):
            yield end, [listed[position] for position in positions]


def _renumber(ends: list[tuple[Node, list[Listed]]], nodes: list[Node]) -> None:
    listed = _listed(nodes) if ends else []
    # An annotation with no id of its own is given one when it is found again.
    places = {key: place for place, item in enumerate(listed) for key in (item, item[1])}
    for end, items in ends:
        end["role"] = ",".join(str(places.get(item, places[item[1]])) for item in items)


def _remove_chemicals(nodes: list[Node], keys: set[Key], related: set[str]) -> dict[Key, str]:
    """Return the ids that new annotations on the same spans inherit, so relations still hold."""
    inherited = {}
    for node in nodes:
        kept = []
        for annotation in node["annotations"]:
            kind = "Chemical" if is_chemical(annotation) else str(annotation["infons"].get("type"))
            if (key := (*extent(annotation), kind)) in keys and key not in inherited:
                inherited[key] = annotation["id"]
            elif kind != "Chemical":
                kept.append(annotation)
            elif annotation["id"] in related:
                annotation["infons"]["type"] = "ReplacedChemical"
                kept.append(annotation)
        node["annotations"] = kept
    return inherited


def _from_scratch(article: Article) -> tuple[Node, Node]:
    passages = [
        {
            "offset": passage.source_offset,
            "infons": {"type": _TYPES.get(passage.section, "paragraph")}
            | ({"section_type": passage.section} if passage.section else {}),
            "text": article.text[passage.start : passage.end],
        }
        for passage in article.passages
    ]
    return collection_header({}), checked_document({"passages": passages}, article.id)
