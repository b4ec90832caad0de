"""Reverse-mode differentiation. A gradient is ordinary ops, added to the graph that it differentiates."""

from eddyflow.gradients import rules
from eddyflow.gradients.custom import custom_gradient, register_gradient
from eddyflow.gradients.entry import Gradients, differentiate
from eddyflow.gradients.registry import ForwardOp
from eddyflow.gradients.sums import IndexedSlices

__all__ = ["ForwardOp", "Gradients", "IndexedSlices", "custom_gradient", "differentiate", "register_gradient", "rules"]
