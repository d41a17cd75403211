title: en_chemid
description: Trains the pipeline that finds chemicals in full-text articles and links them to MeSH.

# To set one, name the folder too: spacy project run all . --vars.gpu 0
vars:
  # "publishers", or a folder laid out as assets/README.md says.
  data: publishers
  # -1 trains on the CPU; 0 on the first GPU.
  gpu: -1
  # The tagger's stages, in batches of 24 windows.
  abstracts_steps: 5000
  teachers_steps: 900
  students_steps: 2200
  # How many words of `text` each of the five teachers labels.
  labelled_words: 1000000
  # `encoder`, `ctd` and the other steps are for the transformers alone.
  encoder: sentence-transformers/all-MiniLM-L6-v2
  # What to pretrain on: any of drugprot, bc5cdr, chemdner and nlm-chem-syn.
  sources: drugprot,bc5cdr
  # A CTD chemicals file, if nlm-chem-syn is to take its names from there.
  ctd: ""
  # Unlabelled articles, in any form that `chemid tag` reads. Both components learn from them.
  text: ""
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
  # The gold labels that the tagger has learned from, beside NLM-Chem, for the recall of unseen mentions.
  seen: --seen corpus/docs/abstracts-train.spacy --seen corpus/rows/copies.spacy

directories: [assets, corpus, training]

workflows:
  all:
    - check-vars
    - get-assets
    - lexicon
    - knowledge
    - convert
    - words
    - encode
    - abstracts
    - teachers
    - judge-teachers
    - label-text
    - students
    - join
    - judge
    - linker
    - assemble
    - evaluate
    - wheel
  # Leaves en_chemid/ and benchmarks/results/ alone.
  quick:
    - check-vars
    - get-assets
    - lexicon
    - knowledge
    - convert
    - words
    - encode
    - abstracts
    - teachers
    - judge-teachers
    - linker-quick
    - assemble-quick
    - evaluate-quick
  # Makes a pipeline in training/transformer, with a tagger built on `encoder`.
  transformer:
    - get-assets
    - lexicon
    - knowledge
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
    - assemble-transformer
  # These go on from `all` or `quick`.
  experiments: [replace-names, sources, pretrain, teacher, relabel, finetune, ablate, ensemble, analyse]
  paper:
    - get-assets
    - lexicon
    - knowledge
    - convert
    - paper-tagger
    - paper-linker
    - paper-assemble
    - paper-evaluate
  smoke: [smoke-setup, smoke-run]

