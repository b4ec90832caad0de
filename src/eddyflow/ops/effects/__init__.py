"""Ops that reach outside the graph: assertions, printing, the clock, files, checkpoints and summaries."""
