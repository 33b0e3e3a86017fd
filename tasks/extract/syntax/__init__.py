"""Encodings, XML and JSON: safe parsing, and cutting a stream into records without parsing it."""
