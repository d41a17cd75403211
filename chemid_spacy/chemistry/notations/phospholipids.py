"""Phospholipids by stereospecific numbering: `1,2-dioleoyl-sn-glycero-3-phosphocholine`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import EXACT
from chemid_spacy.chemistry.notations.parts import Meaning, Written

_PHOSPHOLIPID = re.compile(
    r"(?:1, ?2-di-?(?P<both>[a-z]+oyl)|(?P<each>1-[a-z]+oyl-2-[a-z]+oyl))-? ?sn-glycero-?3-"
    r"(?:phosphate|\[?phospho(?:ryl)?-?(?:L-|rac-\(1-|\(1'-rac-)?"
    r"(?P<head>choline|ethanolamine|serine|glycerol|inositol)[)\]]*)",
    re.IGNORECASE,
)


def find(text: str) -> Iterator[Written]:
    """None, since they are systematic names and get those edges."""
    return iter(())


def read(name: str) -> Iterator[Meaning]:
    """MeSH lists most under the older names, such as `dioleoylphosphatidylcholine`."""
    if found := _PHOSPHOLIPID.fullmatch(name):
        head = f"phosphatidyl{found['head']}" if found["head"] else "phosphatidic acid"
        acyl = found["both"]
        acyls = (f"1,2-di{acyl}", f"di{acyl}", f"1,2-{acyl}") if acyl else (found["each"],)
        yield from (Meaning((each + head,), EXACT) for each in acyls)
