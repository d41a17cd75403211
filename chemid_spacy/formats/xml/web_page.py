"""An article's web page, as a browser saves it."""

import io
import re
from collections.abc import Callable
from dataclasses import replace

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.languages import is_foreign
from chemid_spacy.formats.records import (
    InputError,
    Records,
    as_text,
    checked,
    codec_name,
    decoded_lines,
)
from chemid_spacy.formats.sections import section_of
from chemid_spacy.formats.style_tags import styled_line, without_style_tags
from chemid_spacy.formats.symbol_font import SHIFTED, SYMBOLS, is_symbol_font
from chemid_spacy.formats.xml.blocks import DROP, HEADING, add_all, rename_to_jats
from chemid_spacy.formats.xml.entities import named_character
from chemid_spacy.formats.xml.markup import element_text, first_text
from chemid_spacy.formats.xml.parsing import drop_namespaces

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_FURNITURE = (
    "head script style noscript template nav button select textarea iframe object dialog "
    "del".split()
)
_NAMES = (
    dict.fromkeys("div section article main header footer aside address center".split(), "p")
    | dict.fromkeys("blockquote pre li dt dd figcaption details summary hr".split(), "p")
    | dict.fromkeys("span em small big font mark var tt ins dfn abbr".split(), "italic")
    | dict.fromkeys(("code", "label", "wbr", "nobr"), "italic")
    | dict.fromkeys(_HEADINGS, HEADING)
    | {"figure": "fig", "strong": "b"}
)
_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "tooltip"}
_ABSTRACT = re.compile(r"(?:[a-z]+[-_]+)?abstracts?(?:[-_]*(?:section|content|infull|text))?", re.I)
_REFERENCES = re.compile(
    r"(?!has|with|no|show)(?:[a-z\d]+[-_]+)*(?:references|ref(?:erence)?-?list|bibliography)"
    r"(?:[-_]+(?:list|section|content))?",
    re.I,
)
_CITED = re.compile(r"(?:cit|ref|bib|CR|B|R)[-_]?\d+\w?", re.I)
_OTHER_PAPERS = re.compile(
    r"(?:(?:similar|related|recommended|citing) (?:articles|content|papers)|cited by"
    r"|people also read|we recommend)[\s\d()]*",
    re.I,
)
_POPUP = re.compile(r"(?:^|[-_])(?:cookies?|consent|onetrust)(?:$|[-_])|^MathJax_Preview$")
_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.I)
# Such a table arranges the page, or holds a picture and its caption.
_LAYS_OUT = ".//table or .//h1 or .//h2 or .//h3 or count(.//tr/*[normalize-space()]) < 2"
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_SYMBOLS = SYMBOLS | SHIFTED | {0xA0: " "}
_FONT = re.compile(r"(?<![\w-])font-family\s*:([^,;]*)", re.I)
_FACTS = {
    "title": "citation_title dc.title og:title",
    "year": "citation_publication_date citation_date citation_year prism.publicationdate dc.date "
    "citation_online_date",
    "journal": "citation_journal_title prism.publicationname",
    "doi": "citation_doi prism.doi dc.identifier",
    "pmid": "citation_pmid",
    "publication_type": "citation_article_type",
    "keywords": "citation_keywords",
    "language": "citation_language dc.language",
}


def read_web_page(file: io.BufferedReader, name: str, encoding: str | None) -> Records:
    text = "".join(decoded_lines(as_text(file, encoding or _declared_encoding(file.peek()))))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(_CONTROL.sub(" ", text).encode(), parser)
    if fatal := next(iter(parser.error_log.filter_from_fatals()), None):
        raise InputError(f"line {fatal.line}: HTML that is nested too deeply, or too long")
    article = None if root is None else _article(root, name)
    if article is None or not article.text:
        raise InputError("a web page with no text; save it from the browser once it has loaded")
    yield checked(article)


def _declared_encoding(head: bytes) -> str | None:
    declared = _CHARSET.search(head)
    if not declared or head.startswith(b"\xef\xbb\xbf"):
        return None
    try:
        name = codec_name(declared[1].decode())
    except InputError:
        return None
    # As browsers read these names.
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "utf-16": None}.get(name, name)


def _article(root: etree._Element, name: str) -> Article:
    drop_namespaces(root)
    facts = _stated_facts(root)
    stated, page_title = facts.pop("title"), first_text(root, "head/title")
    content = _content(root)
    _spell_symbols(content)
    headings = root.findall(".//h1")
    same = [
        h1 for h1 in headings if _letters(without_style_tags(stated)) in _letters(element_text(h1))
    ]
    # Some sites have their own name in the first `<h1>`.
    title = max(same, key=lambda h1: len(element_text(h1)), default=None)
    for element in content.iter(etree.Element):
        _prepare(element)
    rename_to_jats(root, _NAMES)
    draft = Draft()
    if title is None:
        draft.add(styled_line(stated or page_title), "TITLE")
    else:
        add_all(draft, [title], "TITLE")
        title.clear(keep_tail=True)
    has_title = len(draft.parts)
    add_all(draft, [content])
    article = draft.article(name, **facts)
    meta = {**article.meta, "title": without_style_tags(stated)} if stated else article.meta
    warnings = () if len(draft.parts) > has_title else ("the page holds only a title",)
    return replace(article, meta=meta, warnings=warnings)


