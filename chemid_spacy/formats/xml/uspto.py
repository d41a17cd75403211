"""The US Patent Office's XML of grants and applications, as published since 2005."""

import io
import re
from collections.abc import Iterator

from lxml import etree

from chemid_spacy.article.model import Article
from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.xml.blocks import DROP, HEADING, add_all, rename_to_jats
from chemid_spacy.formats.xml.markup import first_text

_NAMES = (
    dict.fromkeys(("claim-text", "li", "dt", "dd", "pre"), "p")
    | dict.fromkeys(("smallcaps", "o"), "sc")
    | {"heading": HEADING, "sub2": "sub", "sup2": "sup", "maths": "disp-formula", "img": DROP}
)
_ROOT = re.compile(rb"<(?:!DOCTYPE )?us-patent-(?:grant|application)\b")
_SEQUENCE_LISTING = re.compile(rb"<sequence-cwu\b")


def is_patent_file(head: bytes) -> bool:
    return bool(_ROOT.search(head[:1000]))


def patent_documents(file: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """A weekly file is whole documents one after another. Give each, and the lines before it."""
    document, before = bytearray(), 0
    while True:
        line = file.readline()
        if not line or line.startswith((b"<?xml ", b"\xef\xbb\xbf<?xml ")):
            if document.strip() and not _SEQUENCE_LISTING.search(document[:1000]):
                yield before, bytes(document)
            before += document.count(b"\n")
            document.clear()
        if not line:
            return
        document += line


def drop_deleted(root: etree._Element) -> None:
    """A reissue keeps the words that it strikes out, between `<?delete-start?>` and its end."""
    if not root.xpath("boolean(.//processing-instruction('delete-end'))"):
        return
    # A stretch may run across elements. One that never ends deletes nothing.
    within: list[tuple[etree._Element, str]] | None = None
    for event, node in etree.iterwalk(root, ("start", "end", "pi")):
        if event == "pi" and node.target == "delete-start" and within is None:
            within = []
        elif event == "pi" and node.target == "delete-end":
            for element, part in within or ():
                setattr(element, part, None)
            within = None
        if within is not None:
            within.append((node, "text" if event == "start" else "tail"))


def patent_article(root: etree._Element, default_id: str) -> Article:
    country, number, kind, date = (
        first_text(root, f"*/publication-reference/document-id/{name}")
        for name in ("country", "doc-number", "kind", "date")
    )
    titles, parts = root.xpath("*/invention-title"), root.xpath("abstract | description | claims")
    claims = root.findall("claims")
    rename_to_jats(root, _NAMES)
    draft = Draft()
    add_all(draft, titles, "TITLE")
    for part in parts:
        add_all(draft, [part], "CLAIMS" if part in claims else "")
    if not draft.parts:
        raise InputError("a patent with no title, abstract, description or claims")
    patent = number and country + number + kind
    return draft.article(
        default_id, patent, year=date, patent_number=patent, publication_type="Patent"
    )
