"""Tag one record at a time. Every way of running a job goes through here."""

from contextlib import ExitStack
from typing import Any

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import Article
from chemid_spacy.batch.job import Job, Result, Tagged, Task
from chemid_spacy.batch.writing import NEED_DOCS, extract
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras
from chemid_spacy.pipes.conversion import article_to_doc
from chemid_spacy.pipes.corrections import problems_of
from chemid_spacy.pipes.extensions import mentions_of
from chemid_spacy.summary.facts import Facts, find_linker

_ARTICLES_PER_MEMORY_ZONE = 200


class Tagger:
    def __init__(self, job: Job, extras: Extras) -> None:
        self.job, self.extras, self.nlp = job, extras, job.pipeline.load()
        linker = None
        if extras.facts or extras.under:
            linker = find_linker(self.nlp, job.pipeline.model, "--with or --under")
        self.facts = Facts(linker, extras.facts, extras.under)
        self._zone, self._count = ExitStack(), 0

    def __reduce__(self) -> tuple[type, tuple[Job, Extras]]:
        """A forked worker shares this pipeline's memory; a spawned one loads its own."""
        return Tagger, (self.job, self.extras)

    def __call__(self, task: Task) -> Result:
        position, record = task
        content, warnings = record.content, list(record.warnings)
        outcome = self._tag(content, warnings) if isinstance(content, Article) else content
        if isinstance(outcome, InputError):
            return Result(position, warnings, error=f"{record.where}: {outcome}")
        return Result(position, warnings, article=None if isinstance(outcome, str) else outcome)

    def unpack(self, article: Tagged) -> Any:
        """The writer's extract, in the process that writes."""
        if self.job.output_format in NEED_DOCS:
            return next(DocBin().from_bytes(article.extract).get_docs(Vocab()))
        return article.extract

    def _tag(self, article: Article, warnings: list[str]) -> Tagged | InputError:
        if self._count % _ARTICLES_PER_MEMORY_ZONE == 0:
            # Forget the words seen so far, or the vocabulary would grow without end.
            self._zone.close()
            self._zone.enter_context(self.nlp.memory_zone())
        self._count += 1
        doc = article_to_doc(article, self.nlp, self.job.references)
        if isinstance(doc, InputError):
            return doc
        doc = self.nlp(doc)
        warnings += problems_of(doc)
        if self.extras.under:
            doc.ents = tuple(e for e in doc.ents if self.facts.admits(parse_ids(e.kb_id_)))
        extracted = extract(doc, self.job.output_format, self.job.by, 1, self.extras, self.facts)
        if self.job.output_format in NEED_DOCS:
            extracted = DocBin(docs=[extracted], store_user_data=True).to_bytes()
        return Tagged(article.id, [mention.ids for mention in mentions_of(doc)], extracted)
