"""The primitives that ops are written over, and the programs that tracing them makes.

One call serves both modes: with no trace active it computes with NumPy, and under a trace it records.
"""

# ruff: noqa: F401

from eddyflow.ir import cells, dims, lists, movement, tracing
from eddyflow.ir.assembly import (
    assign,
    assume_shape,
    check_range,
    concat,
    full,
    gather,
    iota,
    is_iota,
    pad,
    scatter,
    stack,
    update,
    zeros,
)
from eddyflow.ir.callbacks import argsort, host
from eddyflow.ir.cells import Cell
from eddyflow.ir.checks import check, normalize_axis, same_dim, same_dtype, same_shape, valid_shape
from eddyflow.ir.control import cond, loop, repeat, while_loop
from eddyflow.ir.dims import Dim, NeedsValue, Shape, Sym, Uncompilable
from eddyflow.ir.elementwise import (
    Operand,
    absolute,
    apply,
    as_tensor,
    bitcast,
    cast,
    equal,
    exp,
    floor,
    log,
    maximum,
    minimum,
    not_equal,
    select,
    sigmoid,
    sqrt,
    tanh,
)
from eddyflow.ir.movement import (
    affine,
    broadcast_shapes,
    broadcast_to,
    expand_dims,
    flip,
    index,
    move_axis,
    narrow,
    reshape,
    transpose,
    view,
    windows,
)
from eddyflow.ir.program import Block, Instruction, Origin, Tensor
from eddyflow.ir.reductions import contract, matmul, reduce, scan
from eddyflow.ir.shapes import from_dims, to_dims
from eddyflow.ir.tracing import Trace, Unreachable, constant, handle, require_eager
from eddyflow.ir.types import Declared, ListType, Type
