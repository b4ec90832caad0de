"""The streams of stateful ops. Each lives in a variable, so compiled code advances it like any other state."""

from __future__ import annotations

import hashlib
import secrets

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Shape, Tensor
from eddyflow.ops.array.arguments import vector
from eddyflow.ops.random.philox import BLOCKS_PER_OUTPUT, Philox, from_state
from eddyflow.ops.registry import Context
from eddyflow.state import Variable

PREFIX = "_random/"


def output_shape(shape: Tensor) -> Shape:
    """The shape that a random op is asked for."""
    return ir.valid_shape(vector(shape, "the shape"))


def advance(state: Variable, outputs: Dim | Tensor) -> Philox:
    """The stream in a variable, which moves on past what that many outputs may use."""
    before = state.read()
    stream = from_state(before)
    after = stream.skip(ir.cast(ir.as_tensor(outputs, dtypes.int64), dtypes.uint64) * BLOCKS_PER_OUTPUT)
    state.write(ir.update(before, ir.cast(ir.stack([after.low, after.high]), dtypes.int64), [0]))
    return stream


def reserve(context: Context, seed: int, seed2: int, outputs: Dim) -> Philox:
    """The next stretch of a node's own stream. It starts from the op's seeds, else the session's, else entropy."""
    state = context.store.variable(PREFIX + context.path, dtypes.int64, (3,))
    if state.array is None:
        if seed == seed2 == 0:
            given = context.store.seed
            source = secrets.token_bytes(16) if given is None else f"{given}/{context.path}".encode()
            seed, seed2 = np.frombuffer(hashlib.sha256(source).digest(), "<i8", 2).tolist()
        state.set(np.array([0, seed2, seed], np.int64))
    return advance(state, outputs)
