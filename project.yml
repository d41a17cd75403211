title: en_chemid
description: Trains the pipeline that finds chemicals in full-text articles and links them to MeSH.

vars:
  # "publishers", or a folder laid out as assets/README.md says.
  data: publishers
  # -1 trains on the CPU; 0 on the first GPU.
  gpu: -1
  encoder: sentence-transformers/all-MiniLM-L6-v2
  # What to pretrain on: any of drugprot, bc5cdr, chemdner and nlm-chem-syn.
  sources: drugprot,bc5cdr
  # A CTD chemicals file, if nlm-chem-syn is to take its names from there.
  ctd: ""
  # The abstracts fill about 980 batches, and the NLM-Chem articles 254.
  pretrain_steps: 2940
  teacher_steps: 1520
  finetune_steps: 3600
  finish_steps: 2400
  ablation_config: configs/tagger.cfg
  ablation_steps: 400
  other_encoders: sentence-transformers/all-MiniLM-L12-v2,distilbert/distilroberta-base
  # fine-tune-only, transfer-only or both.
  members: both
  # The taggers that `analyse` adds to its tables. It analyses the last in full.
  stages: training/teacher/model-last training/finetune/model-last
  paper_encoder: microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext
  paper_linker_encoder: cambridgeltl/SapBERT-from-PubMedBERT-fulltext
  paper_steps: 3000
  paper_linker_epochs: 10

directories: [assets, corpus, training]

