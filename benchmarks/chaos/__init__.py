"""Articles through real faults: `python -m benchmarks.chaos`."""
