"""Learn the senses of ambiguous names from text that nobody labelled."""
