# Each teacher goes on with what it labelled itself, so that no fold learns of its own articles.
paths.train: corpus/docs/nlm-chem.spacy
paths.transfer_from: training/teachers/{fold}/model-last/chem_ner
corpora.train.mixed_in:
  - corpus/nlm-chem-syn.spacy
  - corpus/labelled/abstracts-{fold}.spacy
  - corpus/labelled/text-{fold}.spacy
corpora.train.mixed_shares: [0.17, 0.33, 0.33]
training.optimizer.learn_rate.initial_rate: 0.002
