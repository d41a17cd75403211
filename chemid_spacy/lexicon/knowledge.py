"""What the tagger knows about names before it reads an article."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.gazetteer import Gazetteer
from chemid_spacy.lexicon.medicines import Medicines

_COLUMNS = ("hashes", "kinds", "categories")


@dataclass(frozen=True, eq=False)
class Knowledge:
    """`names` match in any case; `symbols` (CAT, NO, p53) only as written."""

    names: Gazetteer
    symbols: Gazetteer
    likeness: NDArray[np.float16]
    medicines: Medicines = field(default_factory=Medicines.of)

    def to_bytes(self) -> bytes:
        tables = {"names": self.names, "symbols": self.symbols}
        arrays = {
            f"{name}_{column}": getattr(table, column)
            for name, table in tables.items()
            for column in _COLUMNS
        }
        return pack_arrays({**arrays, "likeness": self.likeness, **self.medicines.to_arrays()})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Knowledge":
        arrays = unpack_arrays(data)

        def table(name: str, case_sensitive: bool) -> Gazetteer:
            hashes, kinds, categories = (arrays[f"{name}_{column}"] for column in _COLUMNS)
            return Gazetteer(hashes, kinds, categories, case_sensitive)

        names, symbols = table("names", False), table("symbols", True)
        return cls(names, symbols, arrays["likeness"], Medicines.from_arrays(arrays))
