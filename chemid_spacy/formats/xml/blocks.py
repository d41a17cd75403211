"""Cut JATS's paragraphs, sections and tables into passages. Other markup is renamed to JATS."""

import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext

from lxml import etree

from chemid_spacy.article.model import REFERENCES
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.sections import section_of
from chemid_spacy.formats.xml.markup import (
    SEAM,
    element_text,
    head_of,
    inline_text,
    tail_of,
    tidied,
)

# Ours, not JATS's: a heading that is followed by its section. It may have a `level`.
HEADING = "flat-heading"
# In a table of new names, the elements to leave out.
DROP = "dropped"

_SECTIONS = {
    "abstract": "ABSTRACT",
    "trans-abstract": "ABSTRACT",
    "fig": "FIG",
    "fig-group": "FIG",
    "table-wrap": "TABLE",
    "table-wrap-group": "TABLE",
    "table": "TABLE",
    "array": "TABLE",
    "ack": "ACK_FUND",
    "app": "APPENDIX",
    "glossary": "ABBR",
    "supplementary-material": "SUPPL",
    "ref-list": REFERENCES,
}
# Each of these ends a passage. Any other element is read as part of one.
_BLOCKS = {*_SECTIONS, HEADING} | set(
    "sec title p caption label boxed-text disp-quote statement speech verse-group verse-line "
    "list list-item def-list def-item term def term-head def-head fn fn-group notes bio "
    "app-group chem-struct-wrap disp-formula-group preformat code attrib graphic media "
    "tgroup thead tbody tfoot tr th td row entry table-wrap-foot ref".split()
)
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "entry")
_MARKS = dict.fromkeys(_ROWS, "row") | dict.fromkeys(_CELLS, "cell")
_FOOTNOTE_LETTERS = re.compile(r"[a-h](?:, ?[a-h])*")
_NUMBER = re.compile(r"\d{1,3}$")
# `2.1`, `(a)`, `iv.`, `S3`, `A.1` or a bullet.
_COUNTER = re.compile(r"\W*(?:(?:[ABS]|[A-Z]\.)?\d+(?:\.\d+)*[a-z]?|[a-zA-Z]|[ivx]+|[IVX]+)?\W*")
# Their labels are such as `Box 1`, `S2 Text` or `Li 2019`.
_NAMED_BY_NUMBER = set("app boxed-text fig-group media ref supplementary-material".split())
_MAX_COLUMNS = 50
_COVERED = "covered-columns-before"


def rename_to_jats(root: etree._Element, names: Mapping[str, str]) -> None:
    for element in root.iter(etree.Element):
        element.tag = names.get(element.tag, element.tag)
    etree.strip_elements(root, DROP, with_tail=False)
    for block in root.iter(*_BLOCKS):
        # Inside an inline element it would not end a passage.
        while (block := block.getparent()) is not None and block.tag not in _BLOCKS:
            block.tag = "boxed-text"


def add_all(draft: Draft, elements: Iterable[etree._Element], section: str = "") -> None:
    for element in elements:
        add_passages(draft, element, section)


def add_passages(draft: Draft, element: etree._Element, section: str = "") -> None:
    section = _section(element, section)
    if element.tag == HEADING and not section:
        draft.outline.enter(element_text(element), _number(element.get("level")) or None)
    kind = _MARKS.get(element.tag) or ("table" if _is_table(element) else "")
    with draft.marking(kind) if kind else nullcontext():
        if kind == "table":
            _note_spans(element)
        _add_content(draft, element, section)


def _add_content(draft: Draft, element: etree._Element, section: str) -> None:
    run = [head_of(element)]

    def end_passage() -> None:
        draft.add(tidied("".join(run)), section or draft.outline.section)
        run.clear()

    for child in element:
        if child.tag == "label" and not _is_read(child, element.tag):
            pass
        elif child.tag == "alternatives" and (tables := child.xpath("table | array")):
            end_passage()
            # They may be the parts of one table, or one may hold nothing but a picture.
            add_all(draft, {element_text(table): table for table in tables}.values(), section)
        elif child.tag in _BLOCKS or _holds_paragraphs(child):
            end_passage()
            draft.add_empty_cells(_number(child.get(_COVERED)) if child.tag in _CELLS else 0)
            add_passages(draft, child, section)
        elif child.tag == "disp-formula":
            run.append(f" {inline_text(child)} ")
        elif section == "TABLE" and _is_footnote_mark(child):
            run.append(f"{SEAM}{inline_text(child)}{SEAM}")
        else:
            run.append(inline_text(child))
        run.append(tail_of(child))
    end_passage()


def _is_read(label: etree._Element, owner: str) -> bool:
    """Most labels only number their item, but one may be a word that the text goes on from."""
    if owner in ("fig", "table-wrap"):
        return True
    is_counter = label.find(".//sub") is None and _COUNTER.fullmatch(element_text(label))
    return not is_counter and owner not in _NAMED_BY_NUMBER


def _note_spans(table: etree._Element) -> None:
    """Note on each cell the columns just before it that a wider or taller cell covers."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(table.xpath("tr | row | */tr | */row")):
        column = 0
        for cell in row.iterchildren(_CELLS):
            start = column
            while column < _MAX_COLUMNS and covered_until.get(column, -1) >= number:
                column += 1
            cell.set(_COVERED, str(column - start))
            width = _number(cell.get("nameend")) - _number(cell.get("namest")) + 1
            height = _number(cell.get("rowspan")) or _number(cell.get("morerows")) + 1
            last = min(column + (_number(cell.get("colspan")) or width), _MAX_COLUMNS)
            covered_until |= dict.fromkeys(range(column, last), number + height - 1)
            column += 1


def _number(attribute: str | None) -> int:
    """CALS tables name their columns `col1`, `col2` and so on."""
    match = _NUMBER.search(attribute) if attribute else None
    return int(match[0]) if match else 0


def _is_table(element: etree._Element) -> bool:
    is_named = element.tag in ("table", "array", "tgroup") and element.find("tgroup") is None
    return is_named and next(element.iter(_ROWS), None) is not None


def _section(element: etree._Element, outer: str) -> str:
    if element.tag == "sec" and not outer:
        declared = element.get("sec-type", "").partition("|")[0]
        return section_of(element_text(element.find("title"))) or section_of(declared)
    return _SECTIONS.get(element.tag, outer)


def _holds_paragraphs(element: etree._Element) -> bool:
    return element.tag != "permissions" and element.find("p") is not None


def _is_footnote_mark(element: etree._Element) -> bool:
    return element.tag == "sup" and bool(_FOOTNOTE_LETTERS.fullmatch(element_text(element)))
