"""Other ways to write a name that keep its MeSH concept."""

import re
from collections.abc import Iterator
from itertools import islice, permutations

from chemid_spacy.chemistry.phrases import natural_orders
from chemid_spacy.chemistry.symbols import ELEMENTS, formula_names
from chemid_spacy.text.spelling import fold_letters

_STEREO = re.compile(
    r"^(?:\((?:[+±-]|\+/-|(?:\d*[a-z]?'?[RSEZ]{1,2}[,/]?\s?)+)\)-?\s?"
    r"|(?:[DdLl]|DL|dl|[Dd],\s?[Ll]|[RS]|cis|trans|rac|meso|n)-\s?)(?=.{3})"
)
_SAME_SUBSTANCE = re.compile(
    r"^(?:anhydrous|aqueous|free|inorganic|molecular|elemental|glacial|absolute|total)\s"
    r"|\s(?:buffer|solution|gas|powder|base|metal|atoms?)$",
    re.IGNORECASE,
)
_PREPARATION = re.compile(
    rf"{_SAME_SUBSTANCE.pattern}|\s(?:ions?|cations?|anions?|salts?|residues?|groups?"
    r"|(?:mono|di|tri|tetra|penta|hexa|hepta|deca|hemi)?hydrate|(?:mono|di|tri)basic)$",
    re.IGNORECASE,
)
_COUNTER_ION = re.compile(
    r"(?<=.{5}[^,])[\s·•∙⋅.-](?:(?:di)?hydrochloride|HCl|hydrobromide|mesylate|maleate|tartrate|besylate"
    r"|tosylate|fumarate|(?:di|tri)?sodium|potassium)$",
    re.IGNORECASE,
)
# MeSH heads many drugs with a salt's name, as in `Sildenafil Citrate`.
_SALTS = """hydrochloride dihydrochloride hydrobromide mesylate besylate tosylate maleate malate
    fumarate tartrate succinate citrate sulfate phosphate acetate bromide sodium potassium
    calcium""".split()
# With an alcohol or a sugar these make an ester, which is another concept.
_ESTERS = frozenset("succinate sulfate phosphate acetate".split())
_ALCOHOL_ENDINGS = ("ol", "ose", "one")
# An adjective, a metal or an anion is half of a name: `ferrous` is not `ferrous sulfate`.
_FREE_BASE = re.compile(r"[a-z]{7,}(?<![oy])(?<!ic)(?<!ous|ate|ide|ite)(?<!ylene)")
# Tin is left out because many drugs end in it.
_CATIONS = (*(name for name in ELEMENTS.values() if name != "tin"), "ammonium")
_JOINED = re.compile(r"(?<=[a-z]{4})(?: ?[-/+] ?| (?:and|plus|with) )(?=[A-Za-z][a-z]{4})")
_MAX_INGREDIENTS = 3
_SYMBOL_FIRST = re.compile(r"([A-Z][a-z]|K)\d?[ -]([a-z]{3,}(?:ate|ide|ite))")
_CODE_WITH_COMMA = re.compile(r"([A-Za-z]{1,5}[ -]?\d{1,3}),(\d{3}[A-Za-z]?)")
_ADRENERGIC = re.compile(r"((?:alpha|beta|α|β)(?:-?\d)?)[ -]?(blocker|(?:ant)?agonist)s?", re.I)
_ACID_PHOSPHATE = re.compile(
    r"(?:mono|di)?([a-z]+ium) (?:mono|di)?hydrogen ?(?:ortho)?phosphate", re.I
)
_FAMILY = re.compile(r"([A-Za-z][a-z]{3,}[^s])[ -](?:derivatives|analog(?:ue)?s|compounds)")
_OXIDATION_STATE = re.compile(r"\s?\([IViv]{1,4}\)")
_ISOTOPE = re.compile(
    r"[\[(](?:[\w,'α-ω]+-)?(\d{1,3}m?)([A-Z][a-z]?)\d?[\])]-?|^(\d{1,3}m?)([A-Z][a-z]?)\d?(?:[-\s]|$)"
)
_LABELLED = re.compile(r"^-?\s?(?:radio)?label+ed\s", re.IGNORECASE)
_STABLE = frozenset("13C 15N 17O 18O 34S".split())
_RADIOACTIVE = frozenset(
    """11C 14C 13N 15O 18F 22Na 32P 33P 35S 36Cl 45Ca 51Cr 55Fe 59Fe 60Co 64Cu 65Zn 67Ga 68Ga 75Se
    86Rb 89Zr 90Sr 90Y 111In 123I 124I 125I 131I 137Cs 201Tl""".split()
)
_NAMED_ISOTOPES = {"2H": "deuterium", "3H": "tritium", "99mTc": "technetium"}


