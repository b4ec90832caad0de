"""The public names for building graphs."""

from eddyflow.builder import Op, Operand, OperandLike, Operation, Ops, Output, Scope, Variable, op, operator

__all__ = ["Op", "Operand", "OperandLike", "Operation", "Ops", "Output", "Scope", "Variable", "op", "operator"]
