"""Draw docs/compounds.svg: samples/synthesis.txt, and the compounds that are found in it.

python benchmarks/compound_picture.py, with the structures extra
"""

import textwrap
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

import spacy
from spacy.tokens import Doc, Span

from chemid_spacy.structures.drawing import draw

ROOT = Path(__file__).parents[1]
WIDTH, HEIGHT, PAPER, COLUMNS = 1060, 400, 340, 3
CELL_WIDTH, CELL_HEIGHT = (WIDTH - PAPER - 40) // COLUMNS, HEIGHT // 2 - 10
NEW, LISTED = "#b3401a", "#1a5fb4"


def colour(entity: Span) -> str:
    return LISTED if entity._.is_listed else NEW


def paper(doc: Doc) -> Iterator[str]:
    drawn = [entity for entity in doc.ents if entity._.smiles]
    colours = {at: colour(e) for e in drawn for at in range(e.start_char, e.end_char)}
    yield f'<rect x="10" y="10" width="{PAPER - 10}" height="{HEIGHT - 20}" fill="#f6f5f1"/>'
    at, y = 0, 44
    for paragraph in doc.text.split("\n\n"):
        for line in textwrap.wrap(paragraph, 42):
            at = doc.text.index(line, at)
            runs = groupby(enumerate(line, at), lambda each: colours.get(each[0], "#222"))
            parts = ((fill, escape("".join(letter for _, letter in run))) for fill, run in runs)
            spans = "".join(f'<tspan fill="{fill}">{text}</tspan>' for fill, text in parts)
            yield f'<text x="26" y="{y}" font-family="serif" font-size="13.5">{spans}</text>'
            at, y = at + len(line), y + 23
        y += 14
    yield f'<path d="M{PAPER + 8} 200h24m-8-7l8 7l-8 7" fill="none" stroke="#666"/>'


def compounds(doc: Doc) -> Iterator[str]:
    first = {e._.inchikey: e for e in reversed(doc.ents) if e._.smiles}
    ordered = sorted(first.values(), key=lambda entity: (entity._.is_listed, entity.start))
    for number, entity in enumerate(ordered):
        x, y = PAPER + 40 + number % COLUMNS * CELL_WIDTH, 10 + number // COLUMNS * CELL_HEIGHT
        if not (drawing := draw(entity._.smiles)):
            continue
        width, height = drawing["size"]
        scale = min(0.75, (CELL_WIDTH - 20) / width, (CELL_HEIGHT - 50) / height)
        left, top = (
            x + (CELL_WIDTH - width * scale) / 2,
            y + (CELL_HEIGHT - 40 - height * scale) / 2,
        )
        yield f'<g transform="translate({left:.0f} {top:.0f}) scale({scale:.2f})">'
        yield f'<path d="{drawing["lines"]}" fill="none" stroke="#222" stroke-width="1.5"/>'
        yield f'<path d="{drawing["wedges"]}"/>'
        for size, letters, xs, ys in drawing["letters"]:
            yield f'<text font-size="{size}" x="{xs}" y="{ys}">{escape(letters)}</text>'
        about = entity.kb_id_ if entity._.is_listed else "not listed"
        yield (
            f'</g><text x="{x + CELL_WIDTH // 2}" y="{y + CELL_HEIGHT - 20}" font-size="13" '
            f'text-anchor="middle"><tspan font-weight="bold" fill="{colour(entity)}">'
            f"{escape(entity._.compound_label or entity.text)}</tspan> · {about}</text>"
        )


def main() -> None:
    nlp = spacy.load("en_chemid")
    nlp.add_pipe("chem_structures")
    doc = nlp((ROOT / "samples/synthesis.txt").read_text(encoding="utf-8").strip())
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="#222" '
        'font-family="sans-serif"><rect width="100%" height="100%" fill="#fff"/>'
    )
    lines = [opening, *paper(doc), *compounds(doc), "</svg>\n"]
    (ROOT / "docs/compounds.svg").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
