__version__ = "0.1.0"

SCHEMA = 1
"""The version of the JSON that results, errors and extracted articles are written in."""
