"""Ops on sparse tensors, which are a matrix of coordinates, a vector of values and a dense shape."""
