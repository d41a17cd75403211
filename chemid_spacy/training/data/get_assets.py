"""Fill the assets folder from the corpora's publishers, or from a folder that holds them."""

import csv
import gzip
import io
import shutil
import subprocess
import sys
import tarfile
import urllib.request
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from bioc import BioCCollection, BioCDocument, biocxml

from chemid_spacy.formats.bioc.annotated import article_of
from chemid_spacy.lexicon.sources.mesh_release import MESH_FOLDER, mesh_files
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.get_tables import get_tables, member_of

PUBLISHERS = "publishers"
URLS = {
    "nlm-chem": "https://ftp.ncbi.nlm.nih.gov/pub/lu/NLMChem/NLM-Chem-corpus.zip",
    "bc5cdr": "https://github.com/JHnlp/BioCreative-V-CDR-Corpus/raw/master/CDR_Data.zip",
    "drugprot": "https://zenodo.org/record/5119892/files/"
    "drugprot-training-development-test-background.zip",
}
CHEMDNER_URL = (
    "https://ftp.ncbi.nlm.nih.gov/pub/lu/BC7-NLM-Chem-track/BC7T2-CHEMDNER-corpus_v2.BioC.xml.gz"
)
CHEMDNER_ARCHIVE = "chemdner/BC7T2-CHEMDNER-corpus_v2.BioC.xml.gz"
DRUGPROT_ARCHIVE = "drugprot/drugprot-gs-training-development.zip"
MESH_URLS = tuple(
    f"https://nlmpubs.nlm.nih.gov/projects/mesh/2024/xmlmesh/{part}2024.gz"
    for part in ("desc", "supp")
)

_NLM_CHEM_FILES = (corpora.NLM_CHEM_TRAIN, corpora.NLM_CHEM_TEST, corpora.NLM_CHEM_MENTIONS)
_BC5CDR_FILES = tuple(corpora.BC5CDR.format(s) for s in ("Training", "Development", "Test"))
_CHEMDNER_FILES = tuple(
    corpora.CHEMDNER.format(split, table)
    for split in corpora.CHEMDNER_SPLITS
    for table in ("abstracts", "annotations")
)
_DRUGPROT_FILES = tuple(
    corpora.DRUGPROT.format(split, table)
    for split in corpora.DRUGPROT_SPLITS
    for table in ("abstracs", "entities")
)


def get_assets(source: str, assets: Path, sources: str = "") -> None:
    """Fill ASSETS from SOURCE, which is a folder or the word `publishers`.

    CHEMDNER is fetched only if it is among the pretraining `sources`.
    """
    for folder in (*URLS, "chemdner", "bionlp", "fields", "lexicon"):
        (assets / folder).mkdir(parents=True, exist_ok=True)
    try:
        if source == PUBLISHERS:
            download_corpora(assets)
        else:
            _copy(Path(source), _NLM_CHEM_FILES + _BC5CDR_FILES, assets)
            _extract(ZipFile(Path(source) / DRUGPROT_ARCHIVE), _DRUGPROT_FILES, assets)
            for path in (*Path(source).glob(corpora.BIONLP), *Path(source).glob(corpora.FIELDS)):
                shutil.copyfile(path, assets / path.relative_to(source))
        if "chemdner" in sources:
            _get_chemdner(source, assets)
        get_mesh(source, assets / "lexicon" / MESH_FOLDER)
        get_tables(Path(source) / "lexicon", assets / "lexicon")
    except (
        OSError,
        EOFError,
        BadZipFile,
        tarfile.TarError,
        subprocess.CalledProcessError,
    ) as error:
        sys.exit(
            f"Could not get the assets from {source}: {error}\n"
            "To read them from a folder, pass --vars.data FOLDER; assets/README.md has its layout."
        )
    print(f"The assets are in {assets}")


