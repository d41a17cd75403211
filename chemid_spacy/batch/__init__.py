"""Tag a corpus: on several processes or on Ray, and into shards. Nothing here is public."""
