"""Analyses and rewrites of the IR. `pipeline.lower` runs them in order."""
