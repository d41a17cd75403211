"""List what a program can rely on, in whichever version of the package is installed."""

import inspect
from enum import EnumType
from importlib import import_module
from importlib.metadata import distribution
from typing import get_args, get_type_hints

import spacy
import srsly
import typer
from spacy.tokens.underscore import Underscore

from chemid_spacy.cli.main import app


def settings(project):
    """One line for each factory, registry name, config key, extension, command and flag."""
    return sorted({*_spacy_names(), *_extensions(), *_commands(), *_workflow(project)})


def _spacy_names():
    for point in distribution("en_chemid").entry_points:
        yield f"{point.group} {point.name}"
        if point.group == "spacy_factories":
            point.load()
            keys = spacy.Language.get_factory_meta(point.name).default_config or ()
        elif point.group.startswith("spacy_"):
            keys = inspect.signature(point.load()).parameters
        else:
            keys = ()
        yield from (f"{point.group} {point.name} {key}" for key in keys)


def _extensions():
    import_module("chemid_spacy.pipes.extensions")
    yield from (f"doc._.{name}" for name in Underscore.doc_extensions)
    yield from (f"span._.{name}" for name in Underscore.span_extensions)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"chemid {name}"
        hints = get_type_hints(command.callback)
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag.startswith("-")]
            yield from (f"chemid {name} {flag}" for flag in flags)
            for kind in (hint := hints.get(parameter.name), *get_args(hint)):
                if flags and isinstance(kind, EnumType):
                    yield from (f"chemid {name} {flags[0]} {choice.value}" for choice in kind)


def _workflow(project):
    recipe = srsly.read_yaml(project / "project.yml")
    names = [*recipe["workflows"], *(command["name"] for command in recipe["commands"])]
    yield from (f"spacy project run {name}" for name in names)
    yield from (f"spacy project run --vars.{name}" for name in recipe["vars"])
    extras = distribution("en_chemid").metadata.get_all("Provides-Extra")
    yield from (f"extra {name}" for name in extras)
