"""A result of a search in Europe PMC, whose elements are named as the keys of its JSON."""

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.tables.columns import Earlier, row_article
from chemid_spacy.formats.xml.markup import element_text, first_text, inline_text, tidied

_LISTS = {
    "pubTypeList": "pubTypeList/pubType",
    "meshHeadingList": "meshHeadingList/meshHeading/descriptorName",
    "keywordList": "keywordList/keyword",
}


def europe_pmc_article(result: etree._Element, default_id: str) -> Article:
    row = {child.tag: tidied(inline_text(child)) for child in result if not len(child)}
    for name in ("title", "abstractText"):
        row[name] = "".join(tidied(inline_text(each)) for each in result.iterchildren(name))
    row["journalTitle"] = first_text(result, "journalTitle", "journalInfo/journal/title")
    listed = {name: [*map(element_text, result.iterfind(path))] for name, path in _LISTS.items()}
    terms = {name: each for name, each in listed.items() if each}
    row["lang"] = row.pop("language", "")
    return row_article(row | terms, default_id, None, Earlier())
