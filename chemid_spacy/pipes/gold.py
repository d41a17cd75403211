"""What a Doc with gold entities teaches the tagger."""

from spacy.tokens import Doc

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.pipes.text import doc_text
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs.words import WordEncoder
from chemid_spacy.tagging.lessons import Lesson

# Keys of `user_data`: the corpus whose guidelines the entities follow, and the article's fold.
CORPUS, FOLD = "corpus", "fold"
NLM_CHEM = "nlm-chem"
# The heads that each corpus teaches, and whether it leaves their genes or diseases unmarked.
_TAUGHT: dict[str | None, tuple[list[int], bool]] = {
    NLM_CHEM: ([heads.NLM_CHEM], True),
    "chemdner": ([heads.CHEMDNER], True),
    "drugprot": ([heads.CHEMDNER], False),
    "bc5cdr": ([heads.BC5CDR], False),
    # A user's guidelines stand for all, since the judge listens to every head.
    None: ([*range(heads.N_HEADS)], True),
}
_LABELS = {CHEMICAL: CHEMICAL_LABEL, "GENE": 1, "DISEASE": 1}


def lesson_of(gold: Doc, encoder: WordEncoder) -> Lesson:
    taught, is_partial = _TAUGHT[gold.user_data.get(CORPUS)]
    entities = (e for e in gold.ents if e.label_ in _LABELS)
    spans = [TaggedSpan(e.start_char, e.end_char, _LABELS[e.label_], 1) for e in entities]
    return Lesson.of(encoder.encode(doc_text(gold)), spans, taught, is_partial)