def variants(name: str) -> Iterator[str]:
    """The name without what MeSH leaves out, such as a stereo prefix; the closest comes first."""
    if not any(map(str.isalnum, name)):
        return
    seen = {name}
    yield from natural_orders(name)
    yield from _completions(name)
    for rule in (
        None,
        _PREPARATION,
        _PREPARATION,
        _STEREO,
        _STEREO,
        _OXIDATION_STATE,
        _COUNTER_ION,
    ):
        if rule:
            name = rule.sub("", name).strip()
        for variant in (name, *formula_names(name), *_acid_forms(name)):
            if variant not in seen:
                seen.add(variant)
                yield variant
    # MeSH adds a word where a name would clash with a gene's.
    yield from (f"{name} {kind}" for kind in ("compound", "peptide") if len(name) > 1)
    yield from _combinations(name)
    yield from (f"{spelled} compound" for spelled in formula_names(name))
    yield from _salt_forms(name)


def respellings(name: str) -> Iterator[str]:
    """The variants that are the very same substance or class."""
    yield from islice(natural_orders(name), 2)
    yield from _completions(name) if not _ACID_PHOSPHATE.fullmatch(name) else ()
    bare = _SAME_SUBSTANCE.sub("", name).strip()
    yield from (bare, *formula_names(bare), f"{bare} compound", f"{bare} peptide")
    yield from _combinations(name)


def split_isotope(name: str) -> tuple[str, str] | None:
    """Part `[3H]thymidine` into MeSH's name for the label and what carries it."""
    for label in _ISOTOPE.finditer(name):
        element = label[2] or label[4]
        isotope = (label[1] or label[3]) + element
        rest = _LABELLED.sub("", name[: label.start()] + name[label.end() :]).strip()
        if isotope in _NAMED_ISOTOPES:
            return _NAMED_ISOTOPES[isotope], rest
        if isotope in _STABLE | _RADIOACTIVE:
            return f"{ELEMENTS[element]} {'' if isotope in _STABLE else 'radio'}isotopes", rest
    return None


def _combinations(name: str) -> Iterator[str]:
    if 1 < len(parts := _JOINED.split(name)) <= _MAX_INGREDIENTS:
        for order in permutations(parts):
            yield from (f"{' '.join(order)} {kind}" for kind in ("drug combination", "combination"))


def _completions(name: str) -> Iterator[str]:
    """For `Na-acetate`, `citric`, `SR 48,968` and `styrene derivatives`."""
    if (salt := _SYMBOL_FIRST.fullmatch(name)) and salt[1] in ELEMENTS:
        yield f"{ELEMENTS[salt[1]]} {salt[2]}"
    if name.isalpha() and name.endswith("ic") and len(name) > 4:
        yield f"{name} acid"
    if phosphate := _ACID_PHOSPHATE.fullmatch(name):
        yield f"{phosphate[1]} phosphate"
    if code := _CODE_WITH_COMMA.fullmatch(name):
        yield code[1] + code[2]
    if receptor := _ADRENERGIC.fullmatch(name):
        yield f"{receptor[1]}-adrenergic {receptor[2]}"
    if family := _FAMILY.fullmatch(name):
        yield f"{family[1]}s"


def _salt_forms(name: str) -> Iterator[str]:
    """A drug and its salts are one concept."""
    base, _, salt = fold_letters(name).partition(" ")
    if not _FREE_BASE.fullmatch(base) or base.endswith(_CATIONS):
        return
    if salt:
        if salt not in _SALTS or salt in _ESTERS or salt == "bromide":
            return
        yield base
    if not base.endswith("yl"):
        skipped = _ESTERS if base.endswith(_ALCOHOL_ENDINGS) else ()
        yield from (f"{base} {other}" for other in _SALTS if other not in skipped)


def _acid_forms(name: str) -> Iterator[str]:
    """MeSH files an acid and its anion under one of their names."""
    for ending, other in (("ate", "ic acid"), ("ates", "ic acid"), ("ic acid", "ate")):
        if name.lower().endswith(ending) and len(name) > len(ending) + 2:
            yield name[: -len(ending)] + other
