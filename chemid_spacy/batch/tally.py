"""Count what a run has tagged."""

from collections import OrderedDict
from dataclasses import dataclass, field

from chemid_spacy.batch.job import Tagged
from chemid_spacy.formats.destinations import OutputFormat
from chemid_spacy.formats.folders import logger

# Every id in PubMed would take gigabytes.
_IDS_REMEMBERED = 100_000
# Two exports of one search share thousands.
_REPEATS_NAMED = 10


@dataclass
class Tally:
    articles: int = 0
    mentions: int = 0
    linked: int = 0
    concepts: set[str] = field(default_factory=set)
    _ids: OrderedDict[str, bool] = field(default_factory=OrderedDict)
    repeats: int = 0
    deletions: int = 0
    has_text: bool = False

    def add(self, article: Tagged, where: object = "the input") -> None:
        if article.is_deletion:
            self.deletions += 1
            return
        self.has_text |= article.has_text
        if article.id in self._ids and not (article.may_be_revised and self._ids[article.id]):
            self.repeats += 1
            if self.repeats <= _REPEATS_NAMED:
                rest = "; further repeats are not named" * (self.repeats == _REPEATS_NAMED)
                logger.warning("%s: more than one article has the id %s%s", where, article.id, rest)
        self._ids[article.id] = article.may_be_revised
        if len(self._ids) > _IDS_REMEMBERED:
            self._ids.popitem(last=False)
        self.articles += 1
        self.mentions += len(article.links)
        self.linked += sum(map(bool, article.links))
        self.concepts.update(*article.links)

    def suffices_for(self, format: OutputFormat) -> bool:
        """Whether anything was read. Results for a summary may be PubMed's deletions alone."""
        is_read_later = format in (OutputFormat.JSONL, OutputFormat.PARQUET)
        return self.has_text or (bool(self.deletions) and is_read_later)

    def __str__(self) -> str:
        read = counted(self.articles, "article")
        read += f" and {counted(self.deletions, 'deletion')}" if self.deletions else ""
        return (
            f"{read}: {counted(self.mentions, 'mention')}, "
            f"{self.linked:,} linked to {counted(len(self.concepts), 'chemical')}."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
