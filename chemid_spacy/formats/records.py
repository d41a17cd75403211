"""What every reader shares: its error, its limits and the checks on one record."""

import codecs
import io
import logging
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from chemid_spacy.article.model import Article

MAX_CHARACTERS = 20_000_000
_NAME_IT = "save it as UTF-8, or name its encoding with --encoding"
NOT_UTF8 = f"not UTF-8 text; {_NAME_IT}"
_UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|.{0,8}\0[^\0]\0[^\0]\0", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}

logger = logging.getLogger("chemid")

codecs.register_error("chemid.mark", lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class InputError(ValueError):
    """A file, record or option that cannot be used. The message names it and the cause."""


class WrongEncoding(InputError):
    pass


# A reader yields the error of a bad record and goes on; it raises the error of a bad file.
# A string is a warning about the file.
Records = Iterator[Article | InputError | str]


def attempt(where: str, build: Callable[..., Article], *arguments: Any) -> Article | InputError:
    try:
        return checked(build(*arguments))
    except InputError as error:
        return InputError(f"{where}: {error}")
    except RecursionError:
        return InputError(f"{where}: nested too deeply")


def checked(article: Article) -> Article:
    check_length(len(article.text))
    for text in (article.text, article.id, article.bioc or ""):
        if bad := _SURROGATE.search(text):
            before = text[max(bad.start() - 30, 0) : bad.start()]
            raise InputError(f"{NOT_UTF8} (after {before!r})" if before else NOT_UTF8)
    return article


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters for an article")


def as_text(file: io.BufferedReader, encoding: str | None) -> TextIO:
    """Bad bytes become surrogates, so that `checked` refuses only the record that has them."""
    codec = codec_name(encoding)
    _refuse_unicode_in_disguise(file.peek(), codec)
    return io.TextIOWrapper(file, encoding=codec, errors="chemid.mark")


def _refuse_unicode_in_disguise(head: bytes, codec: str) -> None:
    """These would decode without an error, and come out garbled."""
    is_wide, given = codec.startswith(("utf-16", "utf-32")), codec.upper().removesuffix("-SIG")
    if not is_wide and _UTF16.match(head):
        marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        name = "utf-16" if marked else "utf-16-le" if head[0] else "utf-16-be"
        raise WrongEncoding(f"UTF-16, not {given} text; give --encoding {name}")
    if given != "UTF-8" and head and b"\0" not in head:
        text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
        if "\ufffd" not in text and (is_wide or not text.isascii()):
            raise WrongEncoding(f"UTF-8, not {given} text; give --encoding utf-8")


def codec_name(encoding: str | None) -> str:
    try:
        name = codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding or "utf-8").encoding).name
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding} is not known; try cp1252 or utf-16") from None
    return "utf-8-sig" if name == "utf-8" else name


def decoded_lines(file: TextIO) -> Iterator[str]:
    """Stop at the first line that is not in the file's encoding: the others may be wrong too."""
    name = (file.encoding or "utf-8").upper().removesuffix("-SIG")
    try:
        for number, line in enumerate(file, 1):
            if not line.isascii() and _SURROGATE.search(line):
                raise WrongEncoding(f"line {number}: not {name} text; {_NAME_IT}")
            # Joining files leaves the byte-order mark of each at the start of a line.
            yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise WrongEncoding(f"no byte-order mark; give --encoding {name}-LE or -BE") from None


def field(record: object, name: str, kind: type, default: Any = None) -> Any:
    """A JSON object's value of one type. Without a default it is required."""
    if not isinstance(record, dict):
        raise InputError(f"expected an object with {name!r}")
    value = record.get(name)
    if value is None:
        if default is None:
            raise InputError(f"{name!r} is missing")
        return default
    if kind is int and isinstance(value, str) and re.fullmatch(r"\s*-?\d{1,18}\s*", value):
        return int(value)
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if type(value) is not kind:
        raise InputError(f"{name!r} must be {_KINDS[kind]}, not {value!r:.40}")
    return value


def misplaced(stated: str, offset: int, found: str) -> str:
    return f"annotation {stated!r:.80} is at offset {offset}, where the text is {found!r:.80}"
