"""Rewrites and analyses of a traced program, between tracing and code generation."""
