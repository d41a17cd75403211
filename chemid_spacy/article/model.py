"""An article as one text, with its passages and annotated mentions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

CHEMICAL = "CHEMICAL"
BIOLOGIC = "BIOLOGIC"
DRUG_CLASS = "DRUG_CLASS"
# The last two are found only on request.
LABELS = (CHEMICAL, BIOLOGIC, DRUG_CLASS)
# A number such as 3a that stands for a compound. NLM-Chem does not count these as chemicals.
COMPOUND_LABEL = "COMPOUND_LABEL"
# How a mention stands to its id: it is the concept, a salt, ion or isomer that MeSH files there,
# or something of which the concept is the class, the parent or a part.
EXACT, FORM, BROADER = MATCHES = "exact", "form", "broader"
REFERENCES = "REF"
PASSAGE_BREAK = "\n\n"


@dataclass(frozen=True)
class Passage:
    """A stretch of `Article.text`, and the offset that its file gave it."""

    start: int
    end: int
    source_offset: int
    section: str = ""


@dataclass(frozen=True)
class Mention:
    """A stretch of `Article.text`. `ids` is empty when no concept fits."""

    start: int
    end: int
    label: str = CHEMICAL
    ids: tuple[str, ...] = ()
    name: str | None = None
    score: float | None = None
    match: str | None = None


class Mark(NamedTuple):
    """How a stretch of `Article.text` was set: "sub", "sup", "table", "row" or "cell"."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Article:
    """`bioc` is the annotated record it came from, as BioC JSON, for writers to keep."""

    id: str
    text: str
    passages: tuple[Passage, ...] = ()
    mentions: tuple[Mention, ...] = ()
    bioc: str | None = None
    warnings: tuple[str, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    marks: tuple[Mark, ...] = ()

    @property
    def chemicals(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.label in LABELS]

    def passage_at(self, position: int) -> Passage:
        if not self.passages:
            return Passage(0, len(self.text), 0)
        index = bisect_right(self.passages, position, key=lambda passage: passage.start)
        return self.passages[max(index - 1, 0)]

    def source_offset(self, position: int) -> int:
        """Translate a position in `text` to the offsets of the article's file."""
        passage = self.passage_at(position)
        return position - passage.start + passage.source_offset


def join_passages(parts: Iterable[tuple[str, int, str]]) -> tuple[str, tuple[Passage, ...]]:
    """Join (text, source offset, section) parts with the blank line that ends a passage."""
    texts, passages, start = [], [], 0
    for text, source_offset, section in parts:
        texts.append(text)
        passages.append(Passage(start, start + len(text), source_offset, section))
        start += len(text) + len(PASSAGE_BREAK)
    return PASSAGE_BREAK.join(texts), tuple(passages)


def article_from(article_id: str, parts: Iterable[tuple[str, str]]) -> Article:
    """Join the (text, section) parts of a file that has no offsets of its own."""
    text, passages = join_passages((text, 0, section) for text, section in parts if text)
    return Article(article_id, text, tuple(replace(p, source_offset=p.start) for p in passages))


def without_references(article: Article) -> Article:
    """The rest of the text, at the same source offsets and with no mentions."""
    kept = [passage for passage in article.passages if passage.section != REFERENCES]
    if len(kept) == len(article.passages):
        return replace(article, mentions=())
    text, passages = join_passages(
        (article.text[passage.start : passage.end], passage.source_offset, passage.section)
        for passage in kept
    )
    marks = []
    for mark in article.marks:
        first = bisect_left(kept, mark.start, key=lambda passage: passage.end)
        last = bisect_right(kept, mark.end, key=lambda passage: passage.start) - 1
        if first <= last:
            start = passages[first].start + max(mark.start - kept[first].start, 0)
            end = passages[last].end - max(kept[last].end - mark.end, 0)
            marks.append(Mark(start, end, mark.kind))
    return replace(article, text=text, passages=passages, mentions=(), marks=tuple(marks))
