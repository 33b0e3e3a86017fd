"""Watching the system: metrics for Prometheus (`exporter`), and findings for people (`findings`)."""
