"""The tokenizer and the spaCy components."""
