"""Winograd's minimal filtering (Lavin and Gray, 2016): a 3 by 3 convolution with up to a quarter of the products."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.ir import Dim, Instruction, Tensor, Type, dims
from eddyflow.ir.movement import affine, unchecked_view
from eddyflow.passes.rewriting import PREPARED, Walk
from eddyflow.target import Target

Matrix = tuple[tuple[float, ...], ...]


class _Transforms(NamedTuple):
    image: Matrix
    filter: Matrix
    output: Matrix


_BY_TILE = {
    2: _Transforms(
        ((1, 0, -1, 0), (0, 1, 1, 0), (0, -1, 1, 0), (0, 1, 0, -1)),
        ((1, 0, 0), (0.5, 0.5, 0.5), (0.5, -0.5, 0.5), (0, 0, 1)),
        ((1, 1, 1, 0), (0, 1, -1, -1)),
    ),
    4: _Transforms(
        (
            (4, 0, -5, 0, 1, 0),
            (0, -4, -4, 1, 1, 0),
            (0, 4, -4, -1, 1, 0),
            (0, -2, -1, 2, 1, 0),
            (0, 2, -1, -2, 1, 0),
            (0, 4, 0, -5, 0, 1),
        ),
        (
            (1 / 4, 0, 0),
            (-1 / 6, -1 / 6, -1 / 6),
            (-1 / 6, 1 / 6, -1 / 6),
            (1 / 24, 1 / 12, 1 / 6),
            (1 / 24, -1 / 12, 1 / 6),
            (0, 0, 1),
        ),
        ((1, 1, 1, 1, 1, 0), (0, 1, -1, 2, -2, 0), (0, 1, 1, 4, 4, 0), (0, 1, -1, 8, -8, 1)),
    ),
}

# Costs, in the time of one vector's multiply-add.
_COST_OF_A_WEIGHT = 1.0  # fetched from beyond the caches
_COST_OF_A_TRANSFORMED_VALUE = 1.2
_FEWEST_CHANNELS = 32
_ASSUMED_SIDE = 28


def use_winograd(walk: Walk, made: Instruction, target: Target) -> Tensor | None:
    """Rewrite a contraction of 3 by 3 windows, one step apart, with a filter that can be prepared."""
    if made.op != "contract" or made.attrs != {"batch": 0, "depth": 3}:
        return None
    windows, filter = made.operands
    view = windows.made_by("view")
    if view is None or windows.rank != 6 or filter.rank != 4 or filter.shape[:2] != (3, 3):
        return None
    if filter.dtype is not dtypes.float32 or walk.level(filter) != PREPARED or min(filter.shape[2:]) < _FEWEST_CHANNELS:
        return None
    if any(row[1:3] != row[3:5] for row in view.attrs["indices"]):
        return None
    count, height, width = windows.shape[:3]
    tile = min((1, *_BY_TILE), key=lambda tile: _cost(tile, windows.shape[:3], filter, target))
    if tile == 1:
        return None
    rows = tuple(row[:3] + row[5:] for row in view.attrs["indices"])
    covered = (size + 2 * dims.minimum(size, 1) for size in (height, width))
    image = unchecked_view(view.operands[0], (count, *covered, filter.shape[2]), rows)
    return _convolve(image, filter, tile, height, width)


def _cost(tile: int, places: tuple[Dim, ...], filter: Tensor, target: Target) -> float:
    count, height, width = (
        dim if isinstance(dim, int) else guess
        for dim, guess in zip(places, (1, _ASSUMED_SIDE, _ASSUMED_SIDE), strict=True)
    )
    tiles, inputs, outputs = count * -(-height // tile) * -(-width // tile), int(filter.shape[2]), int(filter.shape[3])
    products = tiles / target.lanes(4)
    transforms = 0 if tile == 1 else tiles * (inputs + outputs) * _COST_OF_A_TRANSFORMED_VALUE
    return (tile + 2) ** 2 * (max(products, _COST_OF_A_WEIGHT) * inputs * outputs + transforms)


def _mix(x: Tensor, matrix: Matrix, axes: tuple[int, int]) -> Tensor:
    shape = tuple(len(matrix) if axis in axes else dim for axis, dim in enumerate(x.shape))
    return ir.tracing.current().emit("mix", [x], [Type(x.dtype, shape)], matrix=matrix, axes=axes)[0]


def _convolve(image: Tensor, filter: Tensor, tile: int, height: Dim, width: Dim) -> Tensor:
    transforms, side = _BY_TILE[tile], tile + 2
    count, down, across = image.shape[0], dims.ceil_div(height, tile), dims.ceil_div(width, tile)
    below, beside = down * tile + 2 - image.shape[1], across * tile + 2 - image.shape[2]
    image = ir.pad(image, [(0, 0), (0, below), (0, beside), (0, 0)])
    rows = affine(6, {2: 1}), affine(6, {0: 1, 3: tile}), affine(6, {1: 1, 4: tile}), affine(6, {5: 1})
    patches = unchecked_view(image, (side, side, count, down, across, filter.shape[2]), rows)
    both_ways = np.einsum("ai,bj->abij", transforms.filter, transforms.filter)
    weights = ir.contract(ir.constant(both_ways, filter.dtype), filter, depth=2)
    products = ir.contract(_mix(patches, transforms.image, (0, 1)), weights, batch=2)
    tiles = _mix(ir.transpose(products, [2, 3, 0, 4, 1, 5]), transforms.output, (2, 4))
    whole = ir.tracing.primitive(
        "reshape", [tiles], tiles.dtype, to := (count, down * tile, across * tile, filter.shape[3]), to=to
    )
    return ir.assume_shape(whole, (count, height, width, filter.shape[3]))  # without what the last tiles add
