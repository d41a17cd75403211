"""The `chem_corrections` component, which runs last so that it changes nothing else."""

import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.article.corrections.anchors import WHOLE_ARTICLE, find_place, text_digest
from chemid_spacy.article.corrections.applying import (
    Placed,
    apply_corrections,
    conflicts_in,
    whole_words,
)
from chemid_spacy.article.corrections.lines import (
    VOCABULARY,
    Correction,
    merged,
    parse_correction,
    read_corrections,
)
from chemid_spacy.article.identifiers import NIL
from chemid_spacy.formats.inputs import logger
from chemid_spacy.pipes.corrections_entities import rewrite_entities
from chemid_spacy.pipes.extensions import mentions_of
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.pipes.lexicons import linker_of
from chemid_spacy.pipes.storage import StoredComponent
from chemid_spacy.pipes.text import doc_text

FACTORY = "chem_corrections"
# What the review page needs to show this Doc's corrections, and to undo them.
REVIEW_KEY = "chemid_review"
# Beside the Doc, so that a stored one has no paths of files and no names from other texts.
_problems: WeakKeyDictionary[Doc, list[str]] = WeakKeyDictionary()


def add_corrections(
    nlp: Language, paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
) -> None:
    """Make the pipeline apply the files that the review page saved. Raises ValueError."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = {Path(path): read_corrections(Path(path)) for path in listed}
    linker = linker_in(nlp)
    for path, corrections in files.items():
        _add_vocabulary_rows(nlp, path, corrections)
    corrector = corrector_of(nlp) or cast(Corrector, nlp.add_pipe(FACTORY))
    added = [correction for corrections in files.values() for correction in corrections]
    corrections, conflicts = merged([*corrector.corrections, *added])
    for conflict in conflicts:
        logger.warning("%s", conflict)
    corrector.hold(corrections, _names(linker, corrections) if linker else {})


def corrector_of(nlp: Language) -> "Corrector | None":
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, Corrector)), None)


def linker_in(nlp: Language) -> HybridLinker | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, HybridLinker)), None)


def corrected_articles(nlp: Language) -> dict[str, str]:
    """The id of each article that the pipeline has corrections for, and where the first stands."""
    corrector = corrector_of(nlp)
    by_article = corrector.by_article.items() if corrector else ()
    return {article: own[0].where for article, own in by_article if article is not None}


def problems_of(doc: Doc) -> list[str]:
    """A message for each of the Doc's corrections that does not fit, or contradicts another."""
    return list(_problems.get(doc, ()))


@Language.factory(FACTORY, requires=["doc.ents"], assigns=["doc.ents", "token.ent_kb_id"])
def make_corrector(nlp: Language, name: str) -> "Corrector":
    return Corrector(nlp, name)


class Corrector(StoredComponent):
    """Applies a curator's corrections to the linked mentions."""

    factory = FACTORY
    _has_data = True
    # A worker process leaves the telling to the one that writes.
    logs_problems = True

    def __init__(self, nlp: Language, name: str = FACTORY) -> None:
        self.nlp, self.name = nlp, name
        self.hold([], {})

    def hold(self, corrections: Sequence[Correction], names: Mapping[str, str]) -> None:
        """`names` has the preferred name of each id that the corrections give."""
        self.corrections, self.names = list(corrections), dict(names)
        self.by_article: dict[str | None, list[Correction]] = defaultdict(list)
        for correction in corrections:
            if correction.action != VOCABULARY:
                self.by_article[correction.article].append(correction)
        self._numbers = {each.source: number for number, each in enumerate(corrections)}

    def __call__(self, doc: Doc) -> Doc:
        text = doc_text(doc)
        digest = text_digest(text)
        article = digest if doc._.article_id is None else str(doc._.article_id)
        tagged = mentions_of(doc)
        spelled = {text[mention.start : mention.end] for mention in tagged}
        found = [
            *(
                (c, WHOLE_ARTICLE)
                for c in self.by_article.get(None, ())
                if _may_apply(c, text, spelled)
            ),
            *((c, find_place(c, text, digest)) for c in self.by_article.get(article, ())),
        ]
        placed: list[Placed] = [(correction, place) for correction, place in found if place]
        misfits = [correction for correction, place in found if not place]
        problems = _problems[doc] = [*map(_misfit, misfits), *conflicts_in(placed)]
        reviewed = apply_corrections(text, tagged, placed)
        doc.user_data[REVIEW_KEY] = {
            "lines": [[correction.source, place] for correction, place in placed],
            "numbers": [self._numbers[correction.source] for correction, _ in placed],
            # The line itself may quote another text, and a Doc or a page may be passed on.
            "misfits": [[self._numbers[correction.source], article] for correction in misfits],
            "total": len(self._numbers),
            **rewrite_entities(doc, text, reviewed, self.names, linker_in(self.nlp)),
        }
        for problem in problems if self.logs_problems else ():
            logger.warning("%s", problem)
        return doc

    def _dump(self) -> dict[str, bytes]:
        lines = [[correction.source, correction.where] for correction in self.corrections]
        return {"corrections.json": json.dumps({"lines": lines, "names": self.names}).encode()}

    def _restore(self, files: Mapping[str, bytes], version: int) -> None:
        stored = json.loads(files["corrections.json"])
        self.hold([parse_correction(*line) for line in stored["lines"]], stored["names"])


def _may_apply(rule: Correction, text: str, spelled: Container[str]) -> bool:
    """A name that only lies inside another word is none of this article's business."""
    return rule.text in spelled or (rule.text in text and any(whole_words(rule.text, text)))


def _misfit(correction: Correction) -> str:
    anchor = correction.anchor
    needs_same_text = anchor.digest and anchor.before is None and anchor.after is None
    cause = "it was made on another text" if needs_same_text else "no one place fits it"
    return f"{correction.where}: {correction.subject} is not applied, since {cause}"


def _add_vocabulary_rows(nlp: Language, path: Path, corrections: Sequence[Correction]) -> None:
    """Through a copy that holds only those rows, each on the line that it had."""
    rows = {int(c.where.split()[-1]): c.source for c in corrections if c.action == VOCABULARY}
    if not rows:
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "rows.jsonl"
        copy.write_text("\n".join(rows.get(n + 1, "") for n in range(max(rows))), encoding="utf-8")
        try:
            linker_of(nlp).add_vocabulary(copy)
        except ValueError as error:
            raise ValueError(str(error).replace(str(copy), str(path))) from None


def _names(linker: HybridLinker, corrections: Sequence[Correction]) -> dict[str, str]:
    users = {
        concept_id: correction
        for correction in corrections
        if correction.action != VOCABULARY
        for ids in (correction.ids, *(mention.ids for mention in correction.mentions))
        for concept_id in ids
        if concept_id != NIL
    }
    names = {}
    for concept_id, correction in users.items():
        if concept := linker.concept(concept_id):
            names[concept_id] = concept.name
        elif concept_id.upper().startswith("MESH:") or ":" not in concept_id:
            logger.warning("%s: the lexicon has no %s", correction.where, concept_id)
    return names
