"""Ops that describe, rearrange and index dense tensors."""
