"""Train spaCy's CNN NER on the articles that the shipped tagger is fine-tuned on, and score it.

Usage: python benchmarks/cnn_peer.py, after the workflow's `convert` step.
"""

import json
import random
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin, Span
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from tqdm import trange

from chemid_spacy.evaluation.pipeline import span_counts
from chemid_spacy.formats.bioc.annotated import read_annotated_bioc
from chemid_spacy.pipes.gold import FOLD
from chemid_spacy.pipes.sentences import chem_sentencizer
from chemid_spacy.training.data import corpora

EPOCHS, SENTENCES_PER_BATCH = 5, 32


def sentences(nlp: Language) -> list[Example]:
    examples = []
    for doc in DocBin().from_disk("corpus/docs/nlm-chem.spacy").get_docs(nlp.vocab):
        if doc.user_data[FOLD] == corpora.DEV_FOLD:
            continue
        entities = [(entity.start, entity.end) for entity in doc.ents]
        for sentence in chem_sentencizer(doc).sents:
            gold, first = nlp.make_doc(sentence.text_with_ws), sentence.start
            inside = [(a - first, b - first) for a, b in entities if first <= a < b <= sentence.end]
            gold.set_ents([Span(gold, start, end, "CHEMICAL") for start, end in inside])
            examples.append(Example(nlp.make_doc(gold.text), gold))
    return examples


def main() -> None:
    fix_random_seed(0)
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "chemid.Tokenizer.v1"}}})
    nlp.add_pipe("ner")
    examples = sentences(nlp)
    optimizer = nlp.initialize(lambda: examples)
    for _ in trange(EPOCHS, desc="Epochs"):
        random.shuffle(examples)
        for batch in minibatch(examples, SENTENCES_PER_BATCH):
            nlp.update(batch, sgd=optimizer, drop=0.1)
    test = read_annotated_bioc(Path("assets") / corpora.NLM_CHEM_TEST)
    print(json.dumps(span_counts(test, nlp.pipe(article.text for article in test)).as_dict()))


if __name__ == "__main__":
    main()
