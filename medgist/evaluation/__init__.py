"""Scoring summaries and headings against known answers."""
