"""Answer an order with the code that the commands use."""

import io
import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from spacy.tokens import Doc

from chemid_spacy.article.model import Article
from chemid_spacy.batch.job import START, Job, Position, Stretch, Tagged, Task, end_of, read_tasks
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.batch.tally import Tally
from chemid_spacy.batch.writing import extract, facts_for, write_extracts
from chemid_spacy.formats.destinations import OutputFormat, Rows, output_format
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import Record
from chemid_spacy.formats.metadata import is_deletion
from chemid_spacy.formats.plain_text import text_article
from chemid_spacy.formats.records import InputError, attempt
from chemid_spacy.formats.results import NO_EXTRAS, Extras, article_record
from chemid_spacy.report import write_html
from chemid_spacy.report.lookup import look_up
from chemid_spacy.report.summary_page import write_page
from chemid_spacy.server.bern2 import bern2_reply
from chemid_spacy.server.orders import Link, LookUp, Options, Order, Plain, Progress, Report, Tag
from chemid_spacy.summary.corpus import page_corpus
from chemid_spacy.summary.facts import Facts, chosen_extras, find_linker
from chemid_spacy.summary.records import as_record

# A browser holds the whole review page.
MAX_REPORT_ARTICLES, MAX_REPORT_CHARACTERS = 20_000, 40_000_000
_IN_MEMORY_BYTES = 1_000_000


class _Bern2Tagger(Tagger):
    def extract(self, doc: Doc) -> Any:
        return bern2_reply(doc)


class _ReportTagger(Tagger):
    """It extracts what two commands would: the workbook's rows, and then the page's Doc."""

    def __init__(self, job: Job, extras: Extras, beside: Tagger) -> None:
        super().__init__(job, extras, beside)
        for_page = chosen_extras(OutputFormat.HTML)
        self._page_facts = facts_for(self.nlp, job.pipeline.model, for_page, OutputFormat.HTML)

    def extract(self, doc: Doc) -> Any:
        rows = extract(doc, OutputFormat.XLSX, Rows.MENTION, 1, self.extras, self.facts)
        self._page_facts.finish(doc)
        return rows, super().extract(doc)


