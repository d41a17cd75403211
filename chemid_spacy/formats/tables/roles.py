"""Tell from its name what a table's column or a JSON object's key holds."""

import re
from collections.abc import Iterable
from functools import lru_cache

from chemid_spacy.formats.indexing import LISTED_KEYS
from chemid_spacy.formats.records import InputError

ID_COLUMNS = ("id", "pmid", "pmcid", "doi")
PARTS = ("title", "abstract", "body")
# The columns that may hold each thing, the best first, without their spaces and punctuation.
_ROLES = {
    "title": "title articletitle titleprimary primarytitle documenttitle itemtitle papertitle "
    "dctitle displayname ti",
    "original_title": "originaltitle vernaculartitle originalforeigntitle transliteratedtitle",
    "abstract": "abstract abstractnote abstracttext articleabstract notesabstract dcdescription ab",
    "body": "body bodytext fulltext",
    "text": "text",
    "year": "year publicationyear pubyear publishedyear yearpublished py issued published "
    "publicationdate pubdate dateofpublication firstpublicationdate date",
    "journal": "journal journaltitle journalname sourcetitle publicationtitle journalbook "
    "periodicalfull containertitle journalinfo venue publication periodicalabbrev",
    "doi": "doi doilink",
    "pmid": "pmid medlinepmid pubmedid",
    "pmcid": "pmcid",
    "patent_number": "patentnumber patentno publicationnumber displaykey",
    "pubmed_version": "pubmedversion",
    "pubmed_revised": "pubmedrevised",
    "pubmed_deleted": "pubmeddeleted",
    "publication_type": "documenttype publicationtype publicationtypes pubtypelist pubtype "
    "articletype itemtype referencetype type pt",
    "mesh_headings": "meshheadings meshterms meshheadinglist mesh mh",
    "keywords": "keywords keywordlist authorkeywords indexkeywords keywordsplus manualtags "
    "automatictags emtreedrugindexterms emtreemedicalindexterms kw",
    "language": "language articlelanguage languageoforiginaldocument lang la",
}
BODY_NAMES = _ROLES["body"].split()
_PLACES = {
    name: (role, rank) for role, names in _ROLES.items() for rank, name in enumerate(names.split())
}
# As in the exports of Web of Science, Scopus and Europe PMC.
_SYNONYMS = {"article title": "title", "abstracttext": "abstract", "pubmed id": "pmid"}
# Web of Science's two-letter headings, among which `ID` holds keywords.
_WEB_OF_SCIENCE = {"so": "journal", "di": "doi", "pm": "pmid", "dt": "document type"} | {
    "de": "author keywords",
    "id": "keywords plus",
}
# A second `Abstract`, once tables are merged: `Abstract.1`, `abstract_y`, `Abstract (English)`.
_FURTHER = re.compile(
    r"(?:english[\W_]*)?(.{5,}?)(?:[\W_]*\d\d?|[\W_]+(?:[xy]|en|eng|english))?[\W_]*", re.DOTALL
)
TEXT_LIKE = re.compile(r"(?:\b|_)(abstracts?|summary|description|contents?|text|paragraphs)$")
_MAX_HEADING = 200


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    name = " ".join(name.casefold().split())
    return _SYNONYMS.get(name, name)


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=256)
def roles_of(names: tuple[str, ...]) -> dict[str, list[str]]:
    """The columns for each role, the best first, and under `id:doi` and so on for each id."""
    meant = {name: folded(name) for name in names}
    if {"pt", "ti", "so"} <= set(meant.values()):
        meant = {name: _WEB_OF_SCIENCE.get(meaning, meaning) for name, meaning in meant.items()}
    places = {name: place for name, meaning in meant.items() if (place := _place(meaning))}
    roles: dict[str, list[str]] = {}
    for name in sorted(places, key=places.__getitem__):
        roles.setdefault(places[name][0], []).append(name)
    for name, meaning in meant.items():
        if meaning in ID_COLUMNS:
            roles.setdefault(f"id:{meaning}", []).append(name)
    return roles


def chosen_column(names: Iterable[str], text_column: str | None) -> str | None:
    """The one that --text-column names, or else `text`. Letter case counts only in a tie."""
    wanted = text_column or "text"
    alike = [name for name in names if folded(name) == folded(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def text_columns(names: Iterable[str], text_column: str | None) -> list[str]:
    """All that may be tagged. Empty if the names are those of no table of articles."""
    names = tuple(names)
    chosen = [name for name in [chosen_column(names, text_column)] if name is not None]
    roles = roles_of(names)
    if text_column or not ("abstract" in roles or (not chosen and _has_title_alone(names))):
        return chosen
    return [name for role in PARTS for name in roles.get(role, ())] + chosen


def no_text_column(names: Iterable[str], text_column: str | None) -> InputError:
    wanted = repr(text_column) if text_column else "'text' or 'abstract'"
    return InputError(f"no {wanted} among {list(names)!r:.200}; name one with --text-column")


def is_surely_header(names: list[str], text_column: str | None) -> bool:
    """Whether these cells cannot be an article's, though one of them may be the word "Abstract"."""
    if any(len(name) > _MAX_HEADING for name in names):
        return False
    meanings = {folded(name) for name in names}
    known = {_PLACES[key][0] for key in map(bare, meanings) if key in _PLACES}
    known |= meanings & {"id", folded(text_column or "text")}
    # Two are enough only where the row can hardly be a heading with its section or its number.
    is_plain = known.isdisjoint((*LISTED_KEYS, "body")) and not re.search(r"\d", "".join(names))
    return len(known) >= (2 if is_plain else 3) and bool(text_columns(names, text_column))


def _place(meaning: str) -> tuple[str, int] | None:
    if place := _PLACES.get(bare(meaning)):
        return place
    stem = len(meaning) <= _MAX_HEADING and _FURTHER.fullmatch(meaning)
    role, rank = _PLACES.get(bare(stem[1]) if stem else "", ("", 0))
    return (role, rank + len(_PLACES)) if role in PARTS else None


def _has_title_alone(names: tuple[str, ...]) -> bool:
    """As PubMed's CSV has. Not where the text may be in a column of another name."""
    roles = roles_of(names)
    others = {folded(name) for name in names if name not in roles.get("body", ())} - {""}
    is_table = len(roles) > 1 or len(others) == 1
    return "title" in roles and is_table and not any(map(TEXT_LIKE.search, others))
