"""The corrections file, which the review page saves. It is a stored format: see docs/review.md."""

import json
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import CHEMICAL, LABELS, Mention

LINK, ADD, REJECT, DONE = "link", "add", "reject", "done"
# A page that holds only part of a file cannot save the file without a line, so it takes it back.
REMOVE = "remove"
# A line with a `name` is a row of a vocabulary, as the first review page saved them.
VOCABULARY = "vocabulary"
MENTION, ARTICLE, EVERYWHERE = "mention", "article", "everywhere"
_KINDS = {str: "a string", int: "a whole number", list: "a list"}


@dataclass(frozen=True)
class Anchor:
    """Where a mention stood. It was the nth of so many `occurrences` of its text."""

    digest: str | None = None
    start: int | None = None
    before: str | None = None
    after: str | None = None
    occurrence: tuple[int, ...] = ()


@dataclass(frozen=True)
class Correction:
    """`source` is the line as written, so that a file passes through a page unchanged."""

    source: str
    where: str
    action: str
    scope: str = EVERYWHERE
    article: str | None = None
    text: str = ""
    ids: tuple[str, ...] = ()
    label: str = CHEMICAL
    anchor: Anchor = Anchor()
    mentions: tuple[Mention, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """What a `remove` line knows it by."""
        return sha256(self.source.encode(errors="surrogatepass")).hexdigest()[:12]

    @property
    def target(self) -> Hashable:
        """What it speaks of. Of two corrections with one target, only one can hold."""
        place = self.anchor if self.scope == MENTION else self.anchor.digest
        return self.action == VOCABULARY, self.scope, self.article, self.text, place

    @property
    def outcome(self) -> Hashable:
        return self.action == REJECT, self.ids, self.label, self.mentions

    @property
    def checked_labels(self) -> set[str]:
        """Those that a done mark vouches for. Its page may not have shown the others."""
        return {CHEMICAL, *(mention.label for mention in self.mentions)}

    @property
    def subject(self) -> str:
        what = "the done mark" if self.action == DONE else repr(self.text)
        return what if self.article is None else f"{what} in article {self.article}"


def read_corrections(path: Path) -> list[Correction]:
    """Raises a ValueError that names the file and the line."""
    return [parse_correction(line, f"{path}, line {number}") for number, line in _lines(path)]


def holds_scoped_lines(path: Path) -> bool:
    """Whether a file that was given as a vocabulary is a corrections file instead."""
    try:
        lines = (json.loads(line) for _, line in _lines(path))
        return path.suffix.lower() == ".jsonl" and any(
            isinstance(line, dict) and "action" in line and "name" not in line for line in lines
        )
    except (ValueError, RecursionError):
        return False


def merged(corrections: Iterable[Correction]) -> tuple[list[Correction], list[str]]:
    """The last correction of each target, and a message for each that it contradicts."""
    kept: dict[Hashable, Correction] = {}
    conflicts = []
    for correction in corrections:
        if correction.action == REMOVE:
            kept = {key: each for key, each in kept.items() if each.fingerprint != correction.text}
            continue
        if earlier := kept.pop(correction.target, None):
            if earlier.outcome != correction.outcome:
                conflicts.append(conflict(earlier, correction))
            elif earlier.action == ADD:
                correction = earlier
        kept[correction.target] = correction
    return list(kept.values()), conflicts


def conflict(loser: Correction, winner: Correction) -> str:
    return f"{loser.where}: {loser.subject} conflicts with {winner.where}, which holds"


def parse_correction(source: str, where: str) -> Correction:
    try:
        line = json.loads(source)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{where}: not JSON: {error}") from None
    try:
        if not isinstance(line, dict):
            raise ValueError("expected an object with an 'action'")
        return Correction(source, where, **(_row(line) if "name" in line else _fields(line)))
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        text = path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    for number, line in enumerate(text.split("\n"), 1):
        # Joining files leaves the byte-order mark of each at the start of a line.
        if line := line.lstrip("\ufeff").strip():
            yield number, line


def _row(line: dict[str, Any]) -> dict[str, Any]:
    if "scope" in line or "article" in line:
        raise ValueError("a line with a 'name' applies everywhere; write 'text' and 'action'")
    ids = ("blocked",) if line.get("block") else parse_ids(str(line.get("id")))
    return {"action": VOCABULARY, "text": str(line["name"]), "ids": ids}


def _fields(line: dict[str, Any]) -> dict[str, Any]:
    action = _one_of(line, "action", (LINK, ADD, REJECT, DONE, REMOVE))
    if action == REMOVE:
        return {"action": action, "text": _required(line, "fingerprint", str)}
    scope = ARTICLE if action == DONE else _one_of(line, "scope", (MENTION, ARTICLE, EVERYWHERE))
    fields: dict[str, Any] = {"action": action, "scope": scope}
    if scope != EVERYWHERE:
        is_number = type(line.get("article")) is int
        fields["article"] = str(_required(line, "article", int if is_number else str))
        fields["anchor"] = _anchor(line)
    if action == DONE:
        _required(line, "digest", str)
        return fields | {"mentions": _mentions(_required(line, "mentions", list))}
    text = fields["text"] = _required(line, "text", str)
    if text != text.strip() or not text:
        raise ValueError("'text' must not be empty, or start or end with a space")
    if action != REJECT:
        if not _required(line, "id", str).strip():
            raise ValueError("'id' is empty; write NIL for no concept")
        fields["ids"] = parse_ids(line["id"])
        fields["label"] = _one_of({"label": CHEMICAL} | line, "label", LABELS)
    return fields


def _anchor(line: dict[str, Any]) -> Anchor:
    kinds = {"digest": str, "start": int, "before": str, "after": str, "occurrence": list}
    given = {key: _required(line, key, kind) for key, kind in kinds.items() if key in line}
    match given.pop("occurrence", None):
        case None:
            return Anchor(**given)
        case [int(nth), int(total)] if 1 <= nth <= total:
            return Anchor(**given, occurrence=(nth, total))
    raise ValueError("'occurrence' must be two numbers, as in [3, 7] for the third of seven")


def _mentions(items: list[Any]) -> tuple[Mention, ...]:
    mentions, reached = [], 0
    for item in items:
        match item:
            case [int(start), int(end), str(ids), label] if (
                reached <= start < end and label in LABELS
            ):
                mentions.append(Mention(start, end, label, parse_ids(ids)))
                reached = end
            case _:
                raise ValueError(f"expected [start, end, id, label] in order, not {item!r:.60}")
    return tuple(mentions)


def _required(line: dict[str, Any], key: str, kind: type) -> Any:
    if key not in line:
        raise ValueError(f"{key!r} is missing")
    if type(line[key]) is not kind:
        raise ValueError(f"{key!r} must be {_KINDS[kind]}, not {line[key]!r:.40}")
    return line[key]


def _one_of(line: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    if _required(line, key, str) not in choices:
        raise ValueError(f"{key!r} must be one of {', '.join(choices)}, not {line[key]!r:.40}")
    return line[key]
