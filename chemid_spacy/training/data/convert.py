"""Convert the corpora to DocBin, reporting each gold mention that cannot be kept."""

import csv
from collections import Counter
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.util import filter_spans
from spacy.vocab import Vocab

from chemid_spacy.article.identifiers import as_kb_id
from chemid_spacy.article.model import Article, Mention
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.pipes.gold import CORPUS, FOLD, NLM_CHEM
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.training.data import corpora

OFF_BOUNDARY = "not on token boundaries"
NESTED = "overlaps a longer mention"
_HELD_OUT_EVERY, _CHEMDNER_EVERY = 40, 7


def convert(assets: Path, output: Path) -> None:
    """Write the training corpora to OUTPUT as DocBin files, with unaligned.tsv."""
    splits = _splits(assets)
    output.mkdir(parents=True, exist_ok=True)
    tokenizer = ChemTokenizer(Vocab())
    with (output / "unaligned.tsv").open("w", encoding="utf-8", newline="") as file:
        report = csv.writer(file, delimiter="\t")
        report.writerow(["corpus", "article", "offset", "label", "text", "reason"])
        for split, (corpus, articles) in splits.items():
            docs, reasons = DocBin(store_user_data=True), Counter[str]()
            for number, article in enumerate(articles):
                doc, dropped = gold_doc(tokenizer, article, corpus)
                if split == NLM_CHEM:
                    doc.user_data[FOLD] = number % corpora.N_FOLDS
                docs.add(doc)
                for mention, reason in dropped:
                    reasons[reason] += 1
                    offset = article.source_offset(mention.start)
                    text = article.text[mention.start : mention.end]
                    report.writerow([split, article.id, offset, mention.label, text, reason])
            docs.to_disk(output / f"{split}.spacy")
            total = sum(len(article.mentions) for article in articles)
            print(
                f"{split}: {len(articles):,} articles, {total:,} mentions; left out: "
                f"{reasons[OFF_BOUNDARY]:,} {OFF_BOUNDARY}, {reasons[NESTED]:,} nested"
            )
    print(f"Each mention left out is listed in {output / 'unaligned.tsv'}")


def _splits(assets: Path) -> dict[str, tuple[str, list[Article]]]:
    """Each DocBin's corpus and articles. No held-out or test abstract is in one that trains."""
    nlm_chem = read_annotated_bioc(assets / corpora.NLM_CHEM_TRAIN)
    bc5cdr = corpora.read_bc5cdr(assets, "Training") + corpora.read_bc5cdr(assets, "Development")
    training, development = (corpora.read_chemdner(assets, s) for s in corpora.CHEMDNER_SPLITS[:2])
    tested = {article.id for article in corpora.read_bc5cdr(assets, "Test")}
    drugprot = [article for article in corpora.read_drugprot(assets) if article.id not in tested]
    shared = {article.id for article in drugprot}
    held_out = {
        "abstracts-dev": ("drugprot", (drugprot + bc5cdr)[::_HELD_OUT_EVERY]),
        "chemdner-dev": (
            "chemdner",
            [a for a in development if a.id not in shared][::_CHEMDNER_EVERY],
        ),
    }
    unseen = tested | {article.id for _, articles in held_out.values() for article in articles}
    full_texts = (*nlm_chem, *read_annotated_bioc(assets / corpora.NLM_CHEM_TEST))
    titles = {_opening(article) for article in full_texts}
    sources = {"drugprot": drugprot, "bc5cdr": bc5cdr, "chemdner": training + development}
    splits = {
        NLM_CHEM: (NLM_CHEM, nlm_chem),
        "nlm-chem-dev": (NLM_CHEM, corpora.read_nlm_chem(assets).dev),
        **held_out,
        **{
            name: (name, [a for a in articles if a.id not in unseen and _opening(a) not in titles])
            for name, articles in sources.items()
        },
    }
    return {name: split for name, split in splits.items() if split[1]}


def _opening(article: Article) -> str:
    """NLM-Chem has no PubMed ids, so its articles are known by how their titles begin."""
    return "".join(filter(str.isalpha, article.text[:200].lower()))[:50]


def gold_doc(
    tokenizer: ChemTokenizer, article: Article, corpus: str | None = None
) -> tuple[Doc, list[tuple[Mention, str]]]:
    """The article with its mentions as entities, and the mentions left out, with the reason."""
    doc = tokenizer(article.text)
    doc.user_data.update({"article_id": article.id, CORPUS: corpus})
    spans = [
        doc.char_span(mention.start, mention.end, mention.label, as_kb_id(mention.ids))
        for mention in article.mentions
    ]
    # NLM-Chem does not tag the chemical in "dopamine receptor", so the gene wins here too.
    kept = filter_spans(span for span in spans if span is not None)
    doc.set_ents(kept)
    kept_objects = {id(span) for span in kept}
    return doc, [
        (mention, OFF_BOUNDARY if span is None else NESTED)
        for mention, span in zip(article.mentions, spans, strict=True)
        if id(span) not in kept_objects
    ]
