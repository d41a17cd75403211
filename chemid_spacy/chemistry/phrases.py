"""Names that run over commas: an index's inverted order, and several that share a word."""

import re
from collections.abc import Iterator

from chemid_spacy.text.spelling import uninverted

_ESTER_OR_SALT = r"(?:\S*(?:yl|ylene) ){1,2}ester|(?:[a-z]*(?:ium|zinc|lead|iron|copper) )salt"
_DESCRIPTOR = r"\([\dRSEZ,+±-]+\)-?"
_SUBSTITUENTS = (
    r"(?=\S*[a-z]{3})(?:[\dNOSomp][\d,'′]*-)?[^\s;]{0,60}?"
    r"(?:yl|oxy|oro|omo|odo|itro|ino|oxo|ydro|thio|yano|bis)[)\]]*-"
    r"(?![^\W_]|[(\[]|,? (?:and|or) (?![A-Z][a-z]+(?: acid)?,))"
)
_INDEX_TAIL = re.compile(
    rf"(?: {_DESCRIPTOR})?(?:, (?:{_SUBSTITUENTS}|(?:{_ESTER_OR_SALT})(?![a-z]))){{1,3}}"
    rf"(?:, {_DESCRIPTOR}(?<=-)(?!\w))?"
)
_ACID = re.compile(rf"(.+)ic acid(?: ({_DESCRIPTOR}))?(?:, (\S+-))?,? ({_ESTER_OR_SALT})", re.I)
_LAST_DESCRIPTOR = re.compile(rf", {_DESCRIPTOR}$")

_AND = r"(?:,? (?:and|or|&) |, |/)"
_MARK = r"(?:[A-Z]{1,2}-?\d{0,3}[a-zα-ω]?|-?\d{1,3}|[IVX]{1,4})(?![^\W_])"
_SERIES_TAIL = re.compile(rf"(?:, {_MARK})*,? (?:and|or) {_MARK}(?![-‐]\w)")
_SERIES = re.compile(rf"(.*?[a-z]{{3}})s?[ -]({_MARK}(?:{_AND}{_MARK})+)")
_PREFIXES = re.compile(rf"((?:[^\s/]+-{_AND})+)(.+)")
_ALKYL = "(?:iso)?(?:meth|eth|prop|but|pent|hex|benz|phen)yl"
_VALENCE = "(?:ferr|cupr|stann|mercur)(?:ous|ic)"
_HEADS = [
    (re.compile(part, re.I), re.compile(rf"\b(?:{part}{mark}, )*{part}{mark},? (?:and|or) $", re.I))
    for part, mark in ((_ALKYL, "-"), (_VALENCE, ""))
]
_LAST_PREFIX = re.compile(
    rf"(?:[^\s-]{{1,8}}-|mono|di|tri|tetra|penta|hexa|oligo|poly|{_ALKYL})(?=.{{4}})", re.I
)
_SHARED_HEAD = re.compile(r"((?:[\w+-]+(?:,? (?:and|or) |, ))+[\w+-]+) ([a-z]+(?: acids?)?)", re.I)
_PLURAL_HEAD = re.compile(r"(?:[a-z]{3}s|itamin) [A-Z]\S{0,3}$")
_LOCANT = re.compile(r"\d['′]?[-‐‑–][(\[]?[A-Za-z]{3}")
_MIN_SYSTEMATIC_LENGTH = 30
_LABEL = re.compile(r"(?<=[a-z]{3})\s+\d{1,3}[a-z]{0,3}$")
_STEREO_PREFIX = re.compile(
    rf"(?<![^\s(])(?:(?:(?:[Rr]ac\.?|[Cc]is|[Tt]rans|meso|endo|exo)-|{_DESCRIPTOR}(?<=-)) ?)+\Z"
)


def is_systematic(name: str) -> bool:
    """Whether it is long and has a locant, as `2-amino-5-chloro-N-methylbenzamide`."""
    return len(name) >= _MIN_SYSTEMATIC_LENGTH and _LOCANT.search(name) is not None


def without_label(name: str) -> str:
    """A number after a systematic name is the compound's label, unlike that of `polysorbate 20`."""
    return _LABEL.sub("", name) if is_systematic(name) else name


def stereo_head(text: str, start: int, end: int) -> int:
    """Where a systematic name begins that has `rac-trans-` or `(2R)-` before it."""
    if not is_systematic(text[start:end]):
        return start
    prefix = _STEREO_PREFIX.search(text, max(start - 40, 0), start)
    return prefix.start() if prefix else start


def index_tail(text: str, end: int) -> int:
    """Where a name ends that goes on as in `Acetic acid, butyl ester` or `Phenol, 2-methoxy-`."""
    tail = _INDEX_TAIL.match(text, end)
    return tail.end() if tail else end


def series_tail(text: str, start: int, end: int) -> int:
    """Where a name ends that goes on as in `vitamins A, C and E`."""
    tail = _PLURAL_HEAD.search(text, start, end) and _SERIES_TAIL.match(text, end)
    return tail.end() if tail else end


def series_head(text: str, start: int) -> int:
    """Where a series such as `methyl- and propylparaben` begins, given its last name."""
    for last, before in _HEADS:
        if last.match(text, start) and (head := before.search(text, max(start - 60, 0), start)):
            return head.start()
    return start


def natural_orders(name: str) -> Iterator[str]:
    """`butyl acetate` for `Acetic acid, butyl ester`."""
    name = _LAST_DESCRIPTOR.sub("", name)
    if acid := _ACID.fullmatch(name):
        stem, partner = (acid[3] or "") + acid[1].lower(), acid[4].rpartition(" ")[0]
        anion = re.sub(r"(?<=sulf)ur$|(?<=phosph)or$", "", stem) + "ate"
        yield f"{partner} {anion}"
        yield f"{stem}ic acid {acid[4]}"
        if acid[4].endswith("salt"):
            yield f"{stem}ic acid"
    elif ", " in name:
        yield uninverted(name)


def ester_parts(name: str) -> tuple[str, str] | None:
    """The acid and what it is joined to, as `Acetic acid` and `butyl`."""
    acid = _ACID.fullmatch(_LAST_DESCRIPTOR.sub("", name))
    if not acid or not acid[4].endswith("ester"):
        return None
    return f"{acid[3] or ''}{acid[1]}ic acid", acid[4].rpartition(" ")[0]


def members(name: str) -> list[str]:
    """The names in `vitamins A and E`, `α- and γ-tocopherol` or `sodium and zinc sulfate`."""
    if not re.search(r", | and | or | & ", name):
        return []
    if series := _SERIES.fullmatch(name):
        head = series[1].removesuffix("s")
        return [f"{head} {mark.lstrip('-')}" for mark in re.split(_AND, series[2])]
    if (prefixes := _PREFIXES.fullmatch(name)) and (last := _LAST_PREFIX.match(prefixes[2])):
        stem = prefixes[2][last.end() :]
        return [*(prefix + stem for prefix in re.split(_AND, prefixes[1])[:-1]), prefixes[2]]
    if shared := _SHARED_HEAD.fullmatch(name):
        return [f"{first} {shared[2]}" for first in re.split(_AND, shared[1])]
    return []
