"""Compiling MeSH into the vocabulary that the stages read."""
