"""The ops behind Python's operators and subscripts."""

from __future__ import annotations

from typing import Any

import numpy as np

from eddyflow import dtypes, errors
from eddyflow.builder.literals import fitting_dtype, operands_in
from eddyflow.builder.nodes import build, convert
from eddyflow.builder.operands import Operand, Output
from eddyflow.builder.scope import Scope

_FOR_DTYPE = {
    ("AddV2", dtypes.string): "Add",
    ("BitwiseAnd", dtypes.bool): "LogicalAnd",
    ("BitwiseOr", dtypes.bool): "LogicalOr",
    ("BitwiseXor", dtypes.bool): "NotEqual",
    ("Invert", dtypes.bool): "LogicalNot",
}


def scope_of(*values: Any) -> Scope:
    """The scope for an op on these operands: the innermost of their bodies, under the prefix of its operand."""
    operations = [operand.home for operand in operands_in(values)]
    chosen = max(operations, key=lambda each: -1 if each.body.is_eager else each.body.depth)
    scope = Scope(chosen.body)
    return scope.replace(prefix=chosen.prefix) if chosen.prefix else scope


def unary(op_type: str, x: Operand) -> Output:
    """`-x`, `abs(x)` or `~x`."""
    if op_type == "Abs" and x.dtype.is_complex:
        return build(scope_of(x), "ComplexAbs", [x], {"Tout": x.dtype.real}).outputs[0]
    return build(scope_of(x), _FOR_DTYPE.get((op_type, x.dtype), op_type), [x]).outputs[0]


def binary(op_type: str, x: Any, y: Any) -> Output:
    """An infix operator. One side at least is an operand."""
    scope, dtype = scope_of(x, y), (x if isinstance(x, Operand) else y).dtype
    if op_type == "RealDiv" and dtype.is_integer:
        real = dtypes.float32 if dtype.size < 4 else dtypes.float64
        x, y = (build(scope, "Cast", [z], {"DstT": real}) if isinstance(z, Operand) else z for z in (x, y))
    if op_type == "MatMul" and not all(
        len((z.shape if isinstance(z, Operand) else np.shape(z)) or ()) == 2 for z in (x, y)
    ):
        op_type = "BatchMatMulV2"
    return build(scope, _FOR_DTYPE.get((op_type, dtype), op_type), [x, y]).outputs[0]


def index(x: Operand, key: Any) -> Output:
    """`x[key]` as in NumPy: integers, slices, `...` and None, with operands for numbers; or one array of indices."""
    items = key if isinstance(key, tuple) else (key,)
    bounds = [
        part for item in items for part in ((item.start, item.stop, item.step) if type(item) is slice else [item])
    ]
    scope = scope_of(x, bounds)
    if len(items) == 1 and _is_array(items[0]):
        return _select_rows(scope, x, items[0])
    if any(_is_array(part) or isinstance(part, bool | np.bool_) for part in bounds):
        raise errors.InvalidArgumentError(
            "an array of indices must be the only subscript; see ops.gather and ops.gather_nd"
        )
    dtype = next((operand.dtype for operand in operands_in(bounds)), None)
    masks = dict.fromkeys(("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"), 0)
    rows: list[tuple[Any, Any, Any]] = []
    for position, item in enumerate(items):
        if type(item) is slice:
            masks["begin_mask"] |= (item.start is None) << position
            masks["end_mask"] |= (item.stop is None) << position
            start, stop = (0 if bound is None else bound for bound in (item.start, item.stop))
            rows.append((start, stop, 1 if item.step is None else item.step))
        elif item is None or item is Ellipsis:
            masks["new_axis_mask" if item is None else "ellipsis_mask"] |= 1 << position
            rows.append((0, 0, 1))
        else:
            masks["shrink_axis_mask"] |= 1 << position
            rows.append((item, item + 1, 1))
    columns = [[row[k] for row in rows] for k in range(3)]
    return build(scope, "StridedSlice", [x, *columns], {**masks, **({"Index": dtype} if dtype else {})}).outputs[0]


def _is_array(item: Any) -> bool:
    return isinstance(item, list) or bool(getattr(item, "shape", ()))


def _select_rows(scope: Scope, x: Operand, key: Any) -> Output:
    is_empty = isinstance(key, list) and not key
    dtype = dtypes.int32 if is_empty else next((each.dtype for each in operands_in(key)), None) or fitting_dtype([key])
    if dtype.is_bool:
        return build(scope, "GatherNd", [x, build(scope, "Where", [key])]).outputs[0]
    if next(operands_in(key), None) is None and np.any(np.less(key, 0)):
        indices = convert(scope, key, dtype)
        size = build(scope, "Shape", [x], {"out_type": dtype}).outputs[0][0]
        key = build(scope, "SelectV2", [indices < 0, indices + size, indices])
    return build(scope, "GatherV2", [x, key, 0]).outputs[0]