class Answers:
    """`warnings` and `skipped` are about the order in hand."""

    def __init__(self, pipeline: Pipeline, tell: Callable[[Progress], None]) -> None:
        job = Job(pipeline, None, None, False, OutputFormat.JSONL, Rows.MENTION)
        self.pipeline, self.tell = pipeline, tell
        self.tagger = tagger = _Bern2Tagger(job, NO_EXTRAS)
        self._tagger_for = lru_cache(8)(lambda job, extras: Tagger(job, extras, tagger))
        self.warnings: list[str] = []
        self.skipped: list[str] = []

    def write(self, order: Order, file: IO[bytes]) -> None:
        match order:
            case Tag():
                self._tag(order, file)
            case Report():
                file.write(_json(self._report(order)) + b"\n")
            case Link():
                file.write(_json(self._link(order)))
            case Plain():
                [tagged] = self._tagged(self.tagger, _text_tasks([order.text], 0), Tally(), False)
                file.write(_json(tagged.extract))
            case LookUp():
                file.write(_json(look_up(self._linker, order.query)))

    @property
    def _linker(self) -> Any:
        return find_linker(self.tagger.nlp, self.pipeline.model, "this route")

    def _tag(self, order: Tag, file: IO[bytes]) -> None:
        options = order.options
        tagger = self._tagger_for(*self._settings(options, options.to or OutputFormat.JSONL))
        job, tally = tagger.job, Tally()

        def write(target: IO[bytes]) -> None:
            tagged = self._tagged(tagger, _tasks(job, order), tally, options.skip)
            shape = job.output_format, job.by, tagger.extras, tagger.facts, tagger.nlp
            write_extracts(map(tagger.unpack, tagged), target, *shape)
            if order.uploads:
                self._require_text(tally, job.output_format)

        if options.to:
            write(file)
            return
        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as lines:
            write(lines)
            lines.seek(0)
            file.write(b'{"articles":[')
            file.writelines(b"," * bool(number) + line for number, line in enumerate(lines))
        file.write(b"]," + _json({"warnings": self.warnings, "skipped": self.skipped})[1:])

    def _report(self, order: Report) -> dict[str, Any]:
        job, extras = self._settings(order.articles.options, OutputFormat.XLSX)
        tagger = _ReportTagger(replace(job, output_format=OutputFormat.HTML), extras, self.tagger)
        tasks, tally = [*_few_enough(_tasks(job, order.articles))], Tally()
        tagged = [*self._tagged(tagger, tasks, tally, True, len(tasks))]
        self._require_text(tally, OutputFormat.HTML)
        rows, facts = [each.extract[0] for each in tagged], Facts(self._linker)
        review, summary, workbook = io.StringIO(), io.StringIO(), io.BytesIO()
        docs = (tagger.unpack(replace(each, extract=each.extract[1])) for each in tagged)
        present = (doc for doc in docs if not is_deletion(doc._.meta))
        write_html(present, review, tagger.nlp, order.lookup_url)
        write_extracts(rows, workbook, OutputFormat.XLSX, job.by, extras, tagger.facts)
        articles = (replace(each.article, meta=extras.recorded(each.meta)) for each in rows)
        with page_corpus(map(as_record, map(article_record, articles)), facts) as corpus:
            write_page(corpus, summary)
        return {
            "counts": str(tally),
            "warnings": self.warnings,
            "skipped": self.skipped,
            "summary": summary.getvalue(),
            "review": review.getvalue(),
            "workbook": b64encode(workbook.getvalue()).decode(),
        }

    def _link(self, order: Link) -> dict[str, Any]:
        _, extras = self._settings(order.options, OutputFormat.JSONL)
        facts = Facts(self._linker, extras.facts)
        return {"links": [*map(facts.link, order.names)], "warnings": self.warnings}

    def _settings(self, options: Options, to: OutputFormat) -> tuple[Job, Extras]:
        to = output_format(Path(), to, options.by)
        reading = options.input_format, options.text_column, options.references
        shaping = options.keep, options.keys, options.under, options.substructure
        extras = chosen_extras(to, options.by, *shaping, bool(self.pipeline.also))
        return Job(self.pipeline, *reading, to, options.by, options.encoding), extras

    def _tagged(
        self,
        tagger: Tagger,
        tasks: Iterable[Task],
        tally: Tally,
        may_skip: bool,
        total: int | None = None,
    ) -> Iterator[Tagged]:
        for done, result in enumerate(tagger.stream(tasks), 1):
            self.tell(Progress(done, total))
            for warning in result.warnings:
                logger.warning("%s", warning)
            if result.error and not may_skip:
                raise InputError(result.error)
            if result.error:
                self.skipped.append(result.error)
            if result.article:
                tally.add(result.article)
                yield result.article

    def _require_text(self, tally: Tally, format: OutputFormat) -> None:
        if not tally.suffices_for(format):
            causes = "; ".join([*self.skipped, *self.warnings][:5])
            raise InputError(f"no article could be read: {causes or 'there are only deletions'}")


def _tasks(job: Job, order: Tag) -> Iterator[Task]:
    count = len(order.uploads)
    uploaded = read_tasks(job, order.uploads, [Stretch(START, end_of(count - 1))])
    return chain(uploaded, _text_tasks(order.texts, count))


def _text_tasks(texts: list[str], source: int) -> Iterator[Task]:
    for number, text in enumerate(texts, 1):
        article = attempt(f"text {number}", text_article, str(number), text)
        yield Position(source, 0, number), Record((0, number), "the request", article)


def _few_enough(tasks: Iterable[Task]) -> Iterator[Task]:
    characters = 0
    for count, (position, record) in enumerate(tasks, 1):
        characters += len(record.content.text) if isinstance(record.content, Article) else 0
        if count > MAX_REPORT_ARTICLES or characters > MAX_REPORT_CHARACTERS:
            raise InputError(
                f"the page takes up to {MAX_REPORT_ARTICLES:,} articles and "
                f"{MAX_REPORT_CHARACTERS:,} characters at a time; use chemid tag for more"
            )
        yield position, record


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
