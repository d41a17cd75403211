"""Make an article of a table's row or a JSON object, by the names of its columns."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from chemid_spacy.article.model import Article
from chemid_spacy.formats.citations.citation import (
    best_title,
    citation_draft,
    is_placeholder,
    is_untitled,
)
from chemid_spacy.formats.indexing import LISTED_KEYS, parted_keywords
from chemid_spacy.formats.metadata import IDENTITY_KEYS, citation_meta, storable
from chemid_spacy.formats.plain_text import text_article
from chemid_spacy.formats.records import InputError, field
from chemid_spacy.formats.style_tags import without_style_tags
from chemid_spacy.formats.tables.roles import (
    BODY_NAMES,
    ID_COLUMNS,
    TEXT_LIKE,
    bare,
    chosen_column,
    folded,
    no_text_column,
    roles_of,
    text_columns,
)
from chemid_spacy.formats.tables.spoilt_cells import ERRORS

_FACTS = ("year", "journal", "doi", "pmid", *IDENTITY_KEYS)
_NESTED_TEXT = "sections paragraphs content contents chapters abstractinvertedindex".split()
_ASIDES = re.compile(
    "fund|grant|acknow|ref|note|right|licen|address|affil|author|mention|cit", re.I
)
_PROSE = re.compile(r" (?:the|was|were|is|are|we) ", re.I)
_NOTED_PMID = re.compile(r"\bPMID: ?(\d+)")
# As Google Patents and the patent offices write one: `US-11000001-B2`.
_PATENT = re.compile(r"[A-Z]{2}-?(?:RE)?\d{6,11}-?[ABC]\d?")
# Where Crossref, Europe PMC and Semantic Scholar keep a journal's name or a date in an object.
_INNER_KEYS = ("journal", "title", "name", "date-parts")
_TERM_KEYS = ("descriptorName", "descriptor_name", "display_name", "name")

Row = Mapping[str, Any]


class Earlier:
    """What a file's rows so far have had, so that it is neither said nor read again."""

    def __init__(self) -> None:
        self.warned: set[str] = set()
        self.abstracts: object = None

    def new(self, doubts: Mapping[str, str]) -> tuple[str, ...]:
        """The doubts, by their columns, that were not raised before."""
        warnings = tuple(doubt for name, doubt in doubts.items() if name not in self.warned)
        self.warned.update(doubts)
        return warnings


def row_article(row: Row, default_id: str, text_column: str | None, earlier: Earlier) -> Article:
    columns = text_columns(row, text_column)
    if not columns:
        raise no_text_column(row, text_column)
    ids = (_id(name, value) for name in ID_COLUMNS for value in _values(row, f"id:{name}"))
    article_id = next(filter(None, ids), default_id)
    chosen = chosen_column(row, text_column)
    article, alone = _text_of(row, article_id, chosen, text_column, earlier)
    roles = roles_of(tuple(row))
    unkept = set(columns if chosen is None else [chosen]).difference(roles.get("title", ()))
    others = {
        storable(name): storable(value)
        for name, value in row.items()
        if name not in (*unkept, "title", *_FACTS) and folded(name) not in ("", "mentions")
    }
    facts = _facts(row, article_id)
    # Annotations count their offsets in the text as it is, so there is nothing to choose.
    read = columns if alone is None else [alone]
    unread = () if text_column or "mentions" in row else _unread(row, article.text, read)
    warnings = earlier.new(dict([*unread, *_unreadable(row, facts)]))
    # A column that is itself called `language` or `keywords` stays as the user wrote it.
    own = {key: others[key] for key in LISTED_KEYS if others.get(key) not in (None, "")}
    return replace(article, meta=others | facts | own, warnings=warnings)


