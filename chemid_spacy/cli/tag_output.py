"""Take the results of `chemid tag` to a file or to shards, telling the user as they pass."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from chemid_spacy.batch.job import START, Position, Result
from chemid_spacy.batch.ledger import Stretch
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.batch.progress import settings_of
from chemid_spacy.batch.running import Run
from chemid_spacy.batch.shards import open_shards
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.batch.tally import Tally
from chemid_spacy.batch.writing import write_extracts
from chemid_spacy.cli.messages import Skipped, counted, say
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import value_of
from chemid_spacy.formats.streams import STANDARD_STREAM
from chemid_spacy.pipes.corrections import corrected_articles

_MAX_COLUMNS_NOTED = 10_000


class TagOutput:
    def __init__(self, tagger: Tagger, sources: list[Source], run: Run, skipped: Skipped) -> None:
        self.tagger, self.sources, self.run, self.skipped = tagger, sources, run, skipped
        self.tally = Tally()
        self._columns: dict[str, object] = {}

    def to_file(self, path: Path) -> None:
        tagger, job = self.tagger, self.tagger.job
        extracts = (tagger.unpack(r.article) for r in self._results(START) if r.article)
        write_extracts(
            extracts, path, job.output_format, job.by, tagger.extras, tagger.facts, tagger.nlp
        )
        say(self._summary() + ("" if path == STANDARD_STREAM else f" Wrote {path}."))
        if self.skipped.count:
            say(f"Skipped {self.skipped.count:,} of the files or records; see above.")

    def to_shards(self, folder: Path, size: int) -> None:
        job, extras = self.tagger.job, self.tagger.extras
        settings = settings_of(job, self.sources, model_digest(self.tagger.nlp), size, extras)
        with open_shards(folder, settings, extras) as shards:
            progress = shards.progress
            self.skipped.count += progress.skipped
            for entry in shards.damaged:
                logger.warning("%s is damaged, and will be made again", shards.path(entry.number))
            if progress.complete and not shards.damaged:
                say("Nothing is left to tag.")
            else:
                if progress.shards and not progress.complete:
                    say(f"Going on after {counted(progress.articles, 'article')}.")
                after = None if progress.complete else progress.position
                try:
                    shards.fill(self._results(after, [entry.stretch for entry in shards.damaged]))
                except OSError as error:
                    cause = f"{error.filename or folder}: {error.strerror or error}"
                    raise InputError(f"{cause}; the same command goes on from here") from None
                say(self._summary())
        held = f"{counted(progress.articles, 'article')} in {counted(progress.shards, 'shard')}"
        say(f"{folder} is complete: {held}.")
        if self.skipped.count:
            listed = shards.skipped_path if progress.skipped else "above"
            say(f"Skipped {self.skipped.count:,} of the files or records; see {listed}.")

    def _results(self, after: Position | None, again: Sequence[Stretch] = ()) -> Iterator[Result]:
        total, done = len(self.sources), (again[0].after if again else after or START).source
        awaited = corrected_articles(self.tagger.nlp)
        with tqdm(
            total=total, initial=done, unit="file", disable=None, leave=False, miniters=0
        ) as bar:
            for result in self.run(after, again):
                for warning in result.warnings:
                    logger.warning("%s", warning)
                # What a damaged shard skipped is counted already.
                if result.error and not (again and result.position <= again[-1].until):
                    self.skipped(InputError(result.error))
                if result.article:
                    awaited.pop(result.article.id, None)
                    self.tally.add(result.article, self.sources[result.position.source])
                    self._note_columns(result.article.extract)
                yield result
                bar.set_postfix_str(counted(self.tally.articles, "article"), refresh=False)
                bar.update(result.position.source - bar.n)
        if self.skipped.count and not self.tally.articles and after == START:
            raise InputError("no article could be read, so nothing was written")
        if awaited and after == START:
            name, where = next(iter(awaited.items()))
            absent = f"{counted(len(awaited), 'article')} not in the input, such as {name}"
            logger.warning("%s: corrections are not applied to %s", where, absent)
        self._warn_of_empty_columns()

    def _note_columns(self, extract: Any) -> None:
        if self.tagger.extras.keep and len(self._columns) < _MAX_COLUMNS_NOTED:
            self._columns |= {key: True for key, value in extract.meta.items() if value is not None}

    def _warn_of_empty_columns(self) -> None:
        for name in self.tagger.extras.keep if self.tally.articles else ():
            if not value_of(self._columns, name):
                present = ", ".join(self._columns) or "nothing but their text"
                logger.warning("--keep %s: no article has that; they have %.500s", name, present)

    def _summary(self) -> str:
        tally = self.tally
        return (
            f"{counted(tally.articles, 'article')}: {counted(tally.mentions, 'mention')}, "
            f"{tally.linked:,} linked to {counted(len(tally.concepts), 'chemical')}."
        )
