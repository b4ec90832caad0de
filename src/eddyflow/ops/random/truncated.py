"""Normal values between given bounds.

They come from the inverse of the distribution function. TensorFlow's depend on how it shares the work among threads.
"""

from __future__ import annotations

import math

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Shape, Tensor, dims
from eddyflow.ops.random.distributions import uniform
from eddyflow.ops.random.philox import Philox, from_seed
from eddyflow.ops.random.streams import output_shape, reserve
from eddyflow.ops.registry import Context, op


def _quantile(u: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Works in logarithms, and in the lower tail, where far bounds keep their precision."""
    from scipy.special import log_ndtr, ndtri_exp

    mirrored = low > -high
    low, high = np.where(mirrored, -high, low), np.where(mirrored, -low, high)
    z = ndtri_exp(np.logaddexp(np.log(u) + log_ndtr(low), np.log1p(-u) + log_ndtr(high)))
    return np.where(mirrored, -z, z)


def _between(stream: Philox, shape: Shape, *parameters: Tensor) -> Tensor:
    mean, deviation, low, high = (ir.broadcast_to(ir.cast(x, dtypes.float64), shape) for x in parameters)
    valid = (deviation > 0) & (low < high) & ((low > -math.inf) | (high < math.inf))
    ir.check(valid, "the deviation must be positive, and the bounds in order and not both infinite")
    u = uniform(stream, shape, dtypes.float64) + 2**-53  # never 0, whose quantile may be infinite
    [z] = ir.host(_quantile, [u, (low - mean) / deviation, (high - mean) / deviation], [(dtypes.float64, shape)])
    return ir.cast(ir.minimum(ir.maximum(mean + z * deviation, low), high), parameters[0].dtype)


@op("ParameterizedTruncatedNormal")
def parameterized_truncated_normal(
    shape: Tensor,
    means: Tensor,
    stdevs: Tensor,
    minvals: Tensor,
    maxvals: Tensor,
    *,
    seed: int,
    seed2: int,
    context: Context,
) -> Tensor:
    """Each parameter is one value, or one for each index of the first axis."""
    size, parameters = output_shape(shape), (means, stdevs, minvals, maxvals)
    ir.check(len(size) > 0, "the shape cannot be empty")
    ir.check(all(x.rank <= 1 for x in parameters), "the parameters must be scalars or vectors")
    columns = (ir.reshape(x, (x.size, *[1] * (len(size) - 1))) for x in parameters)
    return _between(reserve(context, seed, seed2, dims.product(size)), size, *columns)


@op("StatelessParameterizedTruncatedNormal")
def stateless_parameterized_truncated_normal(
    shape: Tensor, seed: Tensor, means: Tensor, stddevs: Tensor, minvals: Tensor, maxvals: Tensor
) -> Tensor:
    """The parameters broadcast to `shape`, and the values depend on the seed alone."""
    return _between(from_seed(seed), output_shape(shape), means, stddevs, minvals, maxvals)
