"""Train the shipped tagger: its word vectors, its network and its judge."""
