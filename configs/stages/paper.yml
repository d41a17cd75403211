# The tagger of Kim et al. 2022, with their settings. The `paper` workflow adds their linker.
paths.train: corpus/docs/nlm-chem.spacy
paths.dev: corpus/docs/nlm-chem-dev.spacy
corpora.dev.limit: 0
corpora.train.held_out_fold: 2
corpora.train.width: 510
components.chem_ner.window: 512
components.chem_ner.stride: 384
components.chem_ner.model.reads_features: false
components.chem_ner.model.pretrained_share: 1.0
initialize.components.chem_ner.reset_heads: true
training.batcher.size: 24
training.eval_frequency: 100
training.optimizer.beta2: 0.999
training.optimizer.L2: 0.0
training.optimizer.learn_rate.initial_rate: 0.00001
# Their rate is constant.
training.optimizer.learn_rate.warmup_steps: 0
training.optimizer.learn_rate.total_steps: 1000000000
