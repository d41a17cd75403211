title: en_chemid
description: Trains the pipeline that finds chemicals in full-text articles and links them to MeSH.

# To set one, name the folder too: spacy project run all . --vars.gpu 0
vars:
  # "publishers", or a folder laid out as assets/README.md says.
  data: publishers
  # -1 trains on the CPU; 0 on the first GPU.
  gpu: -1
  # `words` is our own small transformer. Or name a BERT or RoBERTa, on the hub or in a folder.
  encoder: words
  # What to pretrain on. An abstract that two of them share keeps the labels of the first.
  sources: drugprot,bc5cdr,chemdner
  # A CTD chemicals file, if the copies of NLM-Chem are to take their names from there.
  ctd: ""
  # Unlabelled articles, in any form that `chemid tag` reads. Both components learn from them.
  text: ""
  # The tagger's stages, in batches of 32 windows.
  pretrain_steps: 7000
  finetune_steps: 700
  quick_pretrain_steps: 1500
  quick_finetune_steps: 400
  # Settings to lay over configs/tagger.cfg in the ablations, such as configs/stages/paper.yml.
  ablation_stage: ""
  ablation_steps: 400
  other_encoders: sentence-transformers/all-MiniLM-L6-v2
  # fine-tune-only, transfer-only or both.
  members: both
  # The taggers that `analyse` adds to its tables. It analyses the last in full, with its judge.
  stages: training/quick/finetune/2/model-last
  judges: training/quick/judges
  paper_encoder: microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext
  paper_linker_encoder: cambridgeltl/SapBERT-from-PubMedBERT-fulltext
  paper_steps: 3000
  paper_linker_epochs: 10
  # The gold labels that the tagger has learned from, beside NLM-Chem, for the recall of unseen mentions.
  seen: --seen corpus/abstracts.spacy --seen corpus/nlm-chem-syn.spacy

directories: [assets, corpus, training]

workflows:
  all:
    - get-assets
    - lexicon
    - knowledge
    - convert
    - sources
    - replace-names
    - words
    - senses
    - pretrain
    - finetune
    - judge
    - export
    - linker
    - assemble
    - evaluate
    - wheel
  # The same on a short schedule. It leaves en_chemid/ and benchmarks/results/ alone.
  quick:
    - get-assets
    - lexicon
    - knowledge
    - convert
    - sources
    - replace-names
    - words
    - senses
    - pretrain-quick
    - finetune-quick
    - judge-quick
    - export-quick
    - linker-quick
    - assemble-quick
    - evaluate-quick
  # These go on from `all` or `quick`.
  experiments: [pretrain-quick, finetune-quick, judge-quick, ablate, ensemble, analyse]
  paper:
    - get-assets
    - lexicon
    - knowledge
    - convert
    - sources
    - words
    - paper-tagger
    - paper-linker
    - paper-assemble
    - paper-evaluate
  smoke: [smoke-setup, smoke-run]

