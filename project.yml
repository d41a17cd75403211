title: en_chemid
description: Trains the pipeline that finds chemicals in full-text articles and links them to MeSH.

vars:
  # "publishers", or a folder laid out as assets/README.md says.
  data: publishers
  # -1 trains on the CPU; 0 on the first GPU.
  gpu: -1
  encoder: sentence-transformers/all-MiniLM-L6-v2
  # The abstracts fill about 980 batches, and the NLM-Chem articles 254.
  pretrain_steps: 2940
  teacher_steps: 1520
  finetune_steps: 3600

directories: [assets, corpus, training]

workflows:
  all:
    - get-assets
    - knowledge
    - lexicon
    - convert
    - pretrain
    - teacher
    - relabel
    - replace-names
    - finetune
    - export
    - linker
    - assemble
    - evaluate
    - wheel
  smoke: [smoke-setup, smoke-run]

commands:
  - name: get-assets
    help: Get the corpora and the tables of names.
    script:
      - python -m chemid_spacy.training get_assets "${vars.data}" assets
    outputs: [assets/nlm-chem, assets/bc5cdr, assets/drugprot, assets/lexicon]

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
    deps: [assets/nlm-chem, assets/bc5cdr, assets/drugprot]
    outputs: [corpus/docs]

  - name: pretrain
    help: Train the tagger on DrugProt and BC5CDR, with genes and diseases as classes of their own.
    script:
      - >-
        python -m spacy train configs/tagger.cfg --output training/pretrain --gpu-id ${vars.gpu}
        --paths.train corpus/docs/abstracts-train.spacy --paths.dev corpus/docs/abstracts-dev.spacy
        --paths.knowledge corpus/knowledge.npz --components.chem_ner.model.name "${vars.encoder}"
        --initialize.components.chem_ner.labels "[\"CHEMICAL\", \"GENE\", \"DISEASE\"]"
        --training.max_steps ${vars.pretrain_steps}
    deps:
      - configs/tagger.cfg
      - corpus/knowledge.npz
      - corpus/docs/abstracts-train.spacy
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

  - name: replace-names
    help: Copy NLM-Chem three times, with other names in place of its chemicals.
    script:
      - python -m chemid_spacy.training replace_names assets corpus/lexicon corpus/nlm-chem-syn.spacy
    deps: [assets/nlm-chem, corpus/lexicon]
    outputs: [corpus/nlm-chem-syn.spacy]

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
    help: Quantise the tagger to int8 for ONNX Runtime.
    script:
      - python -m chemid_spacy.training export training/finetune/model-last training/chem_ner
    deps: [training/finetune/model-last]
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
    help: Score the pipeline on the dev and test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate en_chemid assets corpus/docs
        benchmarks/results/accuracy.json
    deps: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker]
    outputs: [benchmarks/results/accuracy.json]

  # `spacy package` would build another en_chemid, without the components' code.
  - name: wheel
    help: Build the wheel, with the pipeline inside, in dist/.
    script:
      - python -m build --wheel
    no_skip: true

  - name: smoke-setup
    help: Copy the project to training/smoke, with a toy corpus and a toy encoder.
    script:
      - python -m chemid_spacy.training prepare_smoke training/smoke
    no_skip: true

  - name: smoke-run
    help: Run every step in that copy. Its scores mean nothing.
    script:
      - >-
        python -m spacy project run all training/smoke --vars.data data --vars.encoder encoder
        --vars.gpu ${vars.gpu} --vars.pretrain_steps 110 --vars.teacher_steps 110
        --vars.finetune_steps 110
    no_skip: true
