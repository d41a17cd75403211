"""Words, names and concepts: build, store and look up."""
