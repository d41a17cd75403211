"""The article of a record that has a title and perhaps an abstract."""

import re
from collections.abc import Iterable

from chemid_spacy.formats.draft import Draft
from chemid_spacy.formats.style_tags import styled_line, styled_passages

# What R, pandas, Excel, Scopus and PMC write where there is nothing.
_PLACEHOLDERS = {
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "nan",
    "NaN",
    "[No abstract available]",
    "Abstract available from the publisher.",
    "Publisher: Abstract available from the publisher.",
}
# What PubMed and Scopus write for a title that nobody has translated.
_NO_TITLE = re.compile(
    r"\[?(?:not available|no title available|in process citation)\.?\]?\.?", re.I
)


def best_title(titles: Iterable[str]) -> str:
    """The first that is a title, or else the first stand-in for one."""
    stated = [title for title in titles if title.strip() and not is_placeholder(title)]
    return min(stated, key=is_untitled, default="")


def is_untitled(title: str) -> bool:
    return bool(_NO_TITLE.fullmatch(title.strip()))


def citation_draft(title: str, abstracts: Iterable[str]) -> Draft:
    draft = Draft()
    draft.add("" if is_placeholder(title) else styled_line(title), "TITLE")
    for abstract in abstracts:
        for passage in () if is_placeholder(abstract) else styled_passages(abstract):
            draft.add(passage, "ABSTRACT")
    return draft


def is_placeholder(value: str) -> bool:
    return value.strip() in _PLACEHOLDERS
