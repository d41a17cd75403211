"""PubMed's citations of articles and books: the title and abstracts. Also its deletions."""

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.citations.citation import best_title, is_placeholder
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.metadata import citation_meta
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.style_tags import styled_line
from chemid_spacy.formats.xml.markup import element_text, inline_text, tidied

_TITLES = (
    "Article/ArticleTitle",
    "ArticleTitle",
    "Article/VernacularTitle",
    "VernacularTitle",
    "Book/BookTitle",
)
_ABSTRACTS = etree.XPath(
    "(Article/Abstract | Abstract | OtherAbstract[not(@Language) or @Language='eng'])/AbstractText"
)
_DATE = etree.XPath("string((Article/Journal/JournalIssue | Book)/PubDate/*)")
_JOURNAL = etree.XPath("string(Article/Journal/Title | MedlineJournalInfo/MedlineTA)")
_DOI = etree.XPath(
    "string(Article/ELocationID[@EIdType='doi'][not(@ValidYN='N')]"
    " | (. | ../PubmedData)/ArticleIdList/ArticleId[@IdType='doi'])"
)
_PMCID = etree.XPath("string(../PubmedData/ArticleIdList/ArticleId[@IdType='pmc'])")
_REVISED = etree.XPath("concat(DateRevised/Year, DateRevised/Month, DateRevised/Day)")
_LISTED = {
    "publication_type": etree.XPath(
        "Article/PublicationTypeList/PublicationType | PublicationType"
    ),
    "mesh_headings": etree.XPath("MeshHeadingList/MeshHeading/DescriptorName"),
    "keywords": etree.XPath("KeywordList/Keyword"),
    "language": etree.XPath("Article/Language | Language"),
}


def pubmed_article(citation: etree._Element) -> Article:
    pmid, version = _identity(citation.find("PMID"))
    draft = Draft()
    draft.add(best_title(_text(citation.find(path)) for path in _TITLES), "TITLE")
    for part in _ABSTRACTS(citation):
        label, text = part.get("Label", ""), _text(part)
        prefix = "" if label in ("", "UNLABELLED") else f"{label}: "
        draft.add("" if is_placeholder(text) else (prefix + text).strip(), "ABSTRACT")
    terms = {key: ["".join(e.itertext()) for e in find(citation)] for key, find in _LISTED.items()}
    return draft.article(
        pmid,
        pmid,
        year=_DATE(citation),
        journal=_JOURNAL(citation),
        doi=_DOI(citation),
        pmid=pmid,
        pmcid=_PMCID(citation),
        pubmed_version=version,
        pubmed_revised=_REVISED(citation),
        **terms,
    )


def deletion(listed_pmid: etree._Element) -> Article:
    """It has no text, and goes the way of an article so that a summary learns of it."""
    pmid, version = _identity(listed_pmid)
    meta = citation_meta(pmid=pmid, pubmed_version=version, pubmed_deleted=True)
    return Article(pmid, "", meta=meta)


def _identity(element: etree._Element | None) -> tuple[str, str]:
    if element is None or not (pmid := element_text(element)):
        raise InputError("a citation with no PMID")
    return pmid, element.get("Version") or "1"


def _text(element: etree._Element | None) -> str:
    """Some publishers deposit their markup escaped, so that it arrives as text."""
    return "" if element is None else styled_line(tidied(inline_text(element)))
