# The abstracts. Each teaches the head for its own corpus's guidelines.
paths.train: corpus/abstracts.spacy
