"""Learning models and compiling vocabularies."""
