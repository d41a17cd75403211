"""JSON and JSON Lines, holding plain records, search results, BioC or S2ORC."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, TextIO

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import CHEMICAL, LABELS, Article, Mention
from chemid_spacy.formats.bioc.annotating import as_bioc
from chemid_spacy.formats.bioc.documents import bioc_article
from chemid_spacy.formats.bioc.nodes import Node, collection_header
from chemid_spacy.formats.records import InputError, Records, attempt, field, misplaced
from chemid_spacy.formats.results import article_record
from chemid_spacy.formats.s2orc import is_s2orc, s2orc_article
from chemid_spacy.formats.tables.columns import Earlier, row_article

# JSON may hold these raw, but `str.splitlines` and many editors end a line at them.
_LINE_ENDS = "\x85\u2028\u2029"
# The key under which PubTator3, Europe PMC or Crossref gives its records, and a key beside it.
_WRAPPERS = {
    "PubTator3": "PubTator3",
    "resultList": "resultList",
    "message": "message-type",
    "items": "total-results",
}


def read_json(file: TextIO, name: str, text_column: str | None, by_line: bool) -> Records:
    count = 0
    earlier = Earlier()
    for line, value in _lines_or_whole(file, by_line):
        if isinstance(value, InputError):
            count += 1
            yield value
            continue
        for collection, record in _unwrap(value, {}):
            count += 1
            where = f"line {line}" if line and record is value else f"record {count}"
            if isinstance(record, dict) and "id" in record:
                where += f" (id {record['id']!s:.80})"
            yield attempt(
                where, _article, record, collection, f"{name}:{count}", text_column, earlier
            )


def write_jsonl(articles: Iterable[Article], file: TextIO) -> None:
    for article in articles:
        file.write(_one_line(article_record(article)) + "\n")


def write_bioc_json(articles: Iterable[Article], file: TextIO) -> None:
    has_header = False
    for article in articles:
        collection, document = as_bioc(article)
        file.write((",\n" if has_header else _opening(collection)) + _one_line(document))
        has_header = True
    file.write(("" if has_header else _opening(collection_header({}))) + "\n]}\n")


def _opening(collection: Node) -> str:
    return _one_line(collection | {"documents": []}).removesuffix("]}") + "\n"


def _one_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    for character in _LINE_ENDS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def _parse(text: str, first_line: int) -> Any:
    try:
        # Python writes the empty cells of a pandas table as NaN.
        return json.loads(text.rstrip(), parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        cause = error.msg.partition(" (decode using")[0]
        return InputError(f"line {line}: not valid JSON: {cause} (column {error.colno})")
    except (ValueError, RecursionError):
        return InputError(f"line {first_line}: JSON nested too deeply, or with too long a number")


def _lines(lines: Iterable[str], start: int) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, start):
        # Joining files leaves the byte-order mark of each at the start of a line.
        if line.strip():
            yield number, _parse(line.removeprefix("\ufeff"), number)


def _lines_or_whole(file: TextIO, by_line: bool) -> Iterator[tuple[int, Any]]:
    """PubTator's `.json` exports hold a document a line, so the first line decides."""
    number, first = next(((n, line) for n, line in enumerate(file, 1) if line.strip()), (1, ""))
    first = first.removeprefix("\ufeff")
    if by_line and first.strip() != "[":
        return _lines(chain([first], file), number)
    value = _parse(first, number)
    if isinstance(value, InputError):
        return iter([(0, _parse(first + file.read(), number))])
    return chain([(number, value)], _lines(file, number + 1))


def _unwrap(value: object, collection: Node) -> Iterator[tuple[Node, object]]:
    """Each record in lists, BioC collections and services' wrappers, with its collection."""
    if isinstance(value, list):
        for item in value:
            yield from _unwrap(item, collection)
    elif isinstance(value, dict) and isinstance(value.get("documents"), list):
        yield from _unwrap(value["documents"], value)
    elif isinstance(value, dict) and (key := _wrapped(value)):
        yield from _unwrap(value[key], collection)
    else:
        yield collection, value


def _wrapped(value: Node) -> str | None:
    if value.keys() == {"result"}:
        return "result"
    return next(
        (key for key, beside in _WRAPPERS.items() if key in value and beside in value), None
    )


def _article(
    record: object, collection: Node, default_id: str, text_column: str | None, earlier: Earlier
) -> Article:
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, not {record!r:.40}")
    if "passages" in record:
        return bioc_article(record, collection_header(collection), default_id)
    if not text_column and "text" not in record and is_s2orc(record):
        return s2orc_article(record, default_id)
    article = row_article(record, default_id, text_column, earlier)
    mentions: list[Mention] = []
    warnings = list(article.warnings)
    # Another program's `mentions` may be of any shape, and the text is still good to tag.
    listed = record.get("mentions")
    for item in listed if isinstance(listed, list) else ():
        try:
            mentions.append(_mention(item, article.text, warnings))
        except InputError as error:
            warnings.append(f"annotation left out: {error}")
    return replace(article, mentions=tuple(mentions), warnings=tuple(warnings))


def _mention(item: Any, text: str, warnings: list[str]) -> Mention:
    start, end = field(item, "start", int), field(item, "end", int)
    if not 0 <= start < end <= len(text):
        raise InputError(f"{start} to {end} is outside the text")
    found = text[start:end]
    if field(item, "text", str, found) != found:
        warnings.append(misplaced(item["text"], start, found))
    ids = parse_ids(",".join(map(str, field(item, "ids", list, []))))
    label = item["type"] if item.get("type") in LABELS else CHEMICAL
    return Mention(start, end, label, ids, item.get("name"), item.get("score"))
