"""From a text to the character spans of its chemicals."""
