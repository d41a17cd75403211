"""A Word document, with its tracked changes accepted.

It is read from its XML, since python-docx leaves out tracked insertions, symbols and footnotes.
"""

import re
import zipfile
import zlib
from typing import IO

from lxml import etree

from chemid_spacy.article.model import REFERENCES
from chemid_spacy.formats.draft import Draft, unsigned
from chemid_spacy.formats.records import InputError, Records, checked
from chemid_spacy.formats.sections import opens_section
from chemid_spacy.formats.streams import bounded, open_zip
from chemid_spacy.formats.xml.parsing import parse_xml
from chemid_spacy.formats.xml.word_styles import Styles, attribute
from chemid_spacy.formats.xml.word_text import paragraph_text

_HEADING_STYLE = re.compile(r"heading ([1-9])")
_CAPTION = re.compile(r"(?:(Fig(?:ure|\.)?|Scheme)|Table) S?\d+ ?(?:[.:|]|$)")
_MAX_TITLE = 300
# Ours: what a paragraph's deleted mark is renamed, so that it outlasts the other deletions.
_JOINS = "joins-next"


def read_word(file: IO[bytes], name: str) -> Records:
    archive = open_zip(file, ".docx")
    main = [n for n in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", n)]
    if not main:
        raise InputError("not a readable .docx file")
    styles = Styles(_part(archive, "word/styles.xml"))
    draft = Draft()
    for path in (main[0], "word/footnotes.xml", "word/endnotes.xml"):
        root = _part(archive, path)
        _accept_changes(root)
        _add_blocks(draft, root, styles, "")
        draft.outline.enter("", 0)
    yield checked(draft.article(name, name))


def _part(archive: zipfile.ZipFile, path: str) -> etree._Element:
    if path not in archive.namelist():
        return etree.Element("absent")
    try:
        with archive.open(path) as member:
            return parse_xml(bounded(member, "xml").read())
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.XMLSyntaxError):
        raise InputError(f"not a readable .docx file: its {path} is damaged") from None


def _accept_changes(root: etree._Element) -> None:
    etree.strip_elements(root, "rPrChange", "pPrChange", "trPrChange", "tcPrChange")
    for mark in root.xpath("//pPr/rPr/del | //pPr/rPr/moveFrom"):
        mark.tag = _JOINS
    for gone in root.xpath("//tr[trPr/del] | //tc[tcPr/cellDel]"):
        gone.tag = "del"
    # An equation's deleted brackets or fraction bar.
    for gone in root.xpath("//d[dPr/ctrlPr/del] | //f[fPr/ctrlPr/del]/den"):
        gone.tag = "e"
    # `Fallback` repeats a text box for older programs, and `rt` is a pronunciation.
    etree.strip_elements(root, "del", "moveFrom", "Fallback", "rt")
    etree.strip_tags(root, "ins", "moveTo")


def _add_blocks(draft: Draft, parent: etree._Element, styles: Styles, section: str) -> None:
    joined: list[etree._Element] = []
    for element in parent:
        if element.tag == "p":
            joined.append(element)
            if element.find(f"pPr/rPr/{_JOINS}") is None:
                _add_joined(draft, joined, styles, section)
        elif kind := {"tbl": "table", "tr": "row", "tc": "cell"}.get(element.tag):
            _add_joined(draft, joined, styles, section)
            with draft.marking(kind):
                _add_blocks(draft, element, styles, "TABLE")
            if (span := attribute(element.find("tcPr/gridSpan"))).isdecimal() and len(span) < 3:
                draft.add_empty_cells(int(span) - 1)
        elif element.find(".//p") is not None:
            _add_joined(draft, joined, styles, section)
            _add_blocks(draft, element, styles, section)
    _add_joined(draft, joined, styles, section)


def _add_joined(draft: Draft, joined: list[etree._Element], styles: Styles, section: str) -> None:
    """Add these paragraphs as one, then their text boxes, and empty the list."""
    boxes = [box for paragraph in joined for box in paragraph.iter("txbxContent")]
    for box in boxes:
        box.getparent().remove(box)
    if joined:
        _add_paragraph(draft, paragraph_text(joined, styles), styles.name(joined[-1]), section)
    joined.clear()
    for box in boxes:
        _add_blocks(draft, box, styles, section)


def _add_paragraph(draft: Draft, text: str, kind: str, section: str) -> None:
    if section or not (plain := unsigned(text)):
        draft.add(text, section)
        return
    level, is_heading = _HEADING_STYLE.fullmatch(kind), bool(opens_section(plain))
    if kind == "title" or not (draft.parts or is_heading or len(plain) > _MAX_TITLE):
        section = "TITLE"
    elif level or is_heading:
        draft.outline.enter(plain, int(level[1]) if level else None)
    elif caption := _CAPTION.match(plain):
        section = "FIG" if caption[1] else "TABLE"
        # Manuscripts put their captions after the references.
        if draft.outline.section == REFERENCES:
            draft.outline.enter("", 0)
    elif "bibliography" in kind:
        section = REFERENCES
    draft.add(text, section or draft.outline.section)
