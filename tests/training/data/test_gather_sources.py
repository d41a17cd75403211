import gzip
import shutil
import tarfile

import pytest
from bioc import BioCCollection, biocxml

from chemid_spacy.training.data import corpora, get_assets
from chemid_spacy.training.data.convert import convert
from chemid_spacy.training.data.gather_sources import gather_sources


@pytest.fixture
def chemdner(data, assets, tmp_path):
    """Its archive's training set has a new abstract, one of DrugProt's, one of BC5CDR's test set
    and one that opens as an NLM-Chem article does. Each other split has one more."""
    with gzip.open(data / corpora.NLM_CHEM_TRAIN) as file:
        documents = biocxml.load(file).documents[:6]
    for number, document in enumerate(documents):
        if number != 3:
            document.passages[0].text = "ABCDEF"[number] + "q" + document.passages[0].text[2:]
            del document.passages[0].annotations[0]
    documents[1].id = corpora.read_drugprot(assets)[-1].id
    documents[2].id = corpora.read_bc5cdr(assets, "Test")[0].id
    shutil.copytree(data, tmp_path / "data")
    splits = zip(
        corpora.CHEMDNER_SPLITS, (documents[:4], documents[4:5], documents[5:]), strict=True
    )
    with tarfile.open(tmp_path / "data" / get_assets.CHEMDNER_ARCHIVE, "w:gz") as archive:
        for split, its_own in splits:
            path = tmp_path / "data" / corpora.CHEMDNER_BIOC.format(split)
            path.write_text(biocxml.dumps(BioCCollection.of_documents(*its_own)))
            archive.add(path, path.stem)
    return tmp_path / "data"


def gathered(names, docs):
    gather_sources(names, docs, docs / "out.spacy")
    return list(corpora.read_docs(docs / "out.spacy"))


def test_chemdner_joins_without_test_abstracts_or_doubles(chemdner, tmp_path):
    get_assets.get_assets(str(chemdner), tmp_path / "assets", "drugprot,chemdner")
    convert(tmp_path / "assets", docs := tmp_path / "docs")
    alone, drugprot = gathered("chemdner", docs), gathered("drugprot", docs)
    assert [article.text[:2] for article in alone] == ["Aq", "Bq"] and alone[0].chemicals
    assert [a.text[:2] for a in corpora.read_docs(docs / "chemdner-dev.spacy")] == ["Eq"]
    together = gathered("drugprot, chemdner", docs)
    assert [a.text for a in together] == [*(a.text for a in drugprot), alone[0].text]


def test_chemdners_own_tables_count_offsets_from_the_abstract(data):
    first = corpora.read_chemdner(data, "training")[0]
    with gzip.open(data / corpora.CHEMDNER.format("training", "annotations"), "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    names = [first.text[m.start : m.end] for m in first.chemicals]
    assert names and names == [row[4] for row in rows if row[0] == first.id]


@pytest.mark.parametrize(
    ("names", "message"), [("bc5cdr,chemner", "choose from"), ("chemdner", "assets/README.md")]
)
def test_a_source_that_cannot_be_had_is_named(tmp_path, names, message):
    with pytest.raises(SystemExit, match=message):
        gathered(names, tmp_path)


def test_synonyms_come_from_ctd_when_it_is_given(assets, tmp_path):
    from chemid_spacy.training.data.replace_names import replace_names
    from chemid_spacy.training.linker.build_lexicon import build_lexicon

    build_lexicon(assets, tmp_path / "lexicon")
    ctd = tmp_path / "ctd.tsv"
    ctd.write_text("# ChemicalName\tChemicalID\tSynonyms\nwillowate\tMESH:D001241\t\n")
    copies = []
    for name in ("a.spacy", "b.spacy"):
        replace_names(assets, tmp_path / "lexicon", tmp_path / name, unrelated=0, ctd=str(ctd))
        copies.append(list(corpora.read_docs(tmp_path / name)))
    assert copies[0] == copies[1]
    assert len(copies[0]) >= 3 * 10
    names = {
        article.text[m.start : m.end].lower()
        for article in copies[0]
        for m in article.chemicals
        if m.ids == ("MESH:D001241",)
    }
    assert "willowate" in names