commands:
  - name: check-vars
    help: Warn of any variable that is set, but that only a transformer's steps read.
    script:
      - >-
        python -m chemid_spacy.training check_vars "encoder=${vars.encoder}" "ctd=${vars.ctd}"
        pretrain_steps=${vars.pretrain_steps} teacher_steps=${vars.teacher_steps}
        finetune_steps=${vars.finetune_steps} finish_steps=${vars.finish_steps}
    outputs: []
    no_skip: true

  - name: get-assets
    help: Get the corpora and the tables of names.
    script:
      - python -m chemid_spacy.training get_assets "${vars.data}" assets --sources "${vars.sources}"
    outputs: [assets/nlm-chem, assets/bc5cdr, assets/drugprot, assets/chemdner, assets/bionlp, assets/lexicon]

  - name: knowledge
    help: Build the tables of names that the tagger reads as features.
    script:
      - >-
        python -m chemid_spacy.training build_knowledge assets/lexicon corpus/knowledge.npz
        --lexicon corpus/lexicon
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

  - name: words
    help: Learn word vectors, short forms and the company that chemicals keep from the abstracts and `text`.
    script:
      - >-
        python -m chemid_spacy.training learn_words corpus/docs/abstracts-train.spacy
        corpus/knowledge.npz assets corpus/words "--text=${vars.text}"
    deps: [assets/nlm-chem, corpus/docs/abstracts-train.spacy, corpus/knowledge.npz]
    outputs: [corpus/words]

  - name: encode
    help: Work out the network's input for the corpora, and for copies of NLM-Chem with other names.
    script:
      - >-
        python -m chemid_spacy.training encode_corpora assets corpus corpus/words corpus/rows
        --sources "${vars.sources}"
    deps: [assets/nlm-chem, corpus/docs, corpus/lexicon, corpus/words]
    outputs: [corpus/rows]

  - name: abstracts
    help: Train the network on the abstracts, with their genes and diseases.
    script:
      - >-
        python -m chemid_spacy.training train_network training/abstracts configs/recurrent.yml
        abstracts corpus/words corpus/rows --steps ${vars.abstracts_steps} --gpu ${vars.gpu}
    deps: [configs/recurrent.yml, corpus/rows, corpus/words]
    outputs: [training/abstracts]

  - name: teachers
    help: Go on with NLM-Chem, once without each of five folds and once with them all.
    script:
      - >-
        python -m chemid_spacy.training train_network training/teachers configs/recurrent.yml
        teachers corpus/words corpus/rows --start training/abstracts
        --steps ${vars.teachers_steps} --gpu ${vars.gpu}
    deps: [configs/recurrent.yml, corpus/rows, training/abstracts]
    outputs: [training/teachers]

  - name: judge-teachers
    help: Train their judges on the out-of-fold predictions, and cross-validate them.
    script:
      - >-
        python -m chemid_spacy.training train_judge training/teachers assets corpus/docs
        training/judged-teachers training/teachers-results
    deps: [assets/bionlp, corpus/docs, training/teachers]
    outputs: [training/judged-teachers, training/teachers-results]

  - name: label-text
    help: Let each fold's teacher label a part of `text`.
    script:
      - >-
        python -m chemid_spacy.training label_text training/judged-teachers corpus/labelled
        "--text=${vars.text}" --words ${vars.labelled_words}
    deps: [training/judged-teachers]
    outputs: [corpus/labelled]

  - name: students
    help: Train the six networks again, with that text mixed in.
    script:
      - >-
        python -m chemid_spacy.training train_network training/students configs/recurrent.yml
        students corpus/words corpus/rows --start training/abstracts --labelled corpus/labelled
        --steps ${vars.students_steps} --gpu ${vars.gpu}
    deps: [configs/recurrent.yml, corpus/labelled, corpus/rows, training/abstracts]
    outputs: [training/students]

  - name: join
    help: Make one network of each teacher and its student.
    script:
      - python -m chemid_spacy.training join_networks training/joined training/teachers training/students
    deps: [training/students, training/teachers]
    outputs: [training/joined]

  - name: judge
    help: Train those networks' judges, and cross-validate them against the teachers.
    script:
      - >-
        python -m chemid_spacy.training train_judge training/joined assets corpus/docs
        training/judged benchmarks/results/tagger --ship training/chem_ner
        --baseline training/teachers-results/out-of-fold.jsonl
    deps: [assets/bionlp, corpus/docs, training/joined, training/teachers-results]
    outputs: [training/judged, training/chem_ner, benchmarks/results/tagger]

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
    help: Train a transformer on those corpora, with genes and diseases as classes of their own.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/pretrain configs/tagger.cfg
        configs/stages/pretrain.yml
        --encoder "${vars.encoder}" --steps ${vars.pretrain_steps} --gpu ${vars.gpu}
    deps:
      - configs/tagger.cfg
      - configs/stages/pretrain.yml
      - corpus/knowledge.npz
      - corpus/sources.spacy
    outputs: [training/pretrain/model-last]

  - name: teacher
    help: Fine-tune a first tagger on NLM-Chem alone.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/teacher configs/tagger.cfg
        configs/stages/teacher.yml
        --encoder "${vars.encoder}" --steps ${vars.teacher_steps} --gpu ${vars.gpu}
    deps:
      - configs/tagger.cfg
      - configs/stages/teacher.yml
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
        python -m chemid_spacy.training train_tagger training/finetune configs/tagger.cfg
        configs/stages/finetune.yml
        --encoder "${vars.encoder}" --steps ${vars.finetune_steps} --gpu ${vars.gpu}
    deps:
      - configs/tagger.cfg
      - configs/stages/finetune.yml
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
        python -m chemid_spacy.training train_tagger training/finish-1 configs/tagger.cfg
        configs/stages/finetune.yml configs/stages/finish.yml --seed 1
        --encoder "${vars.encoder}" --steps ${vars.finish_steps} --gpu ${vars.gpu}
    deps: &finish
      - configs/tagger.cfg
      - configs/stages/finetune.yml
      - configs/stages/finish.yml
      - corpus/nlm-chem-all.spacy
      - corpus/nlm-chem-all-syn.spacy
      - corpus/abstracts-relabelled.spacy
      - training/pretrain/model-last
    outputs: [training/finish-1/model-last]

  - name: finish-2
    help: Do so once more, with other windows in another order.
    script:
      - >-
        python -m chemid_spacy.training train_tagger training/finish-2 configs/tagger.cfg
        configs/stages/finetune.yml configs/stages/finish.yml --seed 2
        --encoder "${vars.encoder}" --steps ${vars.finish_steps} --gpu ${vars.gpu}
    deps: *finish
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

  - name: assemble-transformer
    help: Put that tagger together with the linker of en_chemid/.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/chem_ner
        en_chemid/hybrid_linker training/transformer
    deps: [configs/pipeline.cfg, en_chemid/hybrid_linker, training/chem_ner]
    outputs: [training/transformer]

  - name: linker
    help: Train the linker and cross-validate it.
    script:
      - >-
        python -m chemid_spacy.training train_linker assets corpus/lexicon training/hybrid_linker
        benchmarks/results/linker.json --tagger training/chem_ner "--text=${vars.text}"
        --predictions benchmarks/results/tagger/out-of-fold.jsonl
    deps: [assets, benchmarks/results/tagger, corpus/lexicon, training/chem_ner]
    outputs: [training/hybrid_linker, benchmarks/results/linker.json]

  - name: assemble
    help: Put the components together in en_chemid/.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/chem_ner
        training/hybrid_linker en_chemid --recipe configs/recurrent.yml
    deps: [configs/pipeline.cfg, training/chem_ner, training/hybrid_linker]
    outputs: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker]

  - name: evaluate
    help: Score the pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate en_chemid assets corpus/docs
        benchmarks/results/accuracy.json --no-dev ${vars.seen}
    deps: [en_chemid/config.cfg, en_chemid/chem_ner, en_chemid/hybrid_linker, assets, corpus/docs]
    outputs: [benchmarks/results/accuracy.json]

  # `spacy package` would build another en_chemid, without the components' code.
  - name: wheel
    help: Build the wheel, with the pipeline inside, in dist/.
    script:
      - python -m build --wheel
    no_skip: true

  - name: linker-quick
    help: As `linker`, with its scores in training/quick.
    script:
      - >-
        python -m chemid_spacy.training train_linker assets corpus/lexicon training/hybrid_linker
        training/quick/linker.json --tagger training/judged-teachers/whole
        --predictions training/teachers-results/out-of-fold.jsonl
    deps: [assets, corpus/lexicon, training/judged-teachers]
    outputs: [training/hybrid_linker, training/quick/linker.json]

  - name: assemble-quick
    help: Put the components together in training/quick/pipeline.
    script:
      - >-
        python -m chemid_spacy.training assemble configs/pipeline.cfg training/judged-teachers/whole
        training/hybrid_linker training/quick/pipeline --recipe configs/recurrent.yml
    deps: [configs/pipeline.cfg, training/hybrid_linker, training/judged-teachers]
    outputs: [training/quick/pipeline]

  - name: evaluate-quick
    help: Score that pipeline on the test articles.
    script:
      - >-
        python -m chemid_spacy.training evaluate training/quick/pipeline assets corpus/docs
        training/quick/accuracy.json --no-dev ${vars.seen}
    deps: [training/quick/pipeline, assets, corpus/docs]
    outputs: [training/quick/accuracy.json]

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
        python -m chemid_spacy.training train_tagger training/paper/tagger configs/paper.cfg
        configs/stages/paper.yml
        --encoder "${vars.paper_encoder}" --steps ${vars.paper_steps} --gpu ${vars.gpu}
    deps:
      - configs/paper.cfg
      - configs/stages/paper.yml
      - corpus/knowledge.npz
      - corpus/docs/nlm-chem-train.spacy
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
      - python -m spacy project run transformer training/smoke --vars.gpu ${vars.gpu}
      - python -m spacy project run paper training/smoke --vars.gpu ${vars.gpu}
      - python -m spacy project run quick training/smoke --vars.gpu ${vars.gpu}
    no_skip: true
