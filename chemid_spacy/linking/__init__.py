"""From a mention to its MeSH concepts."""
