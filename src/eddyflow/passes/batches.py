"""A batch whose tensors overflow the caches goes through the layers a part at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eddyflow import ir
from eddyflow.ir import Block, Dim, Instruction, Shape, Tensor, Trace, Type, dims
from eddyflow.ir.assembly import blank, unchecked_update
from eddyflow.ir.movement import Indices, affine, unchecked_view
from eddyflow.passes.dead_code import remove_dead_code
from eddyflow.passes.layout import layout_of
from eddyflow.passes.rewriting import PREPARED, Walk

_CACHED_BYTES = 4 * 2**20
_ASSUMED_BATCH = 16
_ROWS_THAT_REPAY_WEIGHTS = 32
_ENDS_TRIED = 4

Axes = Sequence[int | None]
"""For each operand, the axis along which a part of the result needs a part of it, or None if it needs it whole."""


def split_batch(trace: Trace) -> None:
    root = trace.root
    batch = next((x.shape[0] for x in root.parameters if x.rank > 1), 1)
    products = [made for made in root.instructions if made.op == "contract"]
    sizes = {made: _bytes(made.results[0], batch) for made in products}
    large = [made for made in products if sizes[made] > 2 * _CACHED_BYTES]
    if len(large) < 2 or batch == 1:
        return
    parts = batch
    if isinstance(batch, int):
        parts = next((n for n in range(2, batch) if batch % n == 0 and max(sizes.values()) <= n * _CACHED_BYTES), batch)
    # The layers after the last large one stay whole, since they read their weights only once that way.
    ends = [made.operands[0] for made in products[products.index(large[-1]) + 1 :]][:_ENDS_TRIED] + root.results[:1]
    (walk := Walk(trace)).run(lambda walk, made: None)
    plans = (_plan(root, walk, _unpadded(end), parts) for end in ends)
    if plan := next((plan for plan in plans if 2 * sum(made in plan for made in large) > len(large)), None):
        last = next(reversed(plan))
        Walk(trace).run(lambda walk, made: _loop(plan, parts) if made is last else None)
        remove_dead_code(root)


def _bytes(x: Tensor, batch: Dim) -> int:
    size = x.size if isinstance(batch, int) else x.size // batch * _ASSUMED_BATCH
    return size * x.dtype.size if isinstance(size, int) else 0


def _unpadded(x: Tensor) -> Tensor:
    x = layout_of(x).root
    return layout_of(padding.operands[1]).root if (padding := x.made_by("update")) else x


def _plan(root: Block, walk: Walk, end: Tensor, parts: Dim) -> dict[Instruction, tuple[int, Axes]]:
    """The instructions that only `end` needs and that can be cut, in order, each with the axis of its result."""
    wanted: dict[Tensor, set[int | None]] = defaultdict(set, {x: {None} for x in root.results})
    plan = {}
    for made in reversed(root.instructions):
        result, axes = made.results[0] if made.results else None, None
        axis, *others = [0] if result is end else wanted.get(result) or [None]  # type: ignore[arg-type]
        if result is not None and axis is not None and not others and walk.level(result) != PREPARED:
            part = _part(result.shape, axis, parts)
            axes = _operand_axes(made, axis, parts) if part and dims.is_static(part) else None
        if axis is not None and axes is not None:
            plan[made] = axis, axes
        for operand, needed in zip(made.operands, axes or [None] * len(made.operands), strict=True):
            wanted[operand].add(needed)
        for x in _used_inside(made):
            wanted[x].add(None)
    return dict(reversed(plan.items()))


def _used_inside(made: Instruction) -> Iterator[Tensor]:
    for block in made.blocks:
        yield from block.results
        for inner in block.instructions:
            yield from (*inner.operands, *_used_inside(inner))


def _part(shape: Shape, axis: int, parts: Dim) -> Shape:
    return tuple(size // parts if k == axis else size for k, size in enumerate(shape))


def _operand_axes(made: Instruction, axis: int, parts: Dim) -> Axes | None:
    shape, attrs, operands = made.results[0].shape, made.attrs, made.operands
    axes: Axes | None = None
    if made.op in ("map", "blank") or (made.op in ("concat", "scan") and attrs["axis"] != axis):
        axes = [axis if x.rank else None for x in operands]
    elif made.op == "reduce":
        axes = [[k for k in range(operands[0].rank) if k not in attrs["axes"]][axis]]
    elif made.op == "reshape" and axis == 0:
        axes = [0]
    elif made.op == "view":
        axes = [
            k for k in range(operands[0].rank) if _spans(attrs["indices"], k, axis, operands[0].shape, shape)
        ] or None
    elif made.op == "update":
        value = operands[1]
        inner = (k for k in range(value.rank) if _spans(attrs["indices"], axis, k, shape, value.shape))
        axes = next(([axis, k] for k in inner), None)
    elif made.op == "contract" and axis < attrs["batch"]:
        axes = [axis, axis]
    elif made.op == "contract" and axis < (kept := operands[0].rank - attrs["depth"]):
        rows = dims.product(_part(shape, axis, parts)[attrs["batch"] : kept])
        axes = [axis, None] if rows >= _ROWS_THAT_REPAY_WEIGHTS else None
    cuts = [(x.shape, k) for x, k in zip(operands, axes or (), strict=False) if k is not None]
    return axes if all(sizes[k] % parts == 0 for sizes, k in [(shape, axis), *cuts]) else None


def _spans(indices: Indices, outer: int, inner: int, source: Shape, shape: Shape) -> bool:
    """Whether the axis `inner` of a region walks along the whole axis `outer` of its source, and along no other."""
    alone = all(row[inner] == 0 for k, row in enumerate(indices) if k != outer)
    return alone and indices[outer][inner] * shape[inner] == source[outer]


def _loop(plan: dict[Instruction, tuple[int, Axes]], parts: Dim) -> Tensor:
    end = next(reversed(plan)).results[0]

    def step(number: Dim, whole: Tensor) -> list[Tensor]:
        def region(x: Tensor, axis: int) -> Indices:
            start = x.shape[axis] // parts * number
            return tuple(affine(x.rank, {k: 1}, start if k == axis else 0) for k in range(x.rank))

        def part_of(x: Tensor, axis: int | None) -> Tensor:
            if axis is None or x in made_here:
                return made_here.get(x, x)
            return unchecked_view(x, _part(x.shape, axis, parts), region(x, axis))

        made_here: dict[Tensor, Tensor] = {}
        for made, (axis, axes) in plan.items():
            result, operands = made.results[0], [*map(part_of, made.operands, axes)]
            made_here[result] = _remade(made, operands, _part(result.shape, axis, parts))
        return [unchecked_update(whole, made_here[end], region(end, 0))]

    return ir.repeat(parts, step, [blank(end.shape, end.dtype)])[0]


def _remade(made: Instruction, operands: list[Tensor], shape: Shape) -> Tensor:
    if made.op == "view":
        return unchecked_view(operands[0], shape, made.attrs["indices"])
    if made.op == "reshape":
        return ir.reshape(operands[0], shape)
    types = [Type(made.results[0].dtype, shape)]
    return ir.tracing.current().emit(made.op, operands, types, pure=made.op != "blank", **made.attrs)[0]
