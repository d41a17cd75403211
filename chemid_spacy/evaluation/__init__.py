"""Scores for tagging and linking."""
