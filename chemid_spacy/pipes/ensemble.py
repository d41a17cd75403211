"""The `chem_ensemble` component."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.entities import Found, tagged
from chemid_spacy.pipes.storage import StoredComponent
from chemid_spacy.pipes.text import analysis_of
from chemid_spacy.tagging.networks import architectures
from chemid_spacy.tagging.stored import taggers

_MEMBERS = "members.json"
# By the name that it was saved under, what builds an empty network that can read it.
_NETWORKS: dict[str, Callable[[], Model]] = {
    "chemid_onnx": architectures.build_onnx_tagger,
    architectures.TORCH_NETWORK: architectures.build_transformer_tagger,
    taggers.TORCH_NETWORK: taggers.build_stored_network,
}


@Language.factory(
    "chem_ensemble",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "span._.chem_confidence"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ensemble(nlp: Language, name: str) -> "Ensemble":
    return Ensemble(name)


class Ensemble(StoredComponent):
    """Tags the spans that more than half of its taggers agree on. It saves them with itself."""

    factory = "chem_ensemble"
    _has_data = True

    def __init__(self, name: str = factory) -> None:
        self.name = name
        self.members: list[ChemNer] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for member in self.members for label in member.labels))

    def add_member(self, pipeline: str | Path | Language) -> None:
        """Add the taggers of a pipeline, which is loaded or has this name or folder."""
        taggers = taggers_of(pipeline if isinstance(pipeline, Language) else spacy.load(pipeline))
        if not taggers:
            raise ValueError(f"{self.name}: that pipeline has no chem_ner")
        self.members += taggers

    def __call__(self, doc: Doc) -> Doc:
        if not self.members:
            raise ValueError(f"{self.name} has no taggers: give it some with add_member")
        analysis = analysis_of(doc)
        found = majority([member.find(analysis) for member in self.members])
        return tagged(doc, found, analysis.text)

    def score(self, examples: Iterable[Example], **_: object) -> dict[str, Any]:
        return get_ner_prf(examples)

    def _dump(self) -> dict[str, bytes]:
        settings = [
            {"network": m.model.name, "window": m.window, "stride": m.stride, "pooling": m.pooling}
            for m in self.members
        ]
        files = {f"member-{n}": member.to_bytes() for n, member in enumerate(self.members)}
        return {_MEMBERS: json.dumps(settings).encode(), **files}

    def _restore(self, files: Mapping[str, bytes], version: int) -> None:
        self.members = []
        for number, settings in enumerate(json.loads(files[_MEMBERS])):
            member = ChemNer(self.name, _NETWORKS[settings.pop("network")](), **settings)
            self.members.append(member.from_bytes(files[f"member-{number}"]))


def majority(answers: Sequence[Sequence[Found]]) -> list[Found]:
    """No two of these spans overlap, since some tagger found both. A miss has confidence 0."""
    votes = defaultdict(list)
    for found in answers:
        for span in found:
            votes[span.start, span.end, span.label].append(span.confidence or 0.0)
    return [
        Found(start, end, sum(confidences) / len(answers), label)
        for (start, end, label), confidences in sorted(votes.items())
        if 2 * len(confidences) > len(answers)
    ]


def taggers_of(nlp: Language) -> list[ChemNer]:
    """Each `chem_ner` of the pipeline, and each member of its ensembles."""
    return [component for component in components_of(nlp) if isinstance(component, ChemNer)]


def components_of(nlp: Language) -> Iterator[object]:
    """The pipeline's components, with an ensemble's members in its place."""
    for _, component in nlp.components:
        yield from component.members if isinstance(component, Ensemble) else [component]
