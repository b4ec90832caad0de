"""Building graphs: scopes, operands, the op builder, functions and control flow, and the typed `Ops`."""

# ruff: noqa: F401

from eddyflow.builder import control, eager, nests, propagation, shapes, syntax
from eddyflow.builder import generated as op
from eddyflow.builder.bodies import Body, FunctionView
from eddyflow.builder.effects import called_functions, has_effect
from eddyflow.builder.facts import Fact
from eddyflow.builder.functions import FunctionBuilder, inline
from eddyflow.builder.generated.typed import Ops
from eddyflow.builder.nodes import add_node, build, constant, convert
from eddyflow.builder.operands import Operand, OperandLike, Operation, Output
from eddyflow.builder.operators import Op, operator
from eddyflow.builder.scope import Scope
from eddyflow.builder.variables import Variable
