"""Imports point down the layers and never back."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "chemid_spacy"
LAYERS = [
    {"cli"},
    {"server"},
    {"batch", "training"},
    {"report", "summary", "evaluation"},
    {"pipes"},
    {"tagging", "linking", "structures"},
    {"lexicon", "formats"},
    {"chemistry"},
    {"text"},
    {"article"},
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}


def imports():
    """(file, its folder, the folder or loose module that it imports), also inside functions."""
    for path in PACKAGE.glob("*/**/*.py"):
        folder = path.relative_to(PACKAGE).parts[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for parts in ((prefix + alias.name).split(".") for alias in node.names):
                    if parts[0] == PACKAGE.name and parts[1] != folder:
                        yield path, folder, parts[1]


def test_no_import_points_up():
    assert [(p, other) for p, own, other in imports() if DEPTH.get(other, -1) < DEPTH[own]] == []


def test_folders_of_one_layer_make_no_cycle():
    graph = TopologicalSorter()
    for _, own, other in imports():
        graph.add(own, other)
    assert list(graph.static_order())[-1] == "cli"


def test_no_module_lies_outside_the_layers():
    loose = {path.stem for path in PACKAGE.glob("*.py")}
    assert loose == {"__init__"}
