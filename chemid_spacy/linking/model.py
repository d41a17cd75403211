"""The linker's data as named files."""

import json
from collections.abc import Mapping
from dataclasses import replace

from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.foreign import ForeignNames
from chemid_spacy.lexicon.names import NameTable
from chemid_spacy.lexicon.senses import SENSES_FILE, Senses
from chemid_spacy.lexicon.vocabulary import Vocabulary
from chemid_spacy.linking.biosyn import BIOSYN_FILE, BioSyn
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.last_stage import NameRanker
from chemid_spacy.linking.linker import Linker
from chemid_spacy.linking.ranker import RANKER_FILE, Ranker


def linker_files(linker: Linker) -> dict[str, bytes]:
    files = {
        **linker.dictionary.lexicon.to_files(),
        **linker.dictionary.aliases.to_files("aliases"),
        **linker.dictionary.short_forms.to_files("short_forms"),
        "foreign.npz": linker.dictionary.foreign.to_bytes(),
        "stems.json": json.dumps(linker.dictionary.stems, sort_keys=True).encode(),
        "roots.json": json.dumps(linker.dictionary.roots, sort_keys=True).encode(),
        "precisions.json": json.dumps(linker.precisions, indent=2, sort_keys=True).encode(),
        "vocabulary.json": linker.vocabulary.to_bytes(),
    }
    files |= {SENSES_FILE: linker.senses.to_bytes()} if linker.senses else {}
    return files | (linker.ranker.to_files() if linker.ranker else {})


def linker_from_files(files: Mapping[str, bytes]) -> Linker:
    dictionary = Dictionary(Lexicon.from_files(files), NameTable.from_files(files, "aliases"))
    if "foreign.npz" in files:
        dictionary = replace(
            dictionary,
            foreign=ForeignNames.from_bytes(files["foreign.npz"]),
            stems=json.loads(files["stems.json"]),
            roots=json.loads(files["roots.json"]),
            short_forms=NameTable.from_files(files, "short_forms"),
        )
    return Linker(
        dictionary,
        _ranker(files),
        json.loads(files["precisions.json"]),
        Vocabulary.from_bytes(files["vocabulary.json"]),
        Senses.among(files),
    )


def _ranker(files: Mapping[str, bytes]) -> NameRanker | None:
    if BIOSYN_FILE in files:
        return BioSyn.from_files(files)
    return Ranker.from_bytes(files[RANKER_FILE]) if RANKER_FILE in files else None
