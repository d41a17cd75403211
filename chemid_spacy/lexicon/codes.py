"""Tell a database's id from a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MESH, SMILES = "mesh", "smiles"
STRUCTURES = ("inchikey", SMILES)
_SEPARATOR = r"[ =:#_-]*"


class Code(NamedTuple):
    """`value` is written as in a concept's `xrefs`. Unless it `is_sure`, it may be a name."""

    registry: str
    value: str
    is_sure: bool = True


# Each has a label that may be left out, and the id.
_FORMS = {
    "cas": (r"CAS(?:[ -]?(?:RN|No\.?|number))?", r"0*(\d{2,7}-\d\d-\d)"),
    "inchikey": ("InChIKey", r"([A-Z]{14}-[A-Z]{10}-[A-Z])"),
    "chebi": ("ChEBI ID", rf"CHEBI{_SEPARATOR}(\d{{1,7}})"),
    "chembl": ("ChEMBL(?: ID)?", r"(CHEMBL\d{1,8})"),
    "drugbank": ("DrugBank(?: ID)?", r"(DB(?:SALT\d)?\d{5})"),
    MESH: ("MeSH(?: ID)?", r"([CD]\d{6}(?:\d{3})?)"),
    "pubchem": (r"CID|PubChem(?:[ .]?(?:CID|compound))?", r"([1-9]\d{0,8})"),
    "unii": ("UNII", r"([A-Z\d]{10})"),
}
_PATTERNS = {
    registry: re.compile(rf"(?:({label}){_SEPARATOR})?{value}", re.IGNORECASE)
    for registry, (label, value) in _FORMS.items()
}
_PREFIXES = {"chebi": "CHEBI:", MESH: "MESH:"}
# Without their labels, these look like the codes of drugs.
_DOUBTFUL = (MESH, "pubchem", "unii", "drugbank")
_SMILES = re.compile(r"(?:Cl|Br|[BCNOPSFI]|[bcnops]|\[[^\[\] ]+\]|[-=#()./\\%\d])+")


def readings(text: str, is_typed: bool = False) -> Iterator[Code]:
    """A bare number and a SMILES count only if `is_typed`: given alone, and not met in prose."""
    text = text.strip()
    for registry, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(text):
            label, value = found.groups()
            if label or is_typed or registry != "pubchem":
                is_sure = bool(label) or registry not in _DOUBTFUL
                yield Code(registry, _PREFIXES.get(registry, "") + value.upper(), is_sure)
    if is_typed and _SMILES.fullmatch(text) and not text.isdigit():
        yield Code(SMILES, text, False)
