"""Take the results of `chemid tag` to a file or to shards, telling the user as they pass."""

from collections.abc import Container, Iterator
from pathlib import Path

from tqdm import tqdm

from chemid_spacy.batch.drafts import Draft
from chemid_spacy.batch.job import START, Position, Result, Stretch, end_of
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.batch.progress import Inputs, settings_of
from chemid_spacy.batch.running import Run
from chemid_spacy.batch.shards import Shards, locked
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
        self._awaited = corrected_articles(tagger.nlp)

    def to_file(self, path: Path) -> None:
        tagger, job = self.tagger, self.tagger.job
        results = self._watched(self.run.results([self._rest(START)]), START)
        extracts = (tagger.unpack(result.article) for result in results if result.article)
        write_extracts(
            extracts, path, job.output_format, job.by, tagger.extras, tagger.facts, tagger.nlp
        )
        say(str(self.tally) + ("" if path == STANDARD_STREAM else f" Wrote {path}."))
        if self.skipped.count:
            say(f"Skipped {self.skipped.count:,} of the files or records; see above.")

    def to_shards(self, folder: Path, size: int) -> None:
        job, extras, inputs = self.tagger.job, self.tagger.extras, Inputs(self.sources)
        settings = settings_of(job, inputs, model_digest(self.tagger.nlp), size, extras)
        unlisted = [*self.skipped.messages]
        with locked(folder):
            shards = Shards(folder, job, inputs, settings, extras)
            progress = shards.progress
            try:
                if progress.complete and not shards.outdated:
                    say("Nothing is left to tag.")
                else:
                    self._mend(shards)
                    if not progress.complete:
                        shards.fill(self._drafts(shards), unlisted)
                    say(str(self.tally))
                shards.even_out()
            except OSError as error:
                cause = f"{error.filename or folder}: {error.strerror or error}"
                raise InputError(f"{cause}; the same command goes on from here") from None
        held = f"{counted(progress.articles, 'article')} in {counted(progress.shards, 'shard')}"
        say(f"{folder} is complete: {held}.")
        self.skipped.count = progress.skipped or len(unlisted)
        if self.skipped.count:
            listed = shards.skipped_path if progress.skipped else "above"
            say(f"Skipped {self.skipped.count:,} of the files or records; see {listed}.")

    def _mend(self, shards: Shards) -> None:
        for entry in shards.damaged:
            logger.warning("%s is damaged, and will be made again", shards.path(entry.number))
        for source in shards.retried:
            say(f"Trying {self.sources[source]} again.")
        if stretches := [entry.stretch for entry in shards.outdated]:
            # What the other files skipped is listed already.
            results = self._counted(self.run.results(stretches), stretches[0].after, shards.retried)
            shards.mend(results)

    def _drafts(self, shards: Shards) -> Iterator[Draft]:
        after = shards.progress.position
        if shards.progress.shards:
            say(f"Going on after {counted(shards.progress.articles, 'article')}.")
        if not (portions := self.run.portions(after, shards.inputs, shards.drafter)):
            results = self.run.results([self._rest(after)])
            yield from shards.drafter.cut(self._watched(results, after))
            return
        with self._bar(after) as bar:
            for done in portions:
                for result in done.results:
                    self._note(result, is_new=True)
                    self._advance(bar, result)
                yield from done.drafts
        self._close(after)

    def _rest(self, after: Position) -> Stretch:
        return Stretch(after, end_of(len(self.sources) - 1))

    def _watched(self, results: Iterator[Result], after: Position) -> Iterator[Result]:
        yield from self._counted(results, after, range(len(self.sources)))
        self._close(after)

    def _counted(
        self, results: Iterator[Result], after: Position, new_sources: Container[int]
    ) -> Iterator[Result]:
        with self._bar(after) as bar:
            for result in results:
                self._note(result, result.position.source in new_sources)
                yield result
                self._advance(bar, result)

    def _bar(self, after: Position) -> tqdm:
        total, done = len(self.sources), after.source
        return tqdm(total=total, initial=done, unit="file", disable=None, leave=False, miniters=0)

    def _advance(self, bar: tqdm, result: Result) -> None:
        bar.set_postfix_str(counted(self.tally.articles, "article"), refresh=False)
        bar.update(result.position.source - bar.n)

    def _note(self, result: Result, is_new: bool) -> None:
        for warning in result.warnings:
            logger.warning("%s", warning)
        if result.error and is_new:
            self.skipped(InputError(result.error))
        if result.article:
            self._awaited.pop(result.article.id, None)
            self.tally.add(result.article, self.sources[result.position.source])
            if len(self._columns) < _MAX_COLUMNS_NOTED:
                self._columns |= dict.fromkeys(result.article.columns, True)

    def _close(self, after: Position) -> None:
        if after == START and not self.tally.suffices_for(self.tagger.job.output_format):
            raise InputError("no article could be read, so nothing was written")
        if self._awaited and after == START:
            name, where = next(iter(self._awaited.items()))
            absent = f"{counted(len(self._awaited), 'article')} not in the input, such as {name}"
            logger.warning("%s: corrections are not applied to %s", where, absent)
        self._warn_of_empty_columns()

    def _warn_of_empty_columns(self) -> None:
        for name in self.tagger.extras.keep if self.tally.articles else ():
            if not value_of(self._columns, name):
                present = ", ".join(self._columns) or "nothing but their text"
                logger.warning("--keep %s: no article has that; they have %.500s", name, present)
