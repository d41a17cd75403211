"""Tag records in batches. Every way of running a job goes through here."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from chemid_spacy.article.model import Article
from chemid_spacy.batch.job import Job, Result, Tagged, Task, in_batches
from chemid_spacy.batch.writing import NEED_DOCS, extract, facts_for
from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras
from chemid_spacy.pipes.conversion import article_to_doc
from chemid_spacy.pipes.corrections import problems_of
from chemid_spacy.pipes.extensions import mentions_of

_CHARACTERS_PER_MEMORY_ZONE = 500_000
# A few full texts, so that the network seldom waits for the next batch.
_CHARACTERS_AT_ONCE = 120_000


class _Zone(ExitStack):
    characters = 0
    is_open = False


class Tagger:
    def __init__(self, job: Job, extras: Extras, beside: "Tagger | None" = None) -> None:
        """It shares the pipeline of `beside`, if that is given."""
        self.job, self.extras = job, extras
        self.nlp: Language = beside.nlp if beside else job.pipeline.load()
        self._zone: _Zone = beside._zone if beside else _Zone()
        self.facts = facts_for(self.nlp, job.pipeline.model, extras, job.output_format)

    def __reduce__(self) -> tuple[type, tuple[Job, Extras]]:
        """A forked worker shares this pipeline's memory; a spawned one loads its own."""
        return Tagger, (self.job, self.extras)

    def __call__(self, tasks: Sequence[Task]) -> list[Result]:
        return [*self._results(tasks)]

    def stream(self, tasks: Iterable[Task]) -> Iterator[Result]:
        return chain.from_iterable(map(self._results, in_batches(tasks, _CHARACTERS_AT_ONCE)))

    def _results(self, tasks: Sequence[Task]) -> Iterator[Result]:
        if self._zone.characters >= _CHARACTERS_PER_MEMORY_ZONE:
            # Forget the words seen so far, or the vocabulary would grow without end.
            self._zone.close()
            self._zone.characters, self._zone.is_open = 0, False
        if not self._zone.is_open and tasks:
            self._zone.enter_context(self.nlp.memory_zone())
            self._zone.is_open = True
        articles = (record.content for _, record in tasks if isinstance(record.content, Article))
        self._zone.characters += sum(len(article.text) for article in articles)
        contents = [
            article_to_doc(record.content, self.nlp, self.job.references)
            if isinstance(record.content, Article)
            else record.content
            for _, record in tasks
        ]
        docs = [content for content in contents if isinstance(content, Doc)]
        # In a batch, the network reads the next text while this one is judged and linked.
        tagged = self.nlp.pipe(docs, batch_size=len(docs) or 1)
        for (position, record), content in zip(tasks, contents, strict=True):
            error = f"{record.where}: {content}" if isinstance(content, InputError) else None
            warnings, article = record.warnings, None
            if isinstance(content, Doc):
                warnings += problems_of(doc := next(tagged))
                article = self._extracted(doc)
            yield Result(position, warnings, error, article)
        # This ends the network's threads.
        next(tagged, None)

    def extract(self, doc: Doc) -> Any:
        """It must not hold the Doc, whose words are forgotten with their memory zone."""
        extracted = extract(doc, self.job.output_format, self.job.by, 1, self.extras, self.facts)
        if self.job.output_format in NEED_DOCS:
            return DocBin(docs=[extracted], store_user_data=True).to_bytes()
        return extracted

    def unpack(self, article: Tagged) -> Any:
        """The writer's extract, in the process that writes."""
        if self.job.output_format in NEED_DOCS:
            return next(DocBin().from_bytes(article.extract).get_docs(Vocab()))
        return article.extract

    def _extracted(self, doc: Doc) -> Tagged:
        self.facts.finish(doc)
        meta, links = doc._.meta, [mention.ids for mention in mentions_of(doc)]
        return Tagged(
            doc._.article_id,
            links,
            self.extract(doc),
            has_text=any(not token.is_space for token in doc),
            columns=tuple(key for key in meta if self.extras.keep and meta[key] is not None),
            may_be_revised="pubmed_version" in meta,
            is_deletion=is_deletion(meta),
        )
