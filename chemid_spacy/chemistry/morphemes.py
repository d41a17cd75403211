"""Tell the words of systematic nomenclature by the parts that they are made of."""

import re
from functools import lru_cache

_ROOTS = """meth eth prop but pent hex hept oct non dec cos phen benz tol naphth anthr fluor chlor
    brom iod nitr amin amid imin imid anil azol azin azep azet azir azo azid diaz pyr fur thi ox
    sulf sulph phosph sil bor selen stann carb form acet acr cyan hydr morphol piper pip quin indol
    ind purin chrom flav adamant vinyl allyl styr cinnam malon succin glut phthal ure guan glyc gluc
    galact mann rib xyl arab rham fuc aden cytid cytos urid urac thym alan valin leuc serin prol lys
    cyst tyros trypt histid argin aspar palmit stear ole laur myrist cholest pregn androst estr alk
    aryl acyl tosyl mesyl cycl spir""".split()
_ROOT = re.compile("|".join(_ROOTS))
_STEM = "(?:meth|eth|prop|but|pent|hex|hept|oct|non|dec|cos|cont)"
_MULTIPLE = "(?:mono|di|tri|tetra?|penta?|hexa?|hepta?|octa?|bis|tris|tetrakis|bi)"
# These need more to follow.
_PREFIX = re.compile(
    r".*(?:yl|ylidene|ylidyne|oxy|fluoro|chloro|bromo|iodo|nitro|nitroso|ami[nd]o|imi[nd]o|oxo"
    r"|hydro|cyano|azido|azo|thio|sulfo|phospho|phosphono|mercapto|keto|cyclo|spiro|benzo|naphtho"
    r"|thieno|furo|olo|ino|ido|pyrano|ano|aza|oxa|thia)"
    rf"|{_MULTIPLE}"
)
# A parent that has lost its last vowel to a suffix, as in `hex-2-ene` and `pyridin-3-yl`.
_CUT_PARENT = re.compile(rf".*(?:{_STEM}a?|an|en|yn|in|ol|yl)")
_SUFFIX = re.compile(
    rf"{_MULTIPLE}?(?:(?:en|yn)+e?|(?:en|yn)*(?:yl|ylidene|ol|olate|one|al|oic|oate|oyl|ium|ide"
    r"|amine|amide|imine|thiol|thione|nitrile|oxide|ulose))"
)
_ENDING = re.compile(
    r".*(?:[aeiy]ne|ole?|one|[an]al|[aiu]de|[ai]te|ile|yde|ose|ium|[aei]n|ic|yl|urea|uracil|ether)s?"
)
# English and biology have these endings too.
_OTHER_ENDING = re.compile(
    r".*(?:[ae]tic|[ol]ogic|[gm]enic|toxic|phi?lic|phobic|ific|[nt]tial|inal|onal|tein|ain|tion"
    r"|kine|some|[cg]en|ean|ian|like)s?"
)


@lru_cache(maxsize=1 << 12)
def is_prefix(word: str) -> bool:
    """Whether it is a substituent or the like, such as `chloro` or `ylmethyl`."""
    word = word.lower()
    is_rooted = word.endswith("yl") or _ROOT.search(word) or re.fullmatch(_MULTIPLE, word)
    return bool(_PREFIX.fullmatch(word) and (is_rooted or word in ("aza", "keto", "mercapto")))


def is_suffix(word: str) -> bool:
    return _SUFFIX.fullmatch(word.lower()) is not None


def is_cut_parent(word: str) -> bool:
    return bool(_CUT_PARENT.fullmatch(word.lower()) and _ROOT.search(word.lower()))


@lru_cache(maxsize=1 << 12)
def is_chemical_word(word: str) -> bool:
    """Whether it can be a word of a systematic name."""
    word = word.lower()
    is_parent = _ENDING.fullmatch(word) and _ROOT.search(word) and not _OTHER_ENDING.fullmatch(word)
    return bool(is_parent) or is_prefix(word)