def _text_of(
    row: Row, article_id: str, chosen: str | None, text_column: str | None, earlier: Earlier
) -> tuple[Article, str | None]:
    """Also the column that it is of, if it is of one alone."""
    if chosen is not None and folded(chosen) == "abstract":
        return _joined(article_id, [], [field(row, chosen, str, "")], []), chosen
    if chosen is not None and (text_column or "mentions" in row or not _is_body(row, chosen)):
        return text_article(article_id, field(row, chosen, str)), chosen
    _refuse_nested_text(row)
    bodies = _texts(row, "body") + ([] if chosen is None else [field(row, chosen, str, "")])
    titles, abstracts = _titles(row), _texts(row, "abstract")
    # A table with a row for each paragraph repeats the paper's abstract in every one.
    before, earlier.abstracts = earlier.abstracts, (article_id, abstracts)
    if before == earlier.abstracts and chosen is not None and row[chosen]:
        return text_article(article_id, row[chosen]), None
    return _joined(article_id, titles, abstracts, bodies), None


def _is_body(row: Row, chosen: str) -> bool:
    """Whether `text` stands beside an abstract, and neither holds it nor is an excerpt of it."""
    text = field(row, chosen, str, "")
    if not text.strip():
        return bool(_values(row, "title", "abstract"))
    abstracts = (each for each in _values(row, "abstract") if isinstance(each, str))
    # A word such as "no" is in any abstract.
    may_be_excerpt = len(text.split(maxsplit=3)) > 3
    return not all(
        _is_within(each, text) or (may_be_excerpt and _is_within(text, each)) for each in abstracts
    )


def _joined(article_id: str, titles: list[str], abstracts: list[str], bodies: list[str]) -> Article:
    draft = citation_draft(" ".join(titles), abstracts)
    for body in (text_article(article_id, text) for text in bodies if not is_placeholder(text)):
        for passage in body.passages:
            section = "" if passage.section == "TITLE" else passage.section
            draft.add(body.text[passage.start : passage.end], section)
    return draft.article(article_id, article_id)


def _values(row: Row, *roles: str) -> list[Any]:
    """The filled cells of the roles' columns, the best first."""
    found = roles_of(tuple(row))
    cells = (row[name] for role in roles for name in found.get(role, ()))
    return [cell for cell in cells if cell is not None and _is_filled(cell)]


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(
        cell.strip() and not is_placeholder(cell) and cell not in ERRORS
    )


def _texts(row: Row, role: str) -> list[str]:
    """Without any that another holds, since joined tables give one abstract in several columns."""
    # Crossref gives a list of titles.
    cells = (_inner(cell) if role == "title" else cell for cell in _values(row, role))
    texts: list[str] = []
    for text in (field({role: cell}, role, str, "") for cell in cells):
        if not any(_is_within(text, other) for other in texts):
            texts = [other for other in texts if not _is_within(other, text)] + [text]
    return texts


def _titles(row: Row) -> list[str]:
    stated = _texts(row, "title")
    real = [title for title in stated if not is_untitled(title)]
    return real or [best_title([*map(str, _values(row, "original_title")), *stated])]


def _is_within(part: str, text: str) -> bool:
    return part in text or bare(without_style_tags(part)) in bare(without_style_tags(text))


def _facts(row: Row, article_id: str) -> dict[str, Any]:
    stated = {role: next(map(_inner, _values(row, role)), None) for role in _FACTS}
    stated["year"] = _inner(row[name]) if (name := _year_column(row)) else None
    stated["pmid"] = stated["pmid"] or _pmid_elsewhere(row)
    if _PATENT.fullmatch(article_id):
        stated["patent_number"] = stated["patent_number"] or article_id
    stated |= {role: [*_terms(_values(row, role)[:1])] for role in LISTED_KEYS}
    keywords = _values(row, "keywords")
    stated["keywords"] = [
        *_terms(parted_keywords(k) if isinstance(k, str) else k for k in keywords)
    ]
    titles = (str(_inner(cell) or "") for cell in _values(row, "title", "original_title"))
    return citation_meta(title=without_style_tags(best_title(titles)), **stated)