workflows:
  all:
    - get-assets
    - knowledge
    - lexicon
    - convert
    - replace-names
    - sources
    - pretrain
    - teacher
    - relabel
    - finetune
    - all-articles
    - finish-1
    - finish-2
    - average
    - linker
    - assemble
    - evaluate
    - wheel
  quick:
    - get-assets
    - knowledge
    - lexicon
    - convert
    - replace-names
    - sources
    - pretrain
    - teacher
    - relabel
    - finetune
    - export
    - linker
    - assemble
    - evaluate-quick
    - wheel
  # These go on from `all` or `quick`.
  experiments: [ablate, ensemble, analyse]
  paper:
    - get-assets
    - knowledge
    - lexicon
    - convert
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
    outputs: [assets/nlm-chem, assets/bc5cdr, assets/drugprot, assets/chemdner, assets/lexicon]

  - name: knowledge
    help: Build the tables of names that the tagger reads as features.
    script:
      - python -m chemid_spacy.training build_knowledge assets/lexicon corpus/knowledge.npz
    deps: [assets/lexicon]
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

  - name: sources
    help: Put together the corpora to pretrain on.
    script:
      - python -m chemid_spacy.training gather_sources "${vars.sources}" corpus/docs corpus/sources.spacy
    deps: [corpus/docs, corpus/nlm-chem-syn.spacy]
    outputs: [corpus/sources.spacy]

  - name: pretrain
    help: Train the tagger on those corpora, with genes and diseases as classes of their own.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/pretrain --gpu-id ${vars.gpu}
        --paths.train corpus/sources.spacy --paths.dev corpus/docs/abstracts-dev.spacy
        --paths.knowledge corpus/knowledge.npz --components.chem_ner.model.name "${vars.encoder}"
        --initialize.components.chem_ner.labels "[\"CHEMICAL\", \"GENE\", \"DISEASE\"]"
        --training.max_steps ${vars.pretrain_steps}
    deps:
      - configs/tagger.cfg
      - corpus/knowledge.npz
      - corpus/sources.spacy
    outputs: [training/pretrain/model-last]

  - name: teacher
    help: Fine-tune a first tagger on NLM-Chem alone.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/teacher --gpu-id ${vars.gpu}
        --paths.train corpus/docs/nlm-chem-train.spacy --paths.dev corpus/docs/nlm-chem-dev.spacy
        --paths.transfer_from training/pretrain/model-last/chem_ner --corpora.train.scrambling 0.3
        --components.chem_ner.model.name "${vars.encoder}" --training.max_steps ${vars.teacher_steps}
    deps:
      - configs/tagger.cfg
      - corpus/docs/nlm-chem-train.spacy
      - training/pretrain/model-last
    outputs: [training/teacher/model-last]

  - name: relabel
    help: Let that tagger bring the abstracts' labels in line with NLM-Chem's.
    script:
      - >-
        python -m chemid_spacy.training relabel training/teacher/model-last
        corpus/docs/abstracts-train.spacy corpus/abstracts-relabelled.spacy
    deps: [training/teacher/model-last, corpus/docs/abstracts-train.spacy]
    outputs: [corpus/abstracts-relabelled.spacy]

  - name: finetune
    help: Reset the pretrained tagger's output layer and fine-tune it on NLM-Chem, with both mixed in.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/finetune --gpu-id ${vars.gpu}
        --paths.train corpus/docs/nlm-chem-train.spacy --paths.dev corpus/docs/nlm-chem-dev.spacy
        --paths.transfer_from training/pretrain/model-last/chem_ner
        --corpora.train.mixed_in "[\"corpus/nlm-chem-syn.spacy\", \"corpus/abstracts-relabelled.spacy\"]"
        --corpora.train.mixed_shares "[0.25, 0.45]"
        --corpora.train.scrambling 0.4 --corpora.train.lexicon_dropout 0.1
        --components.chem_ner.model.name "${vars.encoder}" --training.max_steps ${vars.finetune_steps}
    deps:
      - configs/tagger.cfg
      - corpus/docs/nlm-chem-train.spacy
      - corpus/nlm-chem-syn.spacy
      - corpus/abstracts-relabelled.spacy
      - training/pretrain/model-last
    outputs: [training/finetune/model-last]

  - name: export
    help: Quantise that tagger to int8 for ONNX Runtime.
    script:
      - python -m chemid_spacy.training export training/finetune/model-last training/chem_ner
    deps: [training/finetune/model-last]
    outputs: [training/chem_ner]

  - name: all-articles
    help: Add the dev articles to the training articles, and make name-replaced copies of them all.
    script:
      - >-
        python -m chemid_spacy.training gather_sources nlm-chem-train,nlm-chem-dev corpus/docs
        corpus/nlm-chem-all.spacy
      - >-
        python -m chemid_spacy.training replace_names assets corpus/lexicon
        corpus/nlm-chem-all-syn.spacy --with-dev --seed 1 "--ctd=${vars.ctd}"
    deps: [assets/nlm-chem, corpus/docs, corpus/lexicon, corpus/nlm-chem-syn.spacy]
    outputs: [corpus/nlm-chem-all.spacy, corpus/nlm-chem-all-syn.spacy]

  - name: finish-1
    help: Fine-tune the pretrained tagger in the same way on all the articles.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/finish-1 --gpu-id ${vars.gpu}
        --paths.train corpus/nlm-chem-all.spacy --paths.dev corpus/docs/abstracts-dev.spacy
        --paths.transfer_from training/pretrain/model-last/chem_ner --corpora.train.seed 1
        --corpora.train.mixed_in "[\"corpus/nlm-chem-all-syn.spacy\", \"corpus/abstracts-relabelled.spacy\"]"
        --corpora.train.mixed_shares "[0.25, 0.45]"
        --corpora.train.scrambling 0.4 --corpora.train.lexicon_dropout 0.1
        --components.chem_ner.model.name "${vars.encoder}" --training.max_steps ${vars.finish_steps}
    deps:
      - configs/tagger.cfg
      - corpus/nlm-chem-all.spacy
      - corpus/nlm-chem-all-syn.spacy
      - corpus/abstracts-relabelled.spacy
      - training/pretrain/model-last
    outputs: [training/finish-1/model-last]

  - name: finish-2
    help: Do so once more, with other windows in another order.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/finish-2 --gpu-id ${vars.gpu}
        --paths.train corpus/nlm-chem-all.spacy --paths.dev corpus/docs/abstracts-dev.spacy
        --paths.transfer_from training/pretrain/model-last/chem_ner --corpora.train.seed 2
        --corpora.train.mixed_in "[\"corpus/nlm-chem-all-syn.spacy\", \"corpus/abstracts-relabelled.spacy\"]"
        --corpora.train.mixed_shares "[0.25, 0.45]"
        --corpora.train.scrambling 0.4 --corpora.train.lexicon_dropout 0.1
        --components.chem_ner.model.name "${vars.encoder}" --training.max_steps ${vars.finish_steps}
    deps:
      - configs/tagger.cfg
      - corpus/nlm-chem-all.spacy
      - corpus/nlm-chem-all-syn.spacy
      - corpus/abstracts-relabelled.spacy
      - training/pretrain/model-last
    outputs: [training/finish-2/model-last]

  - name: average
    help: Average the three fine-tuned taggers' weights, and quantise the result to int8.
    script:
      - >-
        python -m chemid_spacy.training average training/average training/finetune/model-last
        training/finish-1/model-last training/finish-2/model-last
      - python -m chemid_spacy.training export training/average training/chem_ner
    deps: [training/finetune/model-last, training/finish-1/model-last, training/finish-2/model-last]
    outputs: [training/chem_ner]

  - name: linker
    help: Train the linker and cross-validate it.
    script:
      - >-
        python -m chemid_spacy.training train_linker assets corpus/lexicon training/hybrid_linker
        benchmarks/results/linker.json
    deps: [assets/nlm-chem, assets/bc5cdr, corpus/lexicon]
    outputs: [training/hybrid_linker, benchmarks/results/linker.json]

  - name: assemble
    help: Put the components together in en_chemid/.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/chem_ner
        training/hybrid_linker en_chemid
    deps: [configs/pipeline.cfg, training/chem_ner, training/hybrid_linker]
    outputs: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker]

  - name: evaluate
    help: Score the pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate en_chemid assets corpus/docs
        benchmarks/results/accuracy.json --no-dev --seen corpus/nlm-chem-all-syn.spacy
        --seen corpus/sources.spacy --seen corpus/docs/abstracts-train.spacy
        --seen corpus/abstracts-relabelled.spacy --seen corpus/nlm-chem-syn.spacy
    deps: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker, assets, corpus/docs]
    outputs: [benchmarks/results/accuracy.json]

  - name: evaluate-quick
    help: Score a pipeline that has not learned from the dev articles on those too.
    script:
      - >-
        python -m chemid_spacy.training evaluate en_chemid assets corpus/docs
        benchmarks/results/accuracy.json
        --seen corpus/sources.spacy --seen corpus/docs/abstracts-train.spacy
        --seen corpus/abstracts-relabelled.spacy --seen corpus/nlm-chem-syn.spacy
    deps: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker, assets, corpus/docs]
    outputs: [benchmarks/results/accuracy.json]

  # `spacy package` would build another en_chemid, without the components' code.
  - name: wheel
    help: Build the wheel, with the pipeline inside, in dist/.
    script:
      - python -m build --wheel
    no_skip: true

  - name: ablate
    help: Train a tagger on a short schedule for each seed, source and encoder.
    script:
      - >-
        python -m chemid_spacy.training ablate ${vars.ablation_config} corpus training/ablations
        "${vars.encoder}" "--other-encoders=${vars.other_encoders}" --steps ${vars.ablation_steps}
        --gpu ${vars.gpu}
    deps: [configs, corpus/docs, corpus/knowledge.npz, corpus/nlm-chem-syn.spacy]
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
        training/hybrid_linker benchmarks/results/analyses ${vars.stages}
    deps: [training/ablations, training/hybrid_linker]
    outputs: [benchmarks/results/analyses]
    no_skip: true

  - name: paper-tagger
    help: Train the paper's tagger, with its settings.
    script:
      - >-
        python -m spacy train configs/paper.cfg --output training/paper/tagger --gpu-id ${vars.gpu}
        --paths.train corpus/docs/nlm-chem-train.spacy --paths.dev corpus/docs/nlm-chem-dev.spacy
        --paths.knowledge corpus/knowledge.npz --components.chem_ner.model.name "${vars.paper_encoder}"
        --training.max_steps ${vars.paper_steps}
    deps: [configs/paper.cfg, corpus/knowledge.npz, corpus/docs/nlm-chem-train.spacy]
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
    help: Score that pipeline on the dev and test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate training/paper/pipeline assets corpus/docs
        training/paper/accuracy.json --gpu ${vars.gpu}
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
      - python -m spacy project run export training/smoke
      - python -m spacy project run evaluate-quick training/smoke
    no_skip: true
