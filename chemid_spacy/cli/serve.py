"""`chemid serve`."""

from importlib.util import find_spec
from typing import Annotated

import typer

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
from chemid_spacy.cli.messages import say, user_errors
from chemid_spacy.cli.options import refuse_pipes
from chemid_spacy.formats.records import InputError


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs --token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            "--token", metavar="SECRET", envvar="CHEMID_TOKEN", help="Every request must give it."
        ),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Processes that tag. Default: one for each core, up to 4."
        ),
    ] = None,
    max_mb: Annotated[
        int, typer.Option(metavar="N", min=1, help="The largest request, in megabytes.")
    ] = 100,
    model: Model = DEFAULT_MODEL,
    vocabulary: Vocabularies = None,
    block_list: BlockLists = None,
    threshold: Threshold = None,
    corrections: Corrections = None,
    also: Also = None,
) -> None:
    """Tag and link over HTTP, and from a page in the browser."""
    with user_errors():
        if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
            raise InputError('chemid serve needs the server extra: pip install "en_chemid[server]"')
        from chemid_spacy.server.running import loaded_server, open_port

        pipeline = chosen_pipeline(model, vocabulary, block_list, threshold, corrections, also)
        refuse_pipes(pipeline.tables, "chemid serve")
        with (
            open_port(host, port, token) as listener,
            loaded_server(pipeline, workers, token, max_mb * 10**6) as server,
        ):
            name = f"[{host}]" if ":" in host else host
            say(f"Open http://{name}:{listener.getsockname()[1]} in a browser. Ctrl-C stops.")
            server.run([listener])
