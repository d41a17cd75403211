"""The part of a tagged article that a summary reads."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import msgspec

from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import RECORD_KEYS

_START = attrgetter("start")


class Mention(msgspec.Struct, omit_defaults=True, gc=False):
    """Results of earlier releases have no `match`. `row` is its line in a workbook."""

    start: int
    end: int
    ids: tuple[str, ...] | None = None
    name: str | None = None
    section: str | None = None
    type: str | None = None
    match: str | None = None
    inchikey: tuple[str, ...] | None = None
    smiles: tuple[str, ...] | None = None
    formula: str | None = None
    label: str | None = None
    listed: bool | None = None
    row: Any = None


class Record(msgspec.Struct, array_like=True):
    """`copies` are the ids of the other records of its paper."""

    id: str
    text: str
    mentions: list[Mention]
    meta: dict[str, Any]
    copies: tuple[str, ...] = ()


def as_record(fields: Mapping[str, Any]) -> Record:
    """From an object of JSONL or a row of Parquet. Raises InputError."""
    text = fields.get("text")
    if not isinstance(text, str):
        raise InputError("'text' is missing, or is not a text")
    mentions = fields.get("mentions")
    if not (isinstance(mentions, list) and mentions and isinstance(mentions[0], Mention)):
        try:
            mentions = msgspec.convert(mentions, list[Mention], strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"bad 'mentions': {error}") from None
    length = len(text)
    for mention in mentions:
        if not 0 <= mention.start < mention.end <= length:
            raise InputError(f"a mention from {mention.start} to {mention.end} is outside the text")
    mentions.sort(key=_START)
    meta = {key: value for key, value in fields.items() if key not in RECORD_KEYS}
    return Record(str(fields.get("id", "")), text, mentions, meta)
