"""Ops on strings. They run on the host, a whole tensor to a call."""
