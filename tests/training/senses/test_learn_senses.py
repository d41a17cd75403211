import json
from random import Random

import srsly

from chemid_spacy.lexicon.senses import SENSES_FILE, Senses

USES = {
    "aspirin": ["Runners swallowed AP tablets for pain.", "A daily dose of AP eased their pain."],
    "action potential": ["Neurons fired an AP along the axon.", "Each AP reached the synapse."],
}


def test_a_short_forms_senses_are_learned_from_the_articles_that_define_it(assets, tmp_path):
    from chemid_spacy.training.data.convert import convert
    from chemid_spacy.training.linker.build_lexicon import build_lexicon
    from chemid_spacy.training.senses.learn_senses import learn_senses
    from chemid_spacy.training.tagger.build_knowledge import build_knowledge
    from chemid_spacy.training.tagger.learn_words import learn_words

    random, text = Random(0), tmp_path / "text.jsonl"
    texts = (
        " ".join([f"We studied {long} (AP).", *random.choices(USES[long], k=5)])
        for long in random.choices(list(USES), k=800)
    )
    srsly.write_jsonl(text, ({"id": str(n), "text": each} for n, each in enumerate(texts)))
    lexicon, knowledge, words = (tmp_path / name for name in ("lexicon", "known.npz", "words"))
    build_lexicon(assets, lexicon)
    build_knowledge(assets / "lexicon", lexicon, knowledge)
    convert(assets, tmp_path)
    learn_words(tmp_path / "nlm-chem.spacy", knowledge, assets, words, str(text))
    learn_senses(tmp_path / "nlm-chem.spacy", words, lexicon, tmp_path, str(text))

    senses = Senses.among({SENSES_FILE: (tmp_path / SENSES_FILE).read_bytes()})
    assert {senses.kb_ids[sense] for sense in senses.prior("AP").senses} >= {"MESH:D001241", ""}
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["in_context"] > 90 > scores["commonest_sense"]
