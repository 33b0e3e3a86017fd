"""The stages as pure functions, a package each. `pipeline` gives their order."""
