"""Chemical tagging and MeSH linking for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chemid_spacy.batch.files import read
    from chemid_spacy.batch.writing import write
    from chemid_spacy.formats.records import InputError
    from chemid_spacy.pipes.gpu import use_gpu
    from chemid_spacy.pipes.lexicons import link

__all__ = ["InputError", "link", "read", "use_gpu", "write"]

# Imported on first use, since most of them bring in spaCy.
_HOMES = {
    "InputError": "formats.records",
    "link": "pipes.lexicons",
    "read": "batch.files",
    "use_gpu": "pipes.gpu",
    "write": "batch.writing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
