"""Chemical tagging and MeSH linking for spaCy."""
