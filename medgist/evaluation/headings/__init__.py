"""Scoring headings against MEDLINE's indexing, as in NLM's "Identification of Important Text in Full Text Articles"."""
