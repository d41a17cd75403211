"""Tell from its neighbours that a chemical's name means something else."""

import re

_REACH = 60
_PROTONS = re.compile(r"\d{1,2} ?H")
_MULTIPLET = r"(?:br\.? ?|app\.? ?)?(?:[sdtqpm]{1,4}|br|quint|sext|sept|hept|\w+let)\b"
_IN_SPECTRUM = re.compile(
    rf"[(\[]{_MULTIPLET}[^()]*[,;] ?@|Hz[,;] ?@|@[,;] ?(?:{_MULTIPLET}[,;)]|J ?=)"
    r"|\d\.\d\d? ?\(@[,)]"
)
# In each pattern @ stands for the name.
_IDIOMS = {
    "gold": r"@[\s‐-]+(?:standards?|medal|rush|mine|open access)|\bfool's @",
    "silver": r"@[\s‐-]+(?:bullets?|linings?|standards?|medal|spring|spoon|tsunami)",
    "iron": r"@[\s‐-]+(?:out|lungs?|fist|curtain|rule)\b",
    "mercury": r"(?:\bmm|millimet[er]+s?) (?:of )?@",
    "platinum": r"@[\s‐-]+(?:standards?|taq|open access)",
    "lead": r"@[\s‐-]+(?:to\b(?! (?:calcium|cadmium|zinc))|us\b|an?\b|the\b|times?\b|authors?"
    r"|compounds?\b|optimi|candidates?|molecules?|investigators?|snps?|variants?"
    r"|in (?:period|phase)|i{1,3}\b|v[1-6]|av[rlf]|placement|extraction|ecg|electrocardio)"
    r"|\b(?:can|could|may|might|will|would|should|must|not|we|they|pacing|pacemaker|ventricular"
    r"|atrial|ecg|defibrillator) @|\b(?:\d+|single|twelve)[‐-]@",
}
_IDIOM_PATTERNS = {name: re.compile(idiom, re.IGNORECASE) for name, idiom in _IDIOMS.items()}
# A case report's pronouns. `His binds copper` and `He was the carrier gas` stay chemicals.
_SENTENCE_START = r"(?:^|[.!?:]\s+|\n\s*\n)"
_PRONOUNS = {
    "His": re.compile(
        rf"{_SENTENCE_START}@\s(?:[a-z]+\s){{0,2}}(?:condition|symptoms?|history|course|pressure"
        r"|examination|medications?|pain|status|function|temperature|pulse|count|mother|father"
        r"|family|wife|parents|doctor|physician|work|colleagues)\b"
    ),
    "He": re.compile(
        rf"{_SENTENCE_START}@\s(?:had|said|took|underwent|denied|presented|complained|received"
        r"|developed|died|recovered|reported|became|was\s(?:given|born|taking"
        r"|(?!used|employed|added|applied|supplied|introduced|purged)[a-z]+ed))\b"
    ),
}
# `As exposure rose` is in doubt, and is left to the tagger.
_AS_A_CONJUNCTION = re.compile(
    rf"{_SENTENCE_START}@\s(?:an?|the|this|these|those|such|it|its|their|our|we|they|there|one|all"
    r"|both|each|no|most|many|much|few|little|far|long|soon|well|early|part|of|for|to|with|per|can"
    r"|shown|seen|noted|stated|expected|anticipated|predicted|described|mentioned|discussed"
    r"|reported|indicated|illustrated|depicted|presented|summari[sz]ed|demonstrated|observed"
    r"|compared|opposed|suggested|previously|already|above|before)\b"
)
# These words open a sentence far more often than their elements do.
_OPENS_SENTENCE = re.compile(
    rf"{_SENTENCE_START}@\s(?!(?:is|was|has|had|and|or|in|at|ions?|atoms?|isotopes?|metal|doping"
    r"|contents?|concentrations?|levels?|exposure|sensiti[sz]ation|uptake)\b|\()"
)
_NUMBER_SIGN = re.compile(r"\b(?:ID|CAS|CAT|LOT|PATENT|GRANT|ACCESSION)\.? @", re.IGNORECASE)
_STATES = frozenset(
    """AL AK AZ AR CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE NH
    NJ NM NV NY OH OK OR PA RI SC SD TN TX UT VA VT WA WI WV WY""".split()
)
_IN_ADDRESS = re.compile(
    r"[a-z], @(?:,? (?:USA|U\.S\.|United States)| \d{5}\b)"
    r"|, [A-Z][a-z]+(?: [A-Z][a-z]+)?, @\)"
    r"|\b(?:in|at|from|near) [A-Z][a-z]+(?: [A-Z][a-z]+)?, @[).;]"
)
_OTHER_SENSES = {
    **_PRONOUNS,
    "As": _AS_A_CONJUNCTION,
    **dict.fromkeys(("At", "Be", "In", "No"), _OPENS_SENTENCE),
    "NO": _NUMBER_SIGN,
    **dict.fromkeys(_STATES, _IN_ADDRESS),
}
_CELL_LINE = re.compile(r"@[‐-]?\d{1,4}[A-Z]? (?:cells\b|cell lines?\b|xenografts?\b)")
_COMPANY = re.compile(
    r"@[®™]?(?:[ -][A-Z][\w&]*){0,3},? (?:Inc|Ltd|LLC|GmbH|AG|Corp|Corporation|Company|Biosciences?"
    r"|Biotech\w*|Laboratories|Pharmaceuticals?|Technologies|Scientific)\b"
    r"|(?:purchased|obtained|bought|supplied|provided) (?:from|by) @(?![\w-])(?! [a-z]+ed\b)"
)
_METAL = "(?:cadmium|mercury|arsenic|zinc|copper|nickel|chromium|iron|manganese|tin|alumini?um)"
_METAL_LEAD = re.compile(
    r"@[\s‐-]+(?:poison|intoxica|toxic|neurotox|expos|contamina|pollut|concentration|level|content"
    r"|burden|accumulat|uptake|absorption|ions?\b|isotop|paint|pipe|dust|smelt|ore\b|shot\b|salts?\b"
    r"|induced|treated|acid batter|in (?:the )?(?:blood|soil|water|drinking|bone|food)|\(Pb)"
    r"|\b(?:blood|bone|soil|serum|urinary|dietary|inorganic|airborne|environmental|metallic"
    r"|exposures? to|exposed to|(?:levels?|concentrations?|effects?|toxicity|removal) of) @"
    rf"|{_METAL}(?:,|,? and|,? or) @|@(?:,| and| or) {_METAL}",
    re.IGNORECASE,
)


