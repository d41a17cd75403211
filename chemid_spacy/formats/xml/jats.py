"""JATS, the XML of PubMed Central and of most publishers."""

from dataclasses import replace

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.xml.blocks import add_all
from chemid_spacy.formats.xml.markup import element_text, first_text

_META = "(front/article-meta | front-stub)"
_TITLES = f"{_META}/title-group/*[self::article-title or self::subtitle]"
_PARTS = (
    f"{_META}/abstract | {_META}/trans-abstract[lang('en')]"
    " | body | back | floats-group | floats-wrap"
)
_TOP_LEVEL = set(
    "processing-meta front front-stub body back floats-group floats-wrap sub-article "
    "response".split()
)
# As in PubMed, the year is the issue's. The date of release in PMC may be years later.
_YEARS = [
    f"front/article-meta/pub-date[{condition}]/year"
    for condition in (
        "@pub-type='ppub' or @publication-format='print'",
        "@pub-type='collection' or @date-type='collection'",
        "not(contains(@pub-type, 'release') or contains(@pub-type, 'submitted'))",
    )
]
_MESH_HEADINGS = (
    "front/article-meta/kwd-group[@*[contains(translate(., 'MESH', 'mesh'), 'mesh')]]/kwd"
)
_JOURNALS = ("front/journal-meta//journal-title", "front/journal-meta//abbrev-journal-title")


def jats_article(root: etree._Element, default_id: str) -> Article:
    _refuse_other_kinds(root)
    draft = Draft()
    add_all(draft, root.xpath(_TITLES), "TITLE")
    _add_contents(draft, root)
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
        pmcid=pmc and "PMC" + pmc.removeprefix("PMC"),
        publication_type=root.get("article-type"),
        mesh_headings=[*map(element_text, root.xpath(_MESH_HEADINGS))],
        keywords=[*map(element_text, root.iterfind("front/article-meta/kwd-group/kwd"))],
        language=first_text(root, "@xml:lang"),
    )
    if root.find("body") is None:
        # PMC leaves the body out where the publisher forbids downloading it.
        return replace(article, warnings=("the file holds no full text",))
    return article


def _add_contents(draft: Draft, article: etree._Element) -> None:
    add_all(draft, article.xpath(_PARTS))
    # Meeting abstracts, translations and peer reviews.
    for inner in article.xpath("sub-article | response"):
        add_all(draft, inner.xpath(_TITLES))
        _add_contents(draft, inner)


def _refuse_other_kinds(root: etree._Element) -> None:
    """Many kinds of XML have an `<article>` with a `<body>`, and keep the rest elsewhere."""
    others = [child for child in root if child.tag not in _TOP_LEVEL]
    for element in others + root.xpath("front[not(article-meta or journal-meta)]/*"):
        if element_text(element):
            raise InputError(f"an <article> of an unknown kind: JATS has no <{element.tag}> there")
