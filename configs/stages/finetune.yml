# NLM-Chem less one fold, with its name-replaced copies and the abstracts mixed in.
paths.train: corpus/docs/nlm-chem.spacy
corpora.train.mixed_in: [corpus/nlm-chem-syn.spacy, corpus/abstracts.spacy]
corpora.train.mixed_shares: [0.3, 0.35]
training.optimizer.learn_rate.initial_rate: 0.002
