import pytest

from chemid_spacy.pipes.hybrid_linker import HybridLinker


@pytest.fixture
def linker(shipped):
    """A component of its own, which shares the shipped data."""
    return HybridLinker.holding(shipped.get_pipe("hybrid_linker").linker)


@pytest.fixture
def links(linker, marked):
    return lambda source: {
        e.text: e.kb_id_.replace("MESH:", "") for e in linker(marked(source)).ents
    }
