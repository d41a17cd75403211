"""TEI as GROBID makes it from a PDF."""

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.spaced_formulas import with_formulas_joined
from chemid_spacy.formats.xml.blocks import DROP, HEADING, add_all, rename_to_jats
from chemid_spacy.formats.xml.markup import element_text, first_text

_NAMES = (
    dict.fromkeys(("div", "figDesc", "item", "note", "l"), "p")
    | dict.fromkeys(("biblStruct", "bibl"), "ref")
    | dict.fromkeys(("ref", "title", "term"), "xref")
    | {"head": HEADING, "figure": "fig", "cell": "td", "listBibl": "ref-list", "lb": "break"}
    | {"formula": "disp-formula", "label": DROP, "hi": "italic"}
)
_BY_TYPE = {"acknowledgement": "ack", "funding": "ack", "annex": "app", "table": "table-wrap"}
_BY_RENDERING = {"subscript": "sub", "superscript": "sup", "sub": "sub", "sup": "sup"}
_SOURCE = "teiHeader/fileDesc/sourceDesc/biblStruct"


def tei_article(root: etree._Element, default_id: str) -> Article:
    dates = ("teiHeader//publicationStmt/date/@when", f"{_SOURCE}//date/@when", f"{_SOURCE}//date")
    facts = {
        "year": first_text(root, *dates),
        "journal": first_text(root, f"{_SOURCE}/monogr/title[@level='j']"),
        "doi": first_text(root, f"{_SOURCE}//idno[@type='DOI']"),
        "pmid": first_text(root, f"{_SOURCE}//idno[@type='PMID']"),
        "keywords": [*map(element_text, root.xpath("teiHeader//keywords/term"))],
        "language": first_text(root, "text/@xml:lang"),
    }
    titles = root.xpath("teiHeader/fileDesc/titleStmt/title")
    abstracts, parts = root.xpath("teiHeader/profileDesc/abstract"), root.xpath("text/*")
    # A reference's fields repeat what it says as printed.
    for parsed in root.xpath(".//biblStruct[note/@type='raw_reference']/*[not(self::note)]"):
        parsed.tag = DROP
    for element in root.iter(etree.Element):
        _prepare(element)
    rename_to_jats(root, _NAMES)
    draft = Draft()
    add_all(draft, titles, "TITLE")
    add_all(draft, abstracts)
    for part in parts:
        add_all(draft, [part])
        draft.outline.enter("", 0)
    if not draft.parts:
        raise InputError("TEI with no title, abstract or text")
    return draft.article(default_id, **facts)


def _prepare(element: etree._Element) -> None:
    element.text = element.text and with_formulas_joined(element.text)
    element.tail = element.tail and with_formulas_joined(element.tail)
    if element.tag in ("div", "figure"):
        element.tag = _BY_TYPE.get(element.get("type"), element.tag)
    elif element.tag == "hi":
        named = (_BY_RENDERING.get(word) for word in element.get("rend", "").split())
        element.tag = next(filter(None, named), "hi")
    elif element.tag == "head" and (number := element.get("n", "").strip(".")):
        element.set("level", str(number.count(".") + 1))
    elif element.tag == "cell":
        element.set("colspan", element.get("cols", "1"))
    elif element.tag == "s":
        # Sentences follow one another with no space between.
        element.tail = element.tail or " "
