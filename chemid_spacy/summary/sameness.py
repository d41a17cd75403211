"""When two records are one paper, and what of them counts. In doubt they are two."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from chemid_spacy.article.model import PASSAGE_BREAK
from chemid_spacy.formats.indexing import LISTED_KEYS, listed
from chemid_spacy.formats.sections import section_of
from chemid_spacy.summary.records import Mention, Record
from chemid_spacy.text.spelling import fold_letters, without_markup

_PMID = re.compile(r"\s*0*([1-9]\d*)(?:\.0)?\s*")
_PMCID = re.compile(r"PMC\d+")
_PATENT = re.compile(r"[A-Z]{2}(?:RE|PP|[DH])?\d{5,}[A-Z]\d?")
_DOI = re.compile(r"\b10\.\d+/\S+")
_WORD = re.compile(r"[^\W_]+")
# Databases differ on punctuation, but not on that of CD4+, CD4-, (-)-menthol, 2.5 or 2'-deoxy.
_WORD_OR_SIGN = re.compile(r"[^\W_]+|[+<>]|(?<=[\w)(/])-(?![-\w(\[])|(?<=\d)(?:[-.,](?=\d)|')")
_SUBTITLE = re.compile(r"[:.?] | [-–—] |--|—| \[")
# "Editorial" and "Drug-induced liver injury" head many papers in one year.
_MIN_TITLE_LETTERS = 30
_OPENING = 200
# Databases add headings and copyright lines. In a few words, any change may be the news.
_REWORDED_SHARE, _MIN_WORDS_TO_REWORD = 0.2, 15
_MIN_TELLING_TEXT = 300
_MAX_COPIES_NAMED = 20


class Numbers(NamedTuple):
    """What a paper has only one of."""

    pmid: str
    pmcid: str
    patent: str
    doi: str
    year: str

    def joined(self, other: "Numbers") -> "Numbers":
        return Numbers(*(ours or theirs for ours, theirs in zip(self, other, strict=True)))


# What two records must share to be compared at all, the surest first.
KEYS = ("pmid", "pmcid", "patent", "doi_title", "doi", "title", "opening")
# Other papers may have these too.
DOUBTFUL_KEYS = ("doi", "title")


def keys_of(record: Record) -> tuple[str, ...]:
    """Its `Numbers`, and then the keys `doi_title`, `title` and `opening`. Empty if unknown."""
    meta = record.meta
    pmid = _PMID.fullmatch(str(meta.get("pmid")))
    doi = found[0].casefold() if (found := _DOI.search(str(meta.get("doi") or record.id))) else ""
    title = _title_key(meta.get("title"))
    return (
        pmid[1] if pmid else "",
        _number(_PMCID, meta.get("pmcid"), record.id),
        _number(_PATENT, meta.get("patent_number"), record.id),
        doi,
        str(meta.get("year", "")).removesuffix(".0"),
        doi and title and f"{doi} {title}",
        title if len(title) >= _MIN_TITLE_LETTERS else "",
        # Two tables may both number their rows from 1, so an id alone proves nothing.
        f"{record.id} {_opening(record.text, meta.get('title'), title)}",
    )


def conflict(key: str, a: Numbers, b: Numbers) -> bool:
    """Whether two papers that share this key differ in a number that outranks it."""
    ranking = 1 if key == "pmid" else 3 if key.startswith(("pmcid", "patent", "doi")) else 5
    return any(x and y and x != y for x, y in zip(a[:ranking], b[:ranking], strict=True))


def is_confirmed(key: str, a: Record, b: Record) -> bool:
    """Whether the words bear out one of `DOUBTFUL_KEYS`.

    All the abstracts of a conference may share a DOI, and a talk and its article a title.
    """
    a, b = sorted((a, b), key=lambda record: len(record.text))
    titles = [str(record.meta.get("title") or "") for record in (a, b)]
    if key == "doi" and not all(titles):
        return True
    if key == "doi" and not _differ_by_subtitle(*titles):
        # A rough look first, since a supplement may hold thousands.
        words = set(a.text.split())
        is_near = 2 * len(words.intersection(b.text.split())) > len(words)
        return is_near and len(a.text) >= _MIN_TELLING_TEXT and _Counted(b).repeats(a)
    return a.text in b.text or _Counted(b).repeats(a)


def more_telling(a: Record, b: Record) -> Record:
    """The one to compare others with. A bare citation would fit them all."""
    return max(a, b, key=lambda record: ("title" in record.meta, len(record.text)))


def counted_parts(records: Sequence[Record], outdated: Sequence[str]) -> list[Record | None]:
    """What counts of each record of one paper: the longest, and what the others add to it.

    `outdated` are the ids of its records that were revised since.
    """
    order = sorted(range(len(records)), key=lambda index: -len(records[index].text))
    standing, *others = (records[index] for index in order)
    shared = _shared_meta([standing, *others])
    parts: list[Record | None] = [None] * len(records)
    copies = (*(other.id for other in others), *outdated)[:_MAX_COPIES_NAMED]
    parts[order[0]] = replace(standing, meta=shared, copies=copies)
    counted = None
    for index, other in zip(order[1:], others, strict=True):
        if other.text != standing.text:
            counted = counted or _Counted(standing)
            if mentions := counted.news_in(other):
                parts[index] = Record(standing.id, other.text, mentions, shared | other.meta)
                counted.add(other)
    return parts


class _Counted:
    """The wording and the chemicals of the records that already count."""

    def __init__(self, record: Record) -> None:
        self.texts, self.triples, self.ids = list[str](), set[int](), set[tuple[str, ...]]()
        self.add(record)

    def add(self, record: Record) -> None:
        words = _words(record.text)
        self.texts.append(f" {' '.join(words)} ")
        self.triples.update(_triples(words))
        self.ids.update(mention.ids for mention in record.mentions if mention.ids)

    def news_in(self, record: Record) -> list[Mention]:
        """The mentions in its new passages, and those of a chemical that is new."""
        news, start, slack = [], 0, _slack(_words(record.text))
        waiting = record.mentions[::-1]
        for passage in record.text.split(PASSAGE_BREAK):
            start += len(passage) + len(PASSAGE_BREAK)
            is_new = waiting and waiting[-1].start < start and not self._has(_words(passage), slack)
            while waiting and waiting[-1].start < start:
                mention = waiting.pop()
                if is_new or not self._names(mention, record.text):
                    news.append(mention)
        return news

    def repeats(self, record: Record) -> bool:
        """Whether the record has nothing new after its title."""
        head = record.text.partition(PASSAGE_BREAK)[0]
        start = len(head) if _title_key(head) == _title_key(record.meta.get("title")) else 0
        mentions = (mention for mention in record.mentions if mention.start >= start)
        has_wording = self._has(_words(record.text[start:]), _slack(_words(record.text)))
        return has_wording and all(self._names(mention, record.text) for mention in mentions)

    def _names(self, mention: Mention, text: str) -> bool:
        return mention.ids in self.ids or self._has(_words(text[mention.start : mention.end]), 0)

    def _has(self, words: list[str], slack: float) -> bool:
        if len(words) < 3:
            phrase = f" {' '.join(words)} "
            return not words or any(phrase in text for text in self.texts)
        found = [index for index, triple in enumerate(_triples(words)) if triple in self.triples]
        covered = {index + step for index in found for step in range(3)}
        return len(words) - len(covered) <= slack * len(words)


def _shared_meta(records: Sequence[Record]) -> dict[str, Any]:
    """The first value that is known. Databases index a paper differently, so lists add up."""
    meta: dict[str, Any] = {}
    for record in reversed(records):
        meta |= record.meta
    for key in meta:
        if key.casefold() in LISTED_KEYS:
            terms = (listed(key.casefold(), record.meta.get(key)) for record in records)
            meta[key] = [*dict.fromkeys(term for each in terms for term in each)]
    return meta


def _number(form: re.Pattern[str], stated: object, record_id: str) -> str:
    """Results of earlier releases have it only as their id."""
    return str(stated) if stated else record_id if form.fullmatch(record_id) else ""


def _title_key(title: object) -> str:
    return "".join(_WORD_OR_SIGN.findall(fold_letters(without_markup(str(title or "")))))


def _differ_by_subtitle(*titles: str) -> bool:
    """Or by a note in front, such as `RETRACTED:`."""
    shorter, longer = sorted(titles, key=len)
    cuts = _SUBTITLE.finditer(longer)
    parts = (part for cut in cuts for part in (longer[: cut.start()], longer[cut.end() :]))
    return _title_key(shorter) in map(_title_key, parts)


def _opening(text: str, title: object, title_key: str) -> str:
    """A heading such as "Background" opens many papers, so it takes the lines after it along."""
    line = text[:_OPENING].partition("\n")[0]
    if title_key and line == title:
        return title_key
    return _title_key(line if line.strip() and not section_of(line) else text[:_OPENING])


def _slack(words: list[str]) -> float:
    return _REWORDED_SHARE if len(words) >= _MIN_WORDS_TO_REWORD else 0


def _words(text: str) -> list[str]:
    return _WORD.findall(fold_letters(text))


def _triples(words: list[str]) -> list[int]:
    return [*map(hash, zip(words, words[1:], words[2:], strict=False))]
