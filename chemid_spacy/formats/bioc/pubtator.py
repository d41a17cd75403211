"""PubTator text, read and written by way of BioC so that other annotations are kept."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TextIO

from chemid_spacy.article.model import Article
from chemid_spacy.formats.bioc.annotating import as_bioc
from chemid_spacy.formats.bioc.documents import bioc_article
from chemid_spacy.formats.bioc.nodes import Node, collection_header, extent, identifier
from chemid_spacy.formats.records import InputError, Records, attempt

_TEXT_LINE = re.compile(r"([^|\t]+)\|([a-z]+)\|(.*)")
_TYPES = {"t": "title", "a": "abstract"}
_RELATION_COLUMNS = ("type", "entity1", "entity2", "extra")
_BREAK = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
# The most spaces written to keep a BioC passage at its offset.
_MAX_GAP = 1000

Lines = list[tuple[int, str]]


def read_pubtator(file: TextIO) -> Records:
    for lines in _records(file):
        yield attempt(f"record at line {lines[0][0]}", _article, lines)


def pubtator_documents(file: TextIO) -> Iterator[Node]:
    """Each record as a BioC document, with its annotations of every type. A bad one raises."""
    return map(_document, _records(file))


def write_pubtator(articles: Iterable[Article], file: TextIO) -> None:
    for article in articles:
        _, document = as_bioc(article, as_pubtator=True)
        name = re.sub(r"[|\s]|^[#\ufeff]", "_", article.id) or "_"
        text, title_end, annotations = _flatten(document, keep_offsets=bool(article.bioc))
        file.write(f"{name}|t|{text[:title_end]}\n{name}|a|{text[title_end + 1 :]}\n")
        for start, end, item in sorted(annotations, key=lambda placed: placed[:2]):
            kind, extra = item["infons"].get("type", ""), item["infons"].get("extra")
            stated = item["text"] if len(item["locations"]) == 1 else ""
            cells = [name, start, end, stated or text[start:end], kind, identifier(item)]
            file.write(_line(cells, extra))
        for infons in (relation["infons"] for relation in document["relations"]):
            cells = [infons.get("type"), _related(infons, 1), _related(infons, 2)]
            if all(cells):
                file.write(_line([name, *cells], infons.get("extra")))
        file.write("\n")


def _related(infons: Node, place: int) -> object:
    """PubTator3's BioC has `role1` for `entity1`: an object in JSON, and `Type|id` in XML."""
    role = infons.get(f"role{place}")
    concept = role.get("identifier") if isinstance(role, dict) else str(role).partition("|")[2]
    return infons.get(f"entity{place}") or concept


def _records(file: TextIO) -> Iterator[Lines]:
    """A title, or text under a new id, starts a record: some files have no blank lines."""
    lines: Lines = []
    for number, line in enumerate(file, 1):
        line = line.removesuffix("\n").removeprefix("\ufeff")
        if not line.strip() or line.startswith("#"):
            continue
        match = _TEXT_LINE.match(line)
        if lines and match and (match[2] == "t" or not lines[0][1].startswith(f"{match[1]}|")):
            yield lines
            lines = []
        lines.append((number, line))
    if lines:
        yield lines


def _article(lines: Lines) -> Article:
    document = _document(lines)
    return bioc_article(document, collection_header({}), document["id"])


def _document(lines: Lines) -> Node:
    title = _TEXT_LINE.match(lines[0][1])
    if not title or title[2] != "t":
        raise InputError("it does not start with a title line, ID|t|TITLE")
    passages: list[Node] = []
    annotations: list[Node] = []
    relations: list[Node] = []
    offset = 0
    for number, line in lines:
        cells = line.split("\t")
        if match := _TEXT_LINE.match(line):
            infons = {"type": _TYPES.get(match[2], match[2])}
            passages.append({"offset": offset, "infons": infons, "text": match[3]})
            offset += len(match[3]) + 1
        elif cells[0] != title[1] or len(cells) < 4:
            raise InputError(f"line {number} is not an annotation or relation of {title[1]}")
        elif cells[1].isdecimal():
            annotations.append(_annotation(cells, number) | {"id": str(len(annotations))})
        else:
            values = filter(None, [*cells[1:4], "\t".join(cells[4:]).rstrip()])
            infons = dict(zip(_RELATION_COLUMNS, values, strict=False))
            relations.append({"id": f"R{len(relations)}", "infons": infons})
    starts = [passage["offset"] for passage in passages]
    for annotation in annotations:
        passage = passages[bisect_right(starts, extent(annotation)[0]) - 1]
        passage.setdefault("annotations", []).append(annotation)
    return {"id": title[1], "passages": passages, "relations": relations}


def _annotation(cells: list[str], number: int) -> Node:
    try:
        start, end, text, kind = int(cells[1]), int(cells[2]), cells[3], cells[4]
    except (ValueError, IndexError):
        raise InputError(f"line {number} needs an id, start, end, text and type") from None
    if end < start:
        raise InputError(f"line {number}: the annotation ends at {end} and starts at {start}")
    infons = {"type": kind.strip(), "identifier": "".join(cells[5:6]).strip()}
    if extra := "\t".join(cells[6:]).rstrip():
        infons["extra"] = extra
    return {"infons": infons, "text": text, "locations": [{"offset": start, "length": end - start}]}


def _flatten(document: Node, keep_offsets: bool) -> tuple[str, int, list[tuple[int, int, Node]]]:
    """The text on one line, where its title ends, and each annotation's place in it."""
    parts: list[str] = []
    annotations = []
    length = shift = 0
    title_end = None
    for passage in document["passages"]:
        for holder in [passage] if passage["text"].strip() else passage["sentences"] or [passage]:
            gap = holder["offset"] - length
            if not (keep_offsets and int(length == title_end) <= gap <= _MAX_GAP):
                gap = int(bool(parts))
            shift = length + gap - holder["offset"]
            parts.append(" " * gap + holder["text"])
            length += len(parts[-1])
            if holder is not passage:
                annotations += _placed(holder["annotations"], shift)
        inner = passage["sentences"] if passage["text"].strip() else []
        for holder in [passage, *inner]:
            annotations += _placed(holder["annotations"], shift)
        title_end = length if title_end is None else title_end
    annotations += _placed(document["annotations"], 0)
    return _BREAK.sub(" ", "".join(parts)), title_end or 0, annotations


def _placed(annotations: list[Node], shift: int) -> list[tuple[int, int, Node]]:
    extents = ((*extent(annotation), annotation) for annotation in annotations)
    return [(at + shift, at + shift + size, item) for at, size, item in extents if size > 0]


def _line(cells: list[object], extra: object) -> str:
    columns = [*cells, *(str(extra).split("\t") if extra else [])]
    return "\t".join(_BREAK.sub(" ", str(cell)) for cell in columns) + "\n"
