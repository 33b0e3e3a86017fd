"""The tools that medgist is measured against, each in an environment of its own."""
