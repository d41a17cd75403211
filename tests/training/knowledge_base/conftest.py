"""A few rows of each source, written for one rule."""

import csv
import json

import pytest

from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.lexicon.sources.drugbank import DRUGBANK_VOCABULARY
from chemid_spacy.lexicon.sources.indra import CHEBI_TABLES
from chemid_spacy.lexicon.sources.pubchem import COMPOUND_TABLES
from chemid_spacy.lexicon.sources.unii import UNII_NAMES
from chemid_spacy.training.knowledge_base import structure_table as table
from chemid_spacy.training.knowledge_base.drug_names import ENGLISH_WORDS
from chemid_spacy.training.knowledge_base.join import JoinedSources
from chemid_spacy.training.linker.build_lexicon import lexicon_of

RECORD = "MESH:D000001"


class Tables:
    def __init__(self, folder):
        self.folder, self.structures, self.chebi, self.drugs = folder, [], [], []
        self.rdkit = pytest.importorskip(
            "chemid_spacy.training.knowledge_base.standardise", reason="needs the train extra"
        )
        self.actions = ["DescriptorUI\tPharmActionUI\n"]
        names = (*indra.INDRA_TABLES, *CHEBI_TABLES, *COMPOUND_TABLES, UNII_NAMES, ENGLISH_WORDS)
        self.rows = {name: [] for name in names}
        self.rows[indra.GENES].append(["Status"])

    def descriptor(self, name, tree="D02.100", number=None, action=None):
        mesh_id = f"D{number or len(self.rows[indra.DESCRIPTORS]) + 1:06}"
        self.rows[indra.DESCRIPTORS].append([mesh_id, name, "", tree])
        self.actions += [f"{mesh_id}\t{action}\n"] * bool(action)
        return mesh_id

    def drug(self, name, tree="D02.100", action=None, tags=("INN", "ORANGE BOOK")):
        others = ((f"{name.upper()} [{tag}]", "cn") for tag in tags)
        self.unii(f"UNII{len(self.rows[UNII_NAMES]):06}", name.upper(), *others)
        return self.descriptor(name, tree, action=action)

    def unii(self, code, display_name, *others):
        for name, kind in ((display_name, "of"), *others):
            self.rows[UNII_NAMES].append([name, kind, code, display_name])

    def drawn(self, source, name, smiles):
        self.structures.append((source, name, self.rdkit.standardised(smiles)))

    def parsed_unii(self, code, display_name, smiles):
        self.unii(code, display_name, (f"1-{code}-AMINE", "sys"))
        self.drawn(table.OPSIN, f"1-{code}-AMINE", smiles)

    def pubchem(self, cid, cas, smiles, name, *synonyms):
        self.drawn(table.PUBCHEM, cas, smiles)
        formula, _, key, *_ = self.rdkit.standardised(smiles)
        row = [cid, cas, formula, "", smiles, "", key, "", name, *synonyms]
        self.rows[COMPOUND_TABLES[0]].append(row)

    def lexicon(self) -> Lexicon:
        for name, rows in self.rows.items():
            (self.folder / name).write_text("".join("\t".join(row) + "\n" for row in rows))
        (self.folder / "mesh").mkdir(exist_ok=True)
        (self.folder / "mesh" / "actions-1.tsv").write_text("".join(self.actions))
        (self.folder / indra.CHEBI).write_text(json.dumps(self.chebi))
        with (self.folder / DRUGBANK_VOCABULARY).open("w", newline="") as file:
            header = ["DrugBank ID", "Common name", "CAS", "UNII", "Standard InChI Key"]
            csv.writer(file).writerows([header, *self.drugs])
        table.write_structures(
            [*self.structures, *self.rdkit.simpler_forms(self.structures)], self.folder
        )
        return lexicon_of(self.folder, JoinedSources(self.folder, ()))

    def xrefs(self):
        return self.lexicon().get(RECORD).xrefs


@pytest.fixture
def tables(tmp_path):
    return Tables(tmp_path)
