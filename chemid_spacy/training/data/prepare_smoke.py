"""Set up a copy of the project that trains on the small model-labelled corpus."""

import gzip
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import srsly
from bioc import BioCAnnotation, BioCDocument, BioCLocation, BioCPassage

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import CHEMICAL, Article, Mention
from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.get_assets import DRUGPROT_ARCHIVE, write_bioc
from chemid_spacy.training.data.toy_encoder import write_toy_encoder

_PROJECT_FILES = (
    *("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "NOTICE.md"),
    "en_chemid/__init__.py",
)
_TOY_VARIABLES = {
    "data": "data",
    "paper_linker_epochs": 1,
    "text": "data/bc5cdr/CDR_TrainingSet.PubTator.txt",
    **dict.fromkeys(("pretrain_steps", "finetune_steps"), 6),
    **dict.fromkeys(("quick_pretrain_steps", "quick_finetune_steps"), 3),
    **dict.fromkeys(("other_encoders", "paper_encoder", "paper_linker_encoder"), "encoder"),
    **dict.fromkeys(("ablation_steps", "paper_steps"), 2),
}
_MARKED = re.compile(r"\{([^|{}]+)\|([^|{}]+)\}")


def prepare_smoke(output: Path) -> None:
    """Write the copy to OUTPUT. It has its own lock file and model, so the real ones are safe."""
    (output / "en_chemid").mkdir(parents=True, exist_ok=True)
    for name in _PROJECT_FILES:
        shutil.copyfile(name, output / name)
    project: Any = srsly.read_yaml("project.yml")
    project["vars"] |= _TOY_VARIABLES
    srsly.write_yaml(output / "project.yml", project)
    for folder in ("configs", "chemid_spacy"):
        shutil.copytree(folder, output / folder, dirs_exist_ok=True)
    (output / "project.lock").unlink(missing_ok=True)
    articles = write_smoke_data(Path("assets/smoke"), output / "data")
    write_toy_encoder(output / "encoder", " ".join(article.text for article in articles))


def write_smoke_data(source: Path, data: Path) -> list[Article]:
    """Deal the marked-up articles out as the four corpora, each in its publisher's format."""
    lines = (source / "articles.txt").read_text(encoding="utf-8").splitlines()
    articles = [_article(str(100 + number), line) for number, line in enumerate(lines)]
    for folder in ("nlm-chem", "bc5cdr", "drugprot", "chemdner"):
        (data / folder).mkdir(parents=True, exist_ok=True)
    for folder in ("lexicon", "mesh"):
        shutil.copytree(source / folder, data / folder, dirs_exist_ok=True)

    write_bioc(map(_bioc_document, articles[:10]), data / corpora.NLM_CHEM_TRAIN)
    write_bioc(map(_bioc_document, articles[10:12]), data / corpora.NLM_CHEM_TEST)
    listed = [
        (a.id, name, ",".join(m.ids) or "-") for a in articles[12:13] for m, name in _named(a)
    ]
    table = _table([("pmcid", "mention", "identifier"), *listed])
    (data / corpora.NLM_CHEM_MENTIONS).write_text(table, encoding="utf-8")
    for split, article in zip(("Training", "Development", "Test"), articles[13:16], strict=True):
        (data / corpora.BC5CDR.format(split)).write_text(_pubtator(article), encoding="utf-8")
    with ZipFile(data / DRUGPROT_ARCHIVE, "w") as archive:
        for split, a in zip(corpora.DRUGPROT_SPLITS, articles[16:], strict=True):
            entities = [(a.id, "T", CHEMICAL, m.start, m.end, name) for m, name in _named(a)]
            archive.writestr(corpora.DRUGPROT.format(split, "abstracs"), f"{a.id}\t{a.text}\n")
            archive.writestr(corpora.DRUGPROT.format(split, "entities"), _table(entities))
    for number, split in enumerate(corpora.CHEMDNER_SPLITS):
        _write_chemdner(articles[2 * number : 2 * number + 2], split, data)
    return articles


def _write_chemdner(articles: Sequence[Article], split: str, data: Path) -> None:
    """Each text is the abstract, under a title of its own."""
    tables: dict[str, list[tuple[object, ...]]] = {
        "abstracts": [(f"9{a.id}", "A study", a.text.replace("\t", " ")) for a in articles],
        "annotations": [
            (f"9{a.id}", "A", m.start, m.end, n) for a in articles for m, n in _named(a)
        ],
    }
    for name, rows in tables.items():
        packed = gzip.compress(_table(rows).encode(), mtime=0)
        (data / corpora.CHEMDNER.format(split, name)).write_bytes(packed)


def _article(article_id: str, line: str) -> Article:
    """A line is a title, a tab and a body, with each chemical written `{name|ids}`."""
    mentions, removed = [], 0
    for mark in _MARKED.finditer(line):
        start = mark.start() - removed
        mentions.append(Mention(start, start + len(mark[1]), CHEMICAL, parse_ids(mark[2])))
        removed += len(mark[0]) - len(mark[1])
    return Article(article_id, _MARKED.sub(r"\1", line), (), tuple(mentions))


def _named(article: Article) -> Iterator[tuple[Mention, str]]:
    return ((mention, article.text[mention.start : mention.end]) for mention in article.mentions)


def _table(rows: Sequence[tuple[object, ...]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def _pubtator(article: Article) -> str:
    title, body = article.text.split("\t")
    rows = [
        (article.id, m.start, m.end, name, "Chemical", "|".join(m.ids) or "-1")
        for m, name in _named(article)
    ]
    return f"{article.id}|t|{title}\n{article.id}|a|{body}\n{_table(rows)}\n"


def _bioc_document(article: Article) -> BioCDocument:
    passage = BioCPassage.of_text(article.text.replace("\t", " "), 0)
    for number, (mention, name) in enumerate(_named(article)):
        annotation = BioCAnnotation()
        annotation.id, annotation.text = str(number), name
        annotation.infons.update(type="Chemical", identifier=",".join(mention.ids) or "-")
        annotation.add_location(BioCLocation(mention.start, len(name)))
        passage.add_annotation(annotation)
    document = BioCDocument.of_passages(passage)
    document.id = article.id
    return document
