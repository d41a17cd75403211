"""Take from OPSIN's reading of a name only what the name really says."""

import re

from chemid_spacy.structures import structure as kinds
from chemid_spacy.structures.molecules import charge_of, checked, racemic
from chemid_spacy.structures.opsin import Opsin
from chemid_spacy.structures.structure import Structure

OPSIN = Opsin("--allowRadicals", "--wildcardRadicals")
POLYMER = re.compile(r"\bpoly|polymer", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}")
_PROPORTIONS = re.compile(r"\(\d+(?:[:/]\d+)+\)|hydro(?:chl|brom|iod|flu)|(?:mono|di|hemi)hydrate")
# OPSIN writes one enantiomer for a name that gives only the relative configuration.
_RELATIVE = re.compile(r"\+/?-|±|\b(?i:rel|rac|d,?l)-|[RS]\*|\b\d*[a-z]?(?:RS|SR)\b")
_ROTATION = re.compile(r"\([+-]\)")
_ON_RINGS = re.compile(r"\b(?:cis|trans|endo|exo|syn|anti)-", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[(,]\d*[a-z]?'*[RS][,)]|\b[DLdl]-|alpha|beta|[αβ]")
# Without a warning OPSIN picks an element's commonest valence, the first place on a chain, one
# way to fuse two rings, and a second group like the first.
_UNSTATED = re.compile(
    r"^(?:iron|copper|tin|mercury|chromium|manganese|titanium|vanadium|cerium|gold|platinum"
    r"|thallium|uranium|molybdenum|tungsten|niobium|rhenium|ruthenium|iridium|antimony|arsenic"
    r"|silicon|germanium|nitrogen|sulfur|selenium|phosphorus) (?!mon|di|tri|tetr|pent|hex)[a-z]+$"
    r"|^(?!tetra|di[a-z]+ ?mercury)[a-z]+yl ?(?:mercury|tin|lead)$"
    r"|^(?:prop|but|pent|hex|hept|oct|non|dec)an(?:e?di)?ol$|^(?:pent|hex|hept|oct|non|dec)anone$"
    r"|(?:thien|fur|pyrid|pyran|imidaz|azol|pyrrol|indol|inden|naphth|anthr|pyrimid|azin|chromen)o"
    r"(?:pyr|imid|benz|anthra|quin[aol][zlx]|thi[ao][zp]|triaz|indol|furan|oxaz|diaz|azep)"
    r"|^(?!bis|di(?!fluoro|chloro|bromo|azo))[a-z]+yl (?:ketone|ether|sulf(?:ide|one|oxide))$",
    re.IGNORECASE,
)
_ATOM_OF_A_GROUP = re.compile(r"yl (?:carbon|nitrogen|oxygen|sulfur|hydrogen)$")


def read_systematic(name: str) -> Structure:
    if not (_WORD.search(name) and (reading := OPSIN.read(name)).smiles):
        return Structure(kinds.UNKNOWN)
    smiles = reading.smiles
    if "*" in smiles or _ATOM_OF_A_GROUP.search(name):
        return Structure(kinds.POLYMER if POLYMER.search(name) else kinds.SUBSTITUENT)
    if _UNSTATED.search(name):
        return Structure(kinds.AMBIGUOUS)
    if _is_mixture(smiles) and not _PROPORTIONS.search(name):
        return Structure(kinds.AMBIGUOUS if name.endswith("ate") else kinds.SEVERAL)
    found = checked(smiles, kinds.OPSIN)
    # OPSIN reads the phosphoryl of biochemists' names as if it lacked its hydroxy groups.
    if "phosphoryl" in name.lower() and "[PH" in (found.smiles or ""):
        return Structure(kinds.UNKNOWN)
    if reading.is_ambiguous:
        return Structure(kinds.AMBIGUOUS, formula=found.formula)
    is_relative = _RELATIVE.search(name) or (_ON_RINGS.search(name) and not _ABSOLUTE.search(name))
    if "@" in smiles and is_relative:
        flat = racemic(smiles)
        return checked(flat, kinds.OPSIN)._replace(is_loose=flat != smiles)
    # OPSIN gives `(+)-morphine` the configuration of the natural (-)-morphine.
    if "@" in smiles and _ROTATION.match(name) and not _ABSOLUTE.search(name):
        return Structure(kinds.AMBIGUOUS, formula=found.formula)
    if reading.ignores_stereochemistry and not (is_relative or "@" in smiles):
        return Structure(kinds.AMBIGUOUS, formula=found.formula)
    return found


def _is_mixture(smiles: str) -> bool:
    return "." in smiles and not all(map(charge_of, smiles.split(".")))
