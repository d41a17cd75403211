"""Bring a paper's publication types, MeSH headings, keywords and languages to one spelling."""

import re
from collections.abc import Callable

from chemid_spacy.formats.languages import language_name

# PubMed's name, and what RIS, BibTeX, JATS, Zotero, Scopus and Embase call it, in bare letters.
_TYPES = {
    "Journal Article": "jour ejour article researcharticle originalarticle journalarticles",
    "Review": "reviewarticle",
    "Systematic Review": "",
    "Meta-Analysis": "",
    "Case Reports": "casereport",
    "Randomized Controlled Trial": "randomisedcontrolledtrial",
    "Clinical Trial": "",
    "Editorial": "editorialmaterial",
    "Letter": "",
    "Comment": "articlecommentary commentary",
    "Published Erratum": "erratum correction",
    "Retraction Notice": "retraction retractionofpublication",
    "Preprint": "postedcontent",
    "Conference Paper": "conf cpaper inproceedings conference proceedingspaper proceedingsarticle",
    "Conference Abstract": "abst abstract meetingabstract",
    "Book": "ebook",
    "Book Chapter": "chap echap chapter incollection inbook booksection",
    "Thesis": "thes phdthesis mastersthesis dissertation",
    "Report": "rprt techreport",
    "Patent": "pat",
}
_NO_LETTER = re.compile(r"[\W_]")
_TYPE_NAMES = {
    spelling: name
    for name, others in _TYPES.items()
    for spelling in (_NO_LETTER.sub("", name.casefold()), *others.split())
}
# These say only that the program had no type for it.
_TYPE_NAMES |= dict.fromkeys(("gen", "generic", "misc", "other"), "")
# No comma: "Clinical Trial, Phase II" and "Carcinoma, Hepatocellular" are one term each.
_BETWEEN = re.compile(r"[;|\n]")
_BETWEEN_LANGUAGES = re.compile(r"[;|\n,/]")


def _type_name(stated: str) -> str:
    return _TYPE_NAMES.get(_NO_LETTER.sub("", stated.casefold()), stated)


def _descriptor(heading: str) -> str:
    """`*Liver/drug effects` has a major topic's star and a qualifier."""
    return heading.partition("/")[0].strip("* ")


_SPELLINGS: dict[str, Callable[[str], str]] = {
    "publication_type": _type_name,
    "mesh_headings": _descriptor,
    "keywords": lambda keyword: keyword.lstrip("*"),
    "language": language_name,
}
LISTED_KEYS = tuple(_SPELLINGS)


def parted_keywords(text: str) -> str:
    """In a cell or a BibTeX field, commas part them where no semicolon does."""
    return text if _BETWEEN.search(text) else text.replace(",", ";")


def listed(key: str, value: object) -> list[str]:
    """The distinct terms of a list, or of a text that joins them, for one of `LISTED_KEYS`."""
    between = _BETWEEN_LANGUAGES if key == "language" else _BETWEEN
    items = value if isinstance(value, list | tuple) else [value]
    parts = (part for item in items if isinstance(item, str) for part in between.split(item))
    terms = (_SPELLINGS[key](" ".join(part.split())) for part in parts)
    return list(dict.fromkeys(filter(None, terms)))
