"""Evenly spaced numbers."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Tensor, dims
from eddyflow.ops.math.precision import widened
from eddyflow.ops.registry import op


def _scalar(x: Tensor, name: str) -> Tensor:
    ir.check(x.rank <= 1 and dims.equal(x.size, 1), "{} must be a scalar, but has shape {}", name, x.shape)
    return ir.reshape(x, ())


def _integer_count(start: Dim, limit: Dim, delta: Dim) -> Dim:
    ir.check(dims.negate(dims.equal(delta, 0)), "delta cannot be zero")
    distance = dims.select(delta > 0, limit - start, start - limit)
    ir.check(distance >= 0, "steps of {} do not lead from {} to {}", delta, start, limit)
    return dims.ceil_div(distance, dims.maximum(delta, -delta))


def _float_count(start: Tensor, limit: Tensor, delta: Tensor) -> Dim:
    ir.check(ir.not_equal(delta, 0), "delta cannot be zero")
    ir.check(ir.select(delta > 0, start <= limit, start >= limit), "steps of delta do not lead from start to limit")
    count = widened(ir.apply("ceil", ir.absolute((limit - start) / delta)))
    ir.check(count < 2.0**62, "the range has too many elements")
    return ir.cast(count, dtypes.int64).item()


@op("Range")
def range_(start: Tensor, limit: Tensor, delta: Tensor) -> Tensor:
    """The numbers from `start` in steps of `delta`, up to but without `limit`."""
    start, limit, delta = _scalar(start, "start"), _scalar(limit, "limit"), _scalar(delta, "delta")
    if start.dtype.is_integer:
        count = _integer_count(start.item(), limit.item(), delta.item())
    else:
        count = _float_count(start, limit, delta)
    offsets = ir.iota(count, start.dtype) * delta
    return offsets if start.array is not None and not start else start + offsets


@op("LinSpace")
def lin_space(start: Tensor, stop: Tensor, num: Tensor) -> Tensor:
    """`num` evenly spaced numbers from `start` to `stop`, both included."""
    start, stop, count = _scalar(start, "start"), _scalar(stop, "stop"), _scalar(num, "num").item()
    ir.check(count > 0, "num must be positive, but is {}", count)
    positions = ir.iota(count)
    spaced = start + (stop - start) / (count - 1) * ir.cast(positions, start.dtype)
    return ir.select(ir.equal(positions, 0), start, ir.select(ir.equal(positions, count - 1), stop, spaced))
