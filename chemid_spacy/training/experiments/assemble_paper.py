"""Put the paper's tagger and linker together as one pipeline."""

from pathlib import Path

import spacy

from chemid_spacy.pipes.lexicons import describe_lexicon, linker_of


def assemble_paper(trained: Path, linker: Path, output: Path) -> None:
    """Write the pipeline TRAINED to OUTPUT, with the hybrid_linker in the folder LINKER."""
    nlp = spacy.load(trained)
    nlp.add_pipe("chem_sentencizer", first=True)
    nlp.add_pipe("doc_majority_vote")
    nlp.add_pipe("subtoken_chem")
    # The CUI-less class alone decides on NIL.
    nlp.add_pipe("hybrid_linker", config={"threshold": 0.0})
    linker_of(nlp).from_disk(linker)
    nlp.meta.update(name="chemid_paper", description="The method of Kim et al. 2022.")
    describe_lexicon(nlp)
    nlp.to_disk(output)
    print(f"The pipeline is in {output}")
