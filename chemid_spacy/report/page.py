"""Write the review page: a block of JSON for each article, and one for all."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from typing import TextIO

from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.pipes.corrections import linker_in
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.report.carried import Carried
from chemid_spacy.report.concepts import common_concepts, concept_rows
from chemid_spacy.report.links import Links
from chemid_spacy.report.priority import DOUBTFUL_ABOVE
from chemid_spacy.report.records import article_record
from chemid_spacy.report.shell import data_block, packed, write_shell

_SCRIPTS = (
    *("articles", "concepts", "store", "applying", "drafts", "ranking", "lines", "edits"),
    *("text", "groups", "reader", "card", "chooser", "relinking", "adding", "widening"),
    *("tray", "indexes", "keys", "main"),
)
_shipped_linker = cache(HybridLinker)


def write_html(
    docs: Iterable[Doc], file: TextIO, nlp: Language | None = None, lookup_url: str | None = None
) -> None:
    """Write one page for all `docs`, taking one at a time.

    It offers the concepts of `nlp`'s linker to relink to, or else those of the shipped one. A page
    that a server shows also asks its `lookup_url`, which must answer `?q=` with `look_up`.
    """
    linker = (nlp and linker_in(nlp)) or _shipped_linker()
    blocks = _blocks(docs, linker, lookup_url)
    write_shell(file, "review", _SCRIPTS, blocks, connects=bool(lookup_url))


def _blocks(docs: Iterable[Doc], linker: HybridLinker, lookup_url: str | None) -> Iterator[str]:
    carried, links, identity = Carried(), Links(linker), sha256()
    names: dict[str, str] = {}
    for record in map(lambda doc: article_record(carried.noting(doc), links), docs):
        names |= record.pop("names")
        identity.update(json.dumps([record["id"], record["digest"]]).encode())
        yield data_block("article", record)
    lines, dictionary = carried.lines(), linker.linker.dictionary
    identity.update(json.dumps([line["source"] for line in lines]).encode())
    own = [
        *names,
        *(line["id"] for line in lines),
        *(i for ids in links.likely.values() for i in ids),
    ]
    gathered = {
        "rows": concept_rows(dictionary.lexicon, own),
        "names": list(names.items()),
        "likely": [[name, list(ids.items())] for name, ids in links.likely.items()],
        "substances": links.substances.rows(),
    }
    shared = {
        # An unsaved draft belongs to these texts and corrections, wherever the page lies.
        "identity": identity.hexdigest(),
        "lines": lines,
        "misfits": carried.misfits,
        "isPartial": carried.is_partial,
        "doubtfulAbove": DOUBTFUL_ABOVE,
        "lookup": lookup_url,
        "concepts": [common_concepts(dictionary), packed(gathered)],
    }
    yield data_block("shared", shared)