def _year_column(row: Row) -> str | None:
    """Beside a column of years, a plain `date` may be that of the search."""
    first, *others = roles_of(tuple(row)).get("year") or [""]
    names = [first, *(name for name in others if folded(name) != "date")] if first else []
    return next((name for name in names if row[name] and _is_filled(row[name])), None)


def _pmid_elsewhere(row: Row) -> object:
    """Europe PMC's CSV has it as the id of the source `MED`, and Zotero notes it in passing."""
    cells = {folded(name): value for name, value in row.items()}
    if cells.get("source") == "MED":
        return cells.get("external_id")
    noted = _NOTED_PMID.search(f"{cells.get('extra')} {cells.get('note')}")
    return noted and noted[1]


def _unread(row: Row, text: str, read: list[str]) -> Iterator[tuple[str, str]]:
    """Each column that is left out though it looks like a title or running text."""
    roles = roles_of(tuple(row))
    for name, value in row.items():
        if name in read or not value or not _is_filled(value):
            continue
        cell, is_title = str(value), name in roles.get("title", ())
        is_named = "abstract" in folded(name) or TEXT_LIKE.search(folded(name))
        is_text = _is_prose(cell) or (is_named and cell.count(" ") > 1)
        is_part = is_title or name in roles.get("abstract", ())
        if (is_part or (is_text and not _ASIDES.search(name))) and not _is_within(cell, text):
            remedy = "--text-column would choose it"
            if is_title and "abstract" not in roles:
                remedy = "to tag it with the text, rename the column 'text' as 'abstract' or 'body'"
            yield name, f"the text under {name!r} is not tagged; {remedy}"


def _unreadable(row: Row, facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each column whose year or PMID is past telling, as a spreadsheet may leave it."""
    name = _year_column(row)
    if name and "year" not in facts and re.search(r"\d", cell := str(row[name])):
        yield name, f"no year can be told from {cell!r:.40} under {name!r}; give it four digits"
    for name in () if "pmid" in facts else roles_of(tuple(row)).get("pmid", ()):
        if re.fullmatch(r"[\d.,]+E\+\d+", cell := str(row[name])):
            yield name, f"a spreadsheet has rounded the PMID {cell!r}; format {name!r} as text"


def _refuse_nested_text(row: Row) -> None:
    is_title_alone = roles_of(tuple(row)).keys().isdisjoint(("abstract", "body"))
    for name, value in row.items():
        if value and isinstance(value, list | dict):
            is_part = bare(name) in _NESTED_TEXT + BODY_NAMES
            holds_text = _holds_articles(value) or (is_title_alone and _is_prose(str(value)))
            if is_part or (holds_text and not _ASIDES.search(name)):
                raise InputError(
                    f"JSON of an unknown kind: the text under {name!r} would be left out; "
                    "to tag one key alone, name it with --text-column"
                )


def _is_prose(text: str) -> bool:
    return len(text) > 200 and len(_PROSE.findall(text)) > 3


def _holds_articles(value: list[Any] | dict[str, Any]) -> bool:
    first = value[0] if isinstance(value, list) else value
    return isinstance(first, dict) and bool(first.keys() & {"abstract", "paragraphs", "sections"})


def _inner(value: object) -> object:
    while isinstance(value, list | dict):
        listed = value if isinstance(value, list) else [value.get(key) for key in _INNER_KEYS]
        value = next(filter(None, listed), None)
    return value


def _terms(values: Iterable[object]) -> Iterator[object]:
    """Europe PMC and OpenAlex wrap a list in an object, and each term in another."""
    for value in values:
        if isinstance(value, dict):
            named = [value[key] for key in _TERM_KEYS if key in value]
            yield from _terms(named[:1] or (value.values() if len(value) == 1 else ()))
        else:
            yield from _terms(value) if isinstance(value, list) else [value]


def _id(column: str, value: object) -> str:
    text = str(value).strip()
    # pandas writes whole numbers as `123.0` once their column has a gap.
    return citation_meta(pmid=text).get("pmid", text) if column == "pmid" else text
