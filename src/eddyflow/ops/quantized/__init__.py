"""Ops on integers that stand for a range of floats, and ops that imitate them in floats."""
