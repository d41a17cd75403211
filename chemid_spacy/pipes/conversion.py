"""Turn an Article into a Doc, and a tagged Doc back into an Article."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import LABELS, Article, Mention, without_references
from chemid_spacy.formats.plain_text import text_article
from chemid_spacy.formats.records import InputError
from chemid_spacy.pipes.extensions import MARKS_KEY, passages_of
from chemid_spacy.pipes.text import doc_text

_BIOC_KEY = "chemid_bioc"


def article_to_doc(article: Article, nlp: Language, references: bool) -> Doc | InputError:
    article = article if references else without_references(article)
    if len(article.text) > nlp.max_length:
        limit = f"the pipeline's max_length of {nlp.max_length:,} characters"
        return InputError(f"article {article.id}: longer than {limit}")
    doc = nlp.make_doc(article.text)
    doc._.article_id = article.id
    doc._.passages = [vars(passage).copy() for passage in article.passages]
    if article.meta:
        doc._.meta = dict(article.meta)
    if article.marks:
        doc.user_data[MARKS_KEY] = [list(mark) for mark in article.marks]
    if article.bioc:
        doc.user_data[_BIOC_KEY] = article.bioc
    return doc


def doc_to_article(doc: Doc, number: int) -> Article:
    """A Doc made from a string has no id or passages: it gets its number and its paragraphs."""
    article_id = str(number if doc._.article_id is None else doc._.article_id)
    if doc._.passages is None:
        article = text_article(article_id, doc_text(doc))
    else:
        article = Article(article_id, doc_text(doc), passages_of(doc))
    mentions = tuple(
        Mention(
            entity.start_char,
            entity.end_char,
            entity.label_,
            parse_ids(entity.kb_id_),
            entity._.chem_name,
            None if entity._.link_score is None else round(float(entity._.link_score), 4),
            entity._.link_match,
        )
        for entity in doc.ents
        if entity.label_ in LABELS
    )
    return replace(article, mentions=mentions, meta=doc._.meta, bioc=doc.user_data.get(_BIOC_KEY))
