"""`chemid tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chemid_spacy.batch.job import Job
from chemid_spacy.batch.ray_session import check_ray
from chemid_spacy.batch.released_inputs import extras_as_begun, sources_as_begun
from chemid_spacy.cli.loading import (
    DEFAULT_MODEL,
    Also,
    BlockLists,
    Corrections,
    Model,
    Threshold,
    Vocabularies,
    chosen_pipeline,
)
from chemid_spacy.cli.messages import SOME_SKIPPED, Skipped, user_errors
from chemid_spacy.cli.options import (
    Encoding,
    Substructure,
    Under,
    With,
    check_actions,
    check_output,
    check_outside,
    fact_keys,
    listed,
    refuse_pipes,
)
from chemid_spacy.formats.destinations import OutputFormat, Rows, output_format
from chemid_spacy.formats.inputs import find_sources
from chemid_spacy.formats.kinds import InputFormat
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import STANDARD_STREAM, extension
from chemid_spacy.summary.facts import chosen_extras

_CORPORA = "Whole corpora"


def tag(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT", readable=False, help="Files, folders, or - for standard input."
        ),
    ] = None,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            readable=False,
            help="A file, a folder for --shard-size, or - for standard output.",
        ),
    ] = STANDARD_STREAM,
    to: Annotated[
        OutputFormat | None,
        typer.Option(help="The output format. Default: by OUT's extension, or tsv."),
    ] = None,
    by: Annotated[Rows, typer.Option(help="What a row of a table stands for.")] = Rows.MENTION,
    input_format: Annotated[
        InputFormat | None,
        typer.Option("--from", help="The input format. Default: by extension and content."),
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column or JSON key with the text.")
    ] = None,
    references: Annotated[
        bool, typer.Option("--references", help="Tag reference lists too.")
    ] = False,
    model: Model = DEFAULT_MODEL,
    vocabulary: Vocabularies = None,
    block_list: BlockLists = None,
    threshold: Threshold = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Processes that tag. Default: 1, or on Ray one for each core.",
            rich_help_panel=_CORPORA,
        ),
    ] = None,
    shard_size: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Make OUT a folder of files of N articles. A stopped run goes on from the last.",
            rich_help_panel=_CORPORA,
        ),
    ] = None,
    ray: Annotated[
        bool,
        typer.Option(
            "--ray", help="Run on Ray, started on this machine.", rich_help_panel=_CORPORA
        ),
    ] = False,
    ray_address: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT", help="Run on this Ray cluster.", rich_help_panel=_CORPORA
        ),
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Tag on the first CUDA GPU.")] = False,
    encoding: Encoding = None,
    corrections: Corrections = None,
    also: Also = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMNS",
            help="Add the article's year, journal or any input column to each row.",
        ),
    ] = None,
    with_: With = None,
    under: Under = None,
    substructure: Substructure = None,
) -> None:
    """Tag the chemicals in files, folders or standard input."""
    skipped, ray = Skipped(), ray or ray_address is not None
    with user_errors(output):
        if not inputs and sys.stdin.isatty():
            raise InputError("name a file or folder to tag, or pipe text in")
        if gpu and (ray or (workers or 1) > 1):
            raise InputError("--gpu runs in one process: leave out --workers and --ray")
        inputs = inputs or [STANDARD_STREAM]
        to = _shard_format(output, to, by) if shard_size else _file_format(output, to, by)
        filters = under or (), substructure or ()
        extras = chosen_extras(to, by, listed(keep), fact_keys(with_), *filters, bool(also))
        sources = find_sources(inputs, skipped)
        pipeline = chosen_pipeline(model, vocabulary, block_list, threshold, corrections, also, gpu)
        paths = [*(source.path for source in sources), *pipeline.tables]
        check_output(output, to, paths)
        check_outside(output, inputs, bool(shard_size))
        if shard_size or ray:
            refuse_pipes(paths, "--shard-size" if shard_size else "--ray")
        if ray:
            check_ray(ray_address)
        job = Job(pipeline, input_format, text_column, references, to, by, encoding)
        if shard_size:
            sources = sources_as_begun(inputs, sources, output)
            extras = extras_as_begun(extras, output)

        from chemid_spacy.batch.running import on_ray, on_this_machine
        from chemid_spacy.batch.tagger import Tagger
        from chemid_spacy.cli.tag_output import TagOutput

        tagger = Tagger(job, extras)
        check_actions(tagger.facts, model)
        with (
            on_ray(tagger, sources, workers, ray_address)
            if ray
            else on_this_machine(tagger, sources, workers or 1)
        ) as run:
            destination = TagOutput(tagger, sources, run, skipped)
            if shard_size:
                destination.to_shards(output, shard_size)
            else:
                destination.to_file(output)
    if skipped.count:
        raise typer.Exit(SOME_SKIPPED)


def _file_format(output: Path, to: OutputFormat | None, by: Rows) -> OutputFormat:
    if not to and output != STANDARD_STREAM and not extension(output):
        raise InputError(
            f"{output}: name the format with --to, or give --shard-size for a folder of shards"
        )
    return output_format(output, to, by)


def _shard_format(folder: Path, to: OutputFormat | None, by: Rows) -> OutputFormat:
    if folder == STANDARD_STREAM:
        raise InputError("--shard-size needs a folder; name it with -o")
    to = to or (OutputFormat.PARQUET if extension(folder) == ".parquet" else OutputFormat.JSONL)
    if to not in (OutputFormat.JSONL, OutputFormat.PARQUET):
        raise InputError(f"shards are jsonl or parquet, not {to}")
    return output_format(folder, to, by)
