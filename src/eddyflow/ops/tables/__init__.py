"""Lookup tables, and the vocabulary files that fill them."""
