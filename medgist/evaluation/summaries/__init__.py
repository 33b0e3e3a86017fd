"""Evaluation of summaries: measures, cross-validation, tuning and reports."""
