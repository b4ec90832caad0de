"""Ops on ragged tensors, which are flat values and a partition of them into rows."""