commands:
  - name: get-assets
    help: Get the corpora and the tables of names.
    script:
      - python -m chemid_spacy.training get_assets "${vars.data}" assets --sources "${vars.sources}"
    outputs: [assets/nlm-chem, assets/bc5cdr, assets/drugprot, assets/chemdner, assets/bionlp, assets/fields, assets/lexicon]

  - name: knowledge
    help: Build the tables of names that the tagger reads as features.
    script:
      - python -m chemid_spacy.training build_knowledge assets/lexicon corpus/lexicon corpus/knowledge.npz
    deps: [assets/lexicon, corpus/lexicon]
    outputs: [corpus/knowledge.npz]

  - name: lexicon
    help: Build the concepts and names that the linker searches.
    script:
      - python -m chemid_spacy.training build_lexicon assets corpus/lexicon
    deps: [assets/lexicon, assets/nlm-chem, assets/bc5cdr]
    outputs: [corpus/lexicon]

  - name: convert
    help: Convert the corpora to DocBin, and list the mentions that cannot be aligned.
    script:
      - python -m chemid_spacy.training convert assets corpus/docs
    deps: [assets]
    outputs: [corpus/docs]

  - name: sources
    help: Put together the abstracts to pretrain on.
    script:
      - >-
        python -m chemid_spacy.training gather_sources "${vars.sources}" corpus/docs
        corpus/abstracts.spacy --abstracts-only
    deps: [corpus/docs]
    outputs: [corpus/abstracts.spacy]

  - name: replace-names
    help: Copy NLM-Chem three times, with other names in place of its chemicals.
    script:
      - >-
        python -m chemid_spacy.training replace_names assets corpus/lexicon corpus/nlm-chem-syn.spacy
        "--ctd=${vars.ctd}"
    deps: [assets/nlm-chem, corpus/lexicon]
    outputs: [corpus/nlm-chem-syn.spacy]
    # The CTD file may be absent, so it cannot be a dependency. Equal copies rerun nothing.
    no_skip: true

  - name: words
    help: Learn word vectors, short forms and the company that chemicals keep from the abstracts and `text`.
    script:
      - >-
        python -m chemid_spacy.training learn_words corpus/abstracts.spacy
        corpus/knowledge.npz assets corpus/words "--text=${vars.text}"
    deps: [assets/nlm-chem, corpus/abstracts.spacy, corpus/knowledge.npz]
    outputs: [corpus/words]

  - name: senses
    help: Learn what ambiguous short forms and words mean where they stand.
    script:
      - >-
        python -m chemid_spacy.training learn_senses corpus/abstracts.spacy corpus/words
        corpus/lexicon corpus/senses "--text=${vars.text}"
    deps: [corpus/abstracts.spacy, corpus/lexicon, corpus/words]
    outputs: [corpus/senses]

  - name: pretrain
    help: Train the network on the abstracts, with their genes and diseases.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/pretrain configs/tagger.cfg
        configs/stages/pretrain.yml
        --encoder "${vars.encoder}" --steps ${vars.pretrain_steps} --gpu ${vars.gpu}
    deps: [configs/tagger.cfg, configs/stages/pretrain.yml, corpus/abstracts.spacy, corpus/words]
    outputs: [training/pretrain]

  - name: finetune
    help: Go on with NLM-Chem, once without each of five folds.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/finetune configs/tagger.cfg
        configs/stages/finetune.yml --start training/pretrain --folds
        --encoder "${vars.encoder}" --steps ${vars.finetune_steps} --gpu ${vars.gpu}
    deps: [configs/stages/finetune.yml, corpus/docs, corpus/nlm-chem-syn.spacy, training/pretrain]
    outputs: [training/finetune]

  - name: judge
    help: Train the judges on the out-of-fold predictions, and score the taggers on the panel.
    script:
      - >-
        python -m chemid_spacy.training train_judge training/finetune assets corpus/docs
        training/judges benchmarks/results/tagger --senses corpus/senses --gpu ${vars.gpu}
    deps: [assets/bionlp, assets/fields, corpus/docs, corpus/senses, training/finetune]
    outputs: [training/judges, benchmarks/results/tagger]

  - name: export
    help: Average the five networks, and write the result as an ONNX graph with its judge.
    script:
      - >-
        python -m chemid_spacy.training export training/finetune training/judges
        training/chem_ner --senses corpus/senses
    deps: [corpus/senses, training/finetune, training/judges]
    outputs: [training/chem_ner]

  - name: linker
    help: Train the linker and cross-validate it.
    script:
      - >-
        python -m chemid_spacy.training train_linker assets corpus/lexicon training/hybrid_linker
        benchmarks/results/linker.json --tagger training/chem_ner "--text=${vars.text}"
        --predictions benchmarks/results/tagger/out-of-fold.jsonl
        --senses-scores corpus/senses/scores.json
    deps: [assets, benchmarks/results/tagger, corpus/lexicon, training/chem_ner]
    outputs: [training/hybrid_linker, benchmarks/results/linker.json]

  - name: assemble
    help: Put the components together in en_chemid/.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/chem_ner
        training/hybrid_linker en_chemid --recipe configs
    deps: [configs/pipeline.cfg, training/chem_ner, training/hybrid_linker]
    outputs: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker]

  - name: evaluate
    help: Score the pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate en_chemid assets corpus/docs
        benchmarks/results/accuracy.json ${vars.seen}
    deps: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker, assets, corpus/docs]
    outputs: [benchmarks/results/accuracy.json]

  # `spacy package` would build another en_chemid, without the components' code.
  - name: wheel
    help: Build the wheel, with the pipeline inside, in dist/.
    script:
      - python -m build --wheel
    no_skip: true

  - name: pretrain-quick
    help: As `pretrain`, on a short schedule.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/quick/pretrain configs/tagger.cfg
        configs/stages/pretrain.yml
        --encoder "${vars.encoder}" --steps ${vars.quick_pretrain_steps} --gpu ${vars.gpu}
    deps: [configs/tagger.cfg, configs/stages/pretrain.yml, corpus/abstracts.spacy, corpus/words]
    outputs: [training/quick/pretrain]

  - name: finetune-quick
    help: As `finetune`, on a short schedule.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/quick/finetune configs/tagger.cfg
        configs/stages/finetune.yml --start training/quick/pretrain --folds
        --encoder "${vars.encoder}" --steps ${vars.quick_finetune_steps} --gpu ${vars.gpu}
    deps: [configs/stages/finetune.yml, corpus/docs, corpus/nlm-chem-syn.spacy, training/quick/pretrain]
    outputs: [training/quick/finetune]

  - name: judge-quick
    help: As `judge`, with its scores in training/quick.
    script:
      - >-
        python -m chemid_spacy.training train_judge training/quick/finetune assets corpus/docs
        training/quick/judges training/quick/results --senses corpus/senses --gpu ${vars.gpu}
    deps: [assets/bionlp, assets/fields, corpus/docs, corpus/senses, training/quick/finetune]
    outputs: [training/quick/judges, training/quick/results]

  - name: export-quick
    help: As `export`.
    script:
      - >-
        python -m chemid_spacy.training export training/quick/finetune training/quick/judges
        training/quick/chem_ner --senses corpus/senses
    deps: [corpus/senses, training/quick/finetune, training/quick/judges]
    outputs: [training/quick/chem_ner]

  - name: linker-quick
    help: As `linker`, with its scores in training/quick.
    script:
      - >-
        python -m chemid_spacy.training train_linker assets corpus/lexicon training/quick/hybrid_linker
        training/quick/linker.json --tagger training/quick/chem_ner
        --predictions training/quick/results/out-of-fold.jsonl
    deps: [assets, corpus/lexicon, training/quick/chem_ner]
    outputs: [training/quick/hybrid_linker, training/quick/linker.json]

  - name: assemble-quick
    help: Put the components together in training/quick/pipeline.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/quick/chem_ner
        training/quick/hybrid_linker training/quick/pipeline --recipe configs
    deps: [configs/pipeline.cfg, training/quick/hybrid_linker, training/quick/chem_ner]
    outputs: [training/quick/pipeline]

  - name: evaluate-quick
    help: Score that pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate training/quick/pipeline assets corpus/docs
        training/quick/accuracy.json ${vars.seen}
    deps: [training/quick/pipeline, assets, corpus/docs]
    outputs: [training/quick/accuracy.json]

  - name: ablate
    help: Train a tagger on a short schedule for each seed, source and encoder.
    script:
      - >-
        python -m chemid_spacy.training ablate configs/tagger.cfg corpus training/ablations
        "${vars.encoder}" "--other-encoders=${vars.other_encoders}" --steps ${vars.ablation_steps}
        "--stage=${vars.ablation_stage}" --gpu ${vars.gpu}
    deps: [configs, corpus/docs, corpus/nlm-chem-syn.spacy, corpus/words]
    outputs: [training/ablations]

  - name: ensemble
    help: Make a pipeline in which those taggers vote.
    script:
      - >-
        python -m chemid_spacy.training build_ensemble en_chemid training/ablations ${vars.members}
        training/ensemble
    deps: [en_chemid/config.cfg, en_chemid/hybrid_linker, training/ablations]
    outputs: [training/ensemble]

  - name: analyse
    help: Write the paper's tables and plots for the dev articles.
    script:
      - >-
        python -m chemid_spacy.training analyse assets corpus/docs training/ablations
        en_chemid/hybrid_linker benchmarks/results/analyses ${vars.stages}
        "--judges=${vars.judges}" --gpu ${vars.gpu}
    deps: [training/ablations, en_chemid/hybrid_linker]
    outputs: [benchmarks/results/analyses]
    no_skip: true

  - name: paper-tagger
    help: Train the paper's tagger, with its settings.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/paper/tagger configs/tagger.cfg
        configs/stages/paper.yml
        --encoder "${vars.paper_encoder}" --steps ${vars.paper_steps} --gpu ${vars.gpu}
    deps: [configs/tagger.cfg, configs/stages/paper.yml, corpus/docs, corpus/words]
    outputs: [training/paper/tagger/model-best]

  - name: paper-linker
    help: Train the paper's linker, which is the dictionary and then BioSyn.
    script:
      - >-
        python -m chemid_spacy.training train_biosyn assets corpus/lexicon training/paper/linker
        training/paper/linker.json "${vars.paper_linker_encoder}"
        --epochs ${vars.paper_linker_epochs} --gpu ${vars.gpu}
    deps: [assets/nlm-chem, corpus/lexicon]
    outputs: [training/paper/linker, training/paper/linker.json]

  - name: paper-assemble
    help: Put the two together in training/paper/pipeline.
    script:
      - >-
        python -m chemid_spacy.training assemble_paper training/paper/tagger/model-best
        training/paper/linker training/paper/pipeline
    deps: [training/paper/tagger/model-best, training/paper/linker]
    outputs: [training/paper/pipeline]

  - name: paper-evaluate
    help: Score that pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate training/paper/pipeline assets corpus/docs
        training/paper/accuracy.json --dev-held-out --gpu ${vars.gpu}
    deps: [training/paper/pipeline, assets, corpus/docs]
    outputs: [training/paper/accuracy.json]

  - name: smoke-setup
    help: Copy the project to training/smoke, with a toy corpus and a toy encoder.
    script:
      - python -m chemid_spacy.training prepare_smoke training/smoke
    no_skip: true

  - name: smoke-run
    help: Run every step in that copy. Its scores mean nothing.
    script:
      - python -m spacy project run all training/smoke --vars.gpu ${vars.gpu}
      - python -m spacy project run experiments training/smoke --vars.gpu ${vars.gpu}
      - python -m spacy project run paper training/smoke --vars.gpu ${vars.gpu}
      - python -m spacy project run quick training/smoke --vars.gpu ${vars.gpu}
    no_skip: true