def download_corpora(assets: Path) -> None:
    _split_nlm_chem(_download(URLS["nlm-chem"]), assets)
    _extract(_download(URLS["bc5cdr"]), _BC5CDR_FILES, assets)
    _extract(_download(URLS["drugprot"]), _DRUGPROT_FILES, assets)


def get_mesh(source: str, folder: Path) -> None:
    """The lexicon can be built without these files, so their absence only gets a warning."""
    reason = f"{Path(source) / MESH_FOLDER} holds no MeSH files"
    files = {path.name: path.read_bytes() for path in mesh_files(Path(source) / MESH_FOLDER)}
    if source == PUBLISHERS:
        try:
            files = {PurePosixPath(url).name: _fetch_gzip(url) for url in MESH_URLS}
        except (OSError, EOFError) as error:
            reason = f"NLM's MeSH files could not be downloaded ({error})"
    if files:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    if not mesh_files(folder):
        print(
            f"Warning: {reason}, so the lexicon will lack the pharmacological actions and many "
            f"entry terms. To have them, put NLM's descYEAR.gz and suppYEAR.gz in {folder}.",
            file=sys.stderr,
        )


def write_bioc(documents: Iterable[BioCDocument], path: Path) -> None:
    collection = BioCCollection.of_documents(*documents)
    collection.date = ""
    path.write_bytes(gzip.compress(biocxml.dumps(collection).encode(), mtime=0))


def _get_chemdner(source: str, assets: Path) -> None:
    """The publisher's file is a tar archive, despite its name."""
    is_published = source == PUBLISHERS
    if not is_published and not (Path(source) / CHEMDNER_ARCHIVE).exists():
        _copy(Path(source), _CHEMDNER_FILES, assets)
        return
    data = _fetch(CHEMDNER_URL) if is_published else (Path(source) / CHEMDNER_ARCHIVE).read_bytes()
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        members = {PurePosixPath(member.name).name: member for member in archive}
        for split in corpora.CHEMDNER_SPLITS:
            path = assets / corpora.CHEMDNER_BIOC.format(split)
            if path.stem not in members or not (file := archive.extractfile(members[path.stem])):
                raise FileNotFoundError(f"the archive holds no {path.stem}")
            path.write_bytes(gzip.compress(file.read(), mtime=0))


def _download(url: str) -> ZipFile:
    return ZipFile(io.BytesIO(_fetch(url)))


def _fetch_gzip(url: str) -> bytes:
    data = _fetch(url)
    with gzip.open(io.BytesIO(data)) as file:
        while file.read(1 << 24):
            pass
    return data


def _fetch(url: str) -> bytes:
    print(f"Downloading {url}", flush=True)
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read()


def _copy(folder: Path, names: Iterable[str], assets: Path) -> None:
    for name in names:
        shutil.copyfile(folder / name, assets / name)


def _extract(archive: ZipFile, names: Iterable[str], assets: Path) -> None:
    for name in names:
        (assets / name).write_bytes(member_of(archive, PurePosixPath(name).name))


def _split_nlm_chem(archive: ZipFile, assets: Path) -> None:
    """Keep NLM's dev articles as a mention list, so that both sources train the same model."""

    def documents(split: str) -> list[BioCDocument]:
        pmcids = sorted(member_of(archive, f"pmcids_{split}.txt").decode().split())
        files = (io.BytesIO(member_of(archive, f"{pmcid}_v1.xml")) for pmcid in pmcids)
        return [biocxml.load(file).documents[0] for file in files]

    write_bioc(documents("train"), assets / corpora.NLM_CHEM_TRAIN)
    write_bioc(documents("test"), assets / corpora.NLM_CHEM_TEST)
    with (assets / corpora.NLM_CHEM_MENTIONS).open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None)
        table.writerow(["pmcid", "mention", "identifier"])
        for article in map(article_of, documents("dev")):
            for mention in article.chemicals:
                text = " ".join(article.text[mention.start : mention.end].split())
                table.writerow([article.id, text, ",".join(mention.ids) or "-"])