def is_look_alike(text: str, start: int, end: int) -> bool:
    """A proton count, an idiom, a word such as `As`, an address, a cell line or a company."""
    name = text[start:end]
    if _PROTONS.fullmatch(name):
        pattern = _IN_SPECTRUM
    elif name.lower() in _IDIOM_PATTERNS:
        pattern = _IDIOM_PATTERNS[name.lower()]
    elif name in _OTHER_SENSES:
        pattern = _OTHER_SENSES[name]
    elif name.isupper() and name.isalpha():
        pattern = _CELL_LINE
    elif name.istitle() and name.isalpha():
        pattern = _COMPANY
    else:
        return False
    return is_beside(pattern, text, start, end)


def is_metal_lead(text: str, start: int, end: int) -> bool:
    """Whether the words beside `lead` show it to be the metal."""
    return is_beside(_METAL_LEAD, text, start, end) and not is_look_alike(text, start, end)


def is_beside(pattern: re.Pattern[str], text: str, start: int, end: int) -> bool:
    """Whether the words around a name fit a pattern, in which @ stands for the name."""
    return pattern.search(around(text, start, end)) is not None


def around(text: str, start: int, end: int) -> str:
    """The words on both sides of a name, with @ in its place."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    return f"{before.replace('@', '/')}@{after.replace('@', '/')}"
