"""An article as one text, with its passages and annotated mentions."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

CHEMICAL = "CHEMICAL"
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


@dataclass(frozen=True)
class Article:
    id: str
    text: str
    passages: tuple[Passage, ...] = ()
    mentions: tuple[Mention, ...] = ()

    @property
    def chemicals(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.label == CHEMICAL]

    def source_offset(self, position: int) -> int:
        """Translate a position in `text` to the offsets of the article's file."""
        if not self.passages:
            return position
        index = bisect_right(self.passages, position, key=lambda passage: passage.start)
        passage = self.passages[max(index - 1, 0)]
        return position - passage.start + passage.source_offset


def join_passages(parts: Iterable[tuple[str, int, str]]) -> tuple[str, tuple[Passage, ...]]:
    """Join (text, source offset, section) parts with the blank line that ends a passage."""
    texts, passages, start = [], [], 0
    for text, source_offset, section in parts:
        texts.append(text)
        passages.append(Passage(start, start + len(text), source_offset, section))
        start += len(text) + len(PASSAGE_BREAK)
    return PASSAGE_BREAK.join(texts), tuple(passages)