def _stated_facts(root: etree._Element) -> dict[str, str]:
    stated: dict[str, str] = {}
    for meta in root.iter("meta"):
        key, value = (meta.get("name") or meta.get("property") or "").lower(), meta.get("content")
        if value and (key != "dc.identifier" or "10." in value):
            stated.setdefault(key, " ".join(value.split()))
    return {
        fact: next(filter(None, map(stated.get, keys.split())), "") for fact, keys in _FACTS.items()
    }


def _content(root: etree._Element) -> etree._Element:
    """The page without its menus, narrowed to `<main>` or `<article>` if most text is there."""
    for element in root.iterdescendants(etree.Element):
        if _is_furniture(element):
            element.tag = DROP
    etree.strip_elements(root, DROP, with_tail=False)
    half = _length(root) / 2
    holders = root.xpath("//main | //*[@role='main'] | //article[not(ancestor::article)]")
    return next((holder for holder in holders if _length(holder) > half), root)


def _is_furniture(element: etree._Element) -> bool:
    if element.tag in _FURNITURE:
        return True
    if element.tag in ("header", "footer", "aside"):
        is_aside = next(element.iterancestors("article", "main", "section", "figure"), None) is None
    else:
        # A typeset formula is hidden from screen readers, which are given its MathML.
        is_copy = element.tag in ("span", "mjx-math") and element.get("aria-hidden") == "true"
        is_aside = is_copy or element.get("role") in _ROLES or _is_named(element, _POPUP.search)
        is_aside |= is_foreign(element.get("lang")) and _is_named(element, _ABSTRACT.fullmatch)
    return is_aside and not element.xpath(".//h1 | .//main | .//article")


def _prepare(element: etree._Element) -> None:
    tag = element.tag
    if tag in _HEADINGS:
        element.set("level", tag[1])
        if _OTHER_PAPERS.fullmatch(element_text(element)):
            _count_as_references(element)
    elif tag == "img":
        # The Royal Society of Chemistry and older journals show some characters as pictures.
        alt = element.get("alt", "")
        if character := " " if alt.startswith("[thin space") else named_character(alt):
            element.tag, element.text = "span" if character.isalpha() else tag, character
    elif tag == "table" and element.xpath(_LAYS_OUT):
        for part in element.xpath(". | tr | */tr | tr/* | */tr/*"):
            part.tag = "div"
    elif tag == "figure" and element.find(".//table") is not None:
        element.tag = "table-wrap"
    elif tag in ("div", "section", "ol", "ul", "p") and element.find(".//h1") is None:
        if _is_reference_list(element):
            element.tag = "ref-list"
        elif _is_named(element, _ABSTRACT.fullmatch):
            element.tag = "abstract"


def _spell_symbols(element: etree._Element, is_symbol: bool = False) -> None:
    """Word saves a Greek letter as a Latin one in the Symbol font."""
    stated = _FONT.search(element.get("style", ""))
    if font := stated[1] if stated else element.get("face", "").partition(",")[0]:
        is_symbol = is_symbol_font(font)
    if is_symbol and element.text:
        element.text = element.text.translate(_SYMBOLS)
    for child in element:
        _spell_symbols(child, is_symbol)
        if is_symbol and child.tail:
            child.tail = child.tail.translate(_SYMBOLS)


def _count_as_references(heading: etree._Element) -> None:
    """The box that the heading opens, unless it goes on to another part of the page."""
    label = _length(heading)
    box = next((each for each in heading.iterancestors() if _length(each) > label), None)
    if box is not None and element_text(box).startswith(element_text(heading)):
        if all(each is heading or each.tag > heading.tag for each in box.iter(_HEADINGS)):
            box.tag = "ref-list"


def _is_reference_list(element: etree._Element) -> bool:
    """It is not tagged, so a heading of anything else speaks against it."""
    items = element.findall("li")
    cited = sum(any(map(_CITED.fullmatch, item.xpath("@id | */@id | */*/@id"))) for item in items)
    if not (2 * cited > len(items) > 1 or _is_named(element, _REFERENCES.fullmatch)):
        return False
    return all(section_of(element_text(heading)) == "REF" for heading in element.iter("h2"))


def _is_named(element: etree._Element, matches: Callable[[str], object]) -> bool:
    return any(map(matches, f"{element.get('class', '')} {element.get('id', '')}".split()))


def _length(element: etree._Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()
