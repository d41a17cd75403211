"""JATS, the XML of PubMed Central and of most publishers."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.languages import ENGLISH, is_foreign
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.xml.blocks import add_all
from chemid_spacy.formats.xml.markup import element_text, first_text
from chemid_spacy.formats.xml.translations import in_english, stated_language

_META = "(front/article-meta | front-stub)"
_TITLES = f"{_META}/title-group/*[self::article-title or self::subtitle]"
_TRANSLATED_TITLES = f"{_META}/title-group//*[self::trans-title or self::trans-subtitle]"
_PARTS = (
    f"{_META}/abstract | {_META}/trans-abstract[lang('en')]"
    " | body | back | floats-group | floats-wrap"
)
_TOP_LEVEL = set(
    "processing-meta front front-stub body back floats-group floats-wrap sub-article "
    "response".split()
)
# As in PubMed, the year is the issue's. The date of release in PMC may be years later.
_DATES = [
    f"front/article-meta/pub-date[{condition}]"
    for condition in (
        "@pub-type='ppub' or @publication-format='print'",
        "@pub-type='collection' or @date-type='collection'",
        "not(contains(@pub-type, 'release') or contains(@pub-type, 'submitted'))",
    )
] + ["front/article-meta/pub-history//pub-date", "front/article-meta//date[@date-type='pub']"]
_YEARS = [
    *(f"{date}/{part}" for date in _DATES for part in ("year", "@iso-8601-date", "string-date")),
    "front/article-meta//copyright-year",
]
_MESH_HEADINGS = (
    "front/article-meta/kwd-group[@*[contains(translate(., 'MESH', 'mesh'), 'mesh')]]/kwd"
)
_JOURNALS = ("front/journal-meta//journal-title", "front/journal-meta//abbrev-journal-title")


def jats_article(root: etree._Element, default_id: str) -> Article:
    _refuse_other_kinds(root)
    draft = Draft()
    add_all(draft, _titles(root), "TITLE")
    kept = set(in_english([part for each in _articles(root) for part in each.xpath(_PARTS)]))
    for each in _articles(root):
        parts = [part for part in each.xpath(_PARTS) if part in kept]
        if each is not root and (parts or not is_foreign(stated_language(each))):
            add_all(draft, _titles(each))
        add_all(draft, parts)
    if not draft.parts:
        raise InputError("an <article> with no JATS title, abstract or body")
    elements = root.iterfind("front/article-meta/article-id")
    ids = {element.get("pub-id-type"): element_text(element) for element in elements}
    pmc = ids.get("pmc") or ids.get("pmcid")
    article = draft.article(
        default_id,
        "PMC" + pmc.removeprefix("PMC") if pmc else ids.get("pmid") or ids.get("doi") or "",
        year=first_text(root, *_YEARS),
        journal=first_text(root, *_JOURNALS),
        doi=ids.get("doi"),
        pmid=ids.get("pmid"),
        pmcid=pmc,
        publication_type=root.get("article-type"),
        mesh_headings=[*map(element_text, root.xpath(_MESH_HEADINGS))],
        keywords=[*map(element_text, root.iterfind("front/article-meta/kwd-group/kwd"))],
        language=first_text(root, "@xml:lang"),
    )
    return replace(article, warnings=_warnings(root, kept))


def _titles(article: etree._Element) -> list[etree._Element]:
    own = article.xpath(_TITLES)
    if not any(is_foreign(stated_language(title)) for title in own):
        return own
    english = [t for t in article.xpath(_TRANSLATED_TITLES) if stated_language(t) == ENGLISH]
    return english or in_english(own)


def _articles(article: etree._Element) -> Iterator[etree._Element]:
    """Itself, and the meeting abstracts, translations and peer reviews inside it."""
    yield article
    for inner in article.xpath("sub-article | response"):
        yield from _articles(inner)


def _warnings(root: etree._Element, read: set[etree._Element]) -> tuple[str, ...]:
    if foreign := sorted(filter(is_foreign, map(stated_language, read))):
        return (f"it is in {foreign[0]}, and is tagged as if it were English",)
    if (body := root.find("body")) is None:
        # PMC leaves the body out where the publisher forbids downloading it.
        return ("the file holds no full text",)
    if not any(part.tag == "body" for part in read):
        return (f"its full text is in {stated_language(body)}, so only its English parts are read",)
    return ()


def _refuse_other_kinds(root: etree._Element) -> None:
    """Many kinds of XML have an `<article>` with a `<body>`, and keep the rest elsewhere."""
    others = [child for child in root if child.tag not in _TOP_LEVEL]
    for element in others + root.xpath("front[not(article-meta or journal-meta)]/*"):
        if element_text(element):
            raise InputError(f"an <article> of an unknown kind: JATS has no <{element.tag}> there")
