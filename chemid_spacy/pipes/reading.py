"""From the network's probabilities to the spans of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.pipes.entities import Found
from chemid_spacy.tagging.bio import TaggedSpan, decode
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.grammar import BY_RULE, grammatical
from chemid_spacy.tagging.heads import main_tags
from chemid_spacy.tagging.judge import Case, Judge
from chemid_spacy.tagging.pooling import pooled
from chemid_spacy.tagging.repair import repaired
from chemid_spacy.tagging.retyping import Retyping
from chemid_spacy.tagging.windows import Floats


@dataclass(frozen=True)
class Reading:
    """A retyped text, the network's rows for it, and each word's probabilities."""

    view: Retyping
    rows: Rows
    probabilities: Floats

    @cached_property
    def case(self) -> Case:
        return Case.of(self.view.analysis, self.rows, self.probabilities)

    def spans(self, judge: Judge | None, pooling: bool = True) -> list[TaggedSpan]:
        """In the retyped text. A tagger that has no judge pools with fixed weights."""
        analysis = self.view.analysis
        if not len(analysis.words):
            return []
        if pooling and judge:
            spans = judge.spans(self.case)
        else:
            tags = main_tags(self.probabilities)
            spans = repaired(analysis.text, decode(analysis.words, tags))
            if pooling:
                spans = pooled(analysis.words, tags, spans, analysis.definitions)
        return grammatical(analysis, spans, self.view.formulas)

    def found(self, spans: list[TaggedSpan], labels: Sequence[str] = (CHEMICAL,)) -> list[Found]:
        """In the text as it was typed."""
        return [
            Found(start, end, None if chance == BY_RULE else chance, labels[label])
            for start, end, label, chance in self.view.placed(spans)
        ]
