"""Put the chosen corpora together, for pretraining."""

from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

SYNONYMS = "nlm-chem-syn"
SOURCES = ("drugprot", "bc5cdr", "chemdner", SYNONYMS)


def gather_sources(names: str, docs: Path, output: Path, abstracts_only: bool = False) -> None:
    """Write the comma-separated corpora NAMES, which `convert` left in DOCS, to OUTPUT.

    An abstract that two corpora share keeps the labels of the first. --abstracts-only leaves
    out the copies of NLM-Chem, which would show each fold its own articles.
    """
    chosen = [
        name for name in map(str.strip, names.split(",")) if not abstracts_only or name != SYNONYMS
    ]
    if not chosen:
        raise SystemExit(f"The sources must name some abstracts: {', '.join(SOURCES[:-1])}")
    paths = [source_path(name, docs) for name in chosen]
    for path in paths:
        if not path.exists():
            raise SystemExit(f"{path} is missing: assets/README.md says how to supply it")
    gathered, seen = DocBin(store_user_data=True), set[str | None]()
    for path in dict.fromkeys(paths):
        ids = set()
        for doc in DocBin(store_user_data=True).from_disk(path).get_docs(Vocab()):
            if (article_id := doc.user_data.get("article_id")) not in seen:
                gathered.add(doc)
                ids.add(article_id)
        seen |= ids - {None}
    output.parent.mkdir(parents=True, exist_ok=True)
    gathered.to_disk(output)
    print(f"{len(gathered):,} articles in {output}")


def source_path(name: str, docs: Path) -> Path:
    if name not in SOURCES:
        raise SystemExit(f"There is no corpus {name!r}: choose from {', '.join(SOURCES)}")
    return (docs.parent if name == SYNONYMS else docs) / f"{name}.spacy"
