"""Elsevier's XML, bare or in the wrapper of its full-text API."""

from dataclasses import replace

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.xml.blocks import DROP, add_all, rename_to_jats
from chemid_spacy.formats.xml.markup import element_text, first_text
from chemid_spacy.formats.xml.translations import in_english

_NAMES = (
    dict.fromkeys(("para", "simple-para", "note-para", "def-description", "legend"), "p")
    | dict.fromkeys(("small-caps", "anchor", "float-anchor"), "sc")
    | dict.fromkeys(("bibliography", "further-reading"), "ref-list")
    | dict.fromkeys(("footnote", "table-footnote"), "fn")
    | dict.fromkeys(("alt-text", "link", "source-text", "biography"), DROP)
    | {"section": "sec", "section-title": "title", "inf": "sub", "hsp": "break", "vsp": "break"}
    | {"figure": "fig", "table": "table-wrap", "formula": "disp-formula", "textbox": "boxed-text"}
    | {"acknowledgment": "ack", "appendices": "app", "nomenclature": "glossary"}
    | {"def-term": "term", "bib-reference": "ref", "e-component": "supplementary-material"}
)
# Bonds and the radical's dot are named glyphs, not characters.
_GLYPHS = {"sbnd": "–", "dbnd": "=", "tbnd": "≡", "rad": "•"}


def is_elsevier(article: etree._Element) -> bool:
    return bool(article.xpath("item-info | head/title"))


def elsevier_article(root: etree._Element, default_id: str) -> Article:
    facts = {
        "year": first_text(root, "coredata/coverDate", ".//cover-date-year", ".//copyright/@year"),
        "journal": first_text(root, "coredata/publicationName", ".//meta/srctitle"),
        "doi": first_text(root, "coredata/doi", ".//item-info/doi"),
        "pmid": first_text(root, "pubmed-id", "coredata/pubmed-id"),
        "keywords": [*map(element_text, root.xpath(".//keywords/keyword/text"))],
        "language": first_text(root, "descendant-or-self::*[item-info]/@xml:lang"),
    }
    holder = next(iter(root.xpath("descendant-or-self::*[item-info or head/title]")), root)
    heads = "*[contains(name(), 'head')] | ."
    titles = holder.xpath(f"({heads})/*[self::title or self::subtitle]")
    abstracts = holder.xpath(f"({heads})/abstract")
    # Scanned articles have only the text that OCR found.
    body = holder.xpath("body | sections") or root.xpath(".//rawtext | originalText[not(*)]")
    rest = holder.xpath("floats | *[contains(name(), 'tail')]")
    titles = titles or root.xpath("coredata/title")
    abstracts = abstracts or root.xpath("coredata/description")
    english = in_english(abstracts + body)
    abstracts = [abstract for abstract in abstracts if abstract in english]
    _mend(root)
    rename_to_jats(root, _NAMES)
    draft = Draft()
    add_all(draft, titles, "TITLE")
    add_all(draft, abstracts, "ABSTRACT")
    add_all(draft, body + rest)
    if not draft.parts:
        raise InputError("Elsevier's XML with no title, abstract or body")
    warnings = () if body else ("the file holds no full text",)
    return replace(draft.article(default_id, **facts), warnings=warnings)


def _mend(root: etree._Element) -> None:
    for glyph in root.iter("glyph"):
        glyph.text = _GLYPHS.get(glyph.get("name"))
    # The thin space that is set inside a charge, as in `2 +`.
    for space in root.xpath(".//sup/hsp | .//inf/hsp"):
        space.tag = DROP
    for title in root.xpath(".//bib-reference//title"):
        title.tag = "source"
    # Indenting parts the count from the charge in a formula.
    for count in root.xpath(".//inf[following-sibling::*[1][self::sup]]"):
        if count.tail and count.tail.isspace() and "\n" in count.tail:
            count.tail = ""
