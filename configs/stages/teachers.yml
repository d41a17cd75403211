# NLM-Chem less one fold, with its name-replaced copies and the abstracts mixed in.
paths.train: corpus/docs/nlm-chem.spacy
paths.transfer_from: training/pretrain/model-last/chem_ner
corpora.train.mixed_in: [corpus/nlm-chem-syn.spacy, corpus/abstracts.spacy]
corpora.train.mixed_shares: [0.3, 0.3]
training.optimizer.learn_rate.initial_rate: 0.002
