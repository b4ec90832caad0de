"""The public names for building graphs."""

from eddyflow.builder import Op, Operand, OperandLike, Operation, Ops, Output, Scope, Variable, op, operator
from eddyflow.concrete import ConcreteFunction, TensorType, TracedFunction, function
from eddyflow.custom import kernel, numpy_kernel
from eddyflow.export import Signature, freeze
from eddyflow.gradients import ForwardOp, IndexedSlices, custom_gradient, register_gradient

__all__ = [
    "ConcreteFunction",
    "ForwardOp",
    "IndexedSlices",
    "Op",
    "Operand",
    "OperandLike",
    "Operation",
    "Ops",
    "Output",
    "Scope",
    "Signature",
    "TensorType",
    "TracedFunction",
    "Variable",
    "custom_gradient",
    "freeze",
    "function",
    "kernel",
    "numpy_kernel",
    "op",
    "operator",
    "register_gradient",
]
