"""Articles and the files that hold them."""
