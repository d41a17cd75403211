"""Say which pipeline to run, in a form that another process can load."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chemid_spacy.article.corrections.lines import holds_scoped_lines
from chemid_spacy.formats.records import InputError

if TYPE_CHECKING:
    from spacy.language import Language

_LINKER = "hybrid_linker"


@dataclass(frozen=True)
class Pipeline:
    model: str
    vocabularies: tuple[Path, ...]
    block_lists: tuple[Path, ...]
    threshold: float | None
    gpu: bool = False
    corrections: tuple[Path, ...] = ()
    also: tuple[str, ...] = ()

    @property
    def tables(self) -> tuple[Path, ...]:
        return self.vocabularies + self.block_lists + self.corrections

    def load(self) -> "Language":
        """Raises InputError or OSError."""
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"--threshold must be from 0 to 1, not {self.threshold}")
        import spacy

        from chemid_spacy.pipes.corrections import corrector_of

        try:
            nlp = spacy.load(self.model)
        except (OSError, ValueError, AttributeError) as error:
            raise InputError(f"cannot load the pipeline {self.model}: {error}") from None
        try:
            self._customize(nlp)
        except ValueError as error:
            raise InputError(str(error)) from None
        if corrector := corrector_of(nlp):
            corrector.logs_problems = False
        if self.gpu:
            from chemid_spacy.pipes.gpu import use_gpu

            try:
                use_gpu(nlp)
            except RuntimeError as error:
                raise InputError(str(error)) from None
        return nlp

    def _customize(self, nlp: "Language") -> None:
        from chemid_spacy.pipes.corrections import add_corrections

        # The review page's file used to be a vocabulary, and scripts still pass it as one.
        saved = [path for path in self.vocabularies if holds_scoped_lines(path)]
        vocabularies = [path for path in self.vocabularies if path not in saved]
        for path in filter(holds_scoped_lines, self.block_lists):
            raise InputError(f"{path} holds corrections: pass it with --corrections")
        if vocabularies or self.block_lists or self.threshold is not None or self.also:
            self._set_linker(nlp, vocabularies)
        if saved or self.corrections:
            add_corrections(nlp, [*saved, *self.corrections])

    def _set_linker(self, nlp: "Language", vocabularies: list[Path]) -> None:
        if not nlp.has_pipe(_LINKER):
            options = "--vocabulary, --block-list, --threshold or --also"
            raise InputError(f"{self.model} has no {_LINKER} for {options}")
        linker: Any = nlp.get_pipe(_LINKER)
        for path in vocabularies:
            linker.add_vocabulary(path)
        for path in self.block_lists:
            linker.add_block_list(path)
        if self.threshold is not None:
            linker.threshold = self.threshold
        if self.also:
            linker.also = self.also


def model_digest(nlp: "Language") -> str:
    """Of its files, since a retrained pipeline often keeps its name and version."""
    if nlp.path is None:
        return nlp.lang or ""
    names = ["config.cfg", "tokenizer", "vocab", *nlp.component_names]
    paths = [path for name in names for path in (nlp.path / name, *(nlp.path / name).rglob("*"))]
    digests = (file_digest(path) for path in sorted(paths) if path.is_file())
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
