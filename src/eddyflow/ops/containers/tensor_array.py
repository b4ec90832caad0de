"""The state of a TensorArray. It is kept in cells, so loops carry it as plain values."""

from __future__ import annotations

from eddyflow import dtypes, ir
from eddyflow.ir import Declared, Dim, Shape, Tensor, dims, lists
from eddyflow.ir.types import Partial
from eddyflow.ops.containers import items
from eddyflow.ops.containers.lists import accumulate
from eddyflow.state import Resource

_NONE_READ = ir.constant([], dtypes.bool)


class TensorArray(Resource):
    """Slots that are written once and, if `clears`, read once.

    Reading marks a slot in a cell of its own and leaves the items alone, so the rows of an unstacked tensor are
    read straight from that tensor.
    """

    def __init__(
        self,
        declared: Declared,
        grows: bool = False,
        clears: bool = True,
        uniform: bool = False,
        elder: ir.Cell | None = None,
    ) -> None:
        assert declared.dtype
        self.dtype, self.grows, self.clears, self.uniform = declared.dtype, grows, clears, uniform
        self._declared = declared
        self.slots = ir.Cell(lambda: lists.new(declared), elder)
        self._marks = ir.Cell(lambda: _NONE_READ, elder)  # which slots have been read; those past its end have not
        self._unmarked = _NONE_READ
        self._gradients: dict[str, Gradient] = {}

    def allocate(self, size: Dim) -> None:
        """Give a new array its slots."""
        self.slots.set(lists.new(self._declared, size))
        self._unmarked = _NONE_READ if self.grows else ir.zeros([size], dtypes.bool)
        self._marks.set(self._unmarked)

    def clear(self) -> None:
        """Drop every slot."""
        self.slots.set(self.slots.initial())
        self._marks.set(_NONE_READ)

    def contents(self) -> Tensor:
        """The list of the items."""
        return self.slots.get()

    def gradient(self, source: str) -> Gradient:
        """The array that sums this one's gradients for one call of `gradients`."""
        return self._gradients.setdefault(source, Gradient(self))

    def reserve(self, size: Dim) -> None:
        """Make sure of `size` slots, if the array may grow."""
        if self.grows:
            self.slots.set(lists.resize(self.contents(), dims.maximum(lists.length(self.contents()), size)))

    def write(self, index: Dim, value: Tensor) -> None:
        """Set one slot."""
        slots, marks = self.contents(), self._marks.get()
        taken = lists.is_set(slots, index)
        if marks is not self._unmarked:
            was_read = items.when(index < marks.shape[0], ir.constant(False), lambda: marks[index])
            ir.check(~was_read, "cannot write item {} of the array: it has already been read", index)
        self.slots.set(self._written(slots, index, items.admit(slots, value), taken))

    def _written(self, slots: Tensor, index: Dim, value: Tensor, taken: Dim) -> Tensor:
        ir.check(dims.negate(taken), "cannot write item {} of the array: it has already been written", index)
        if self.uniform and (earlier := lists.item_type(slots)):
            items.merge_shapes(earlier.shape, value.shape)
        return lists.set_item(slots, index, value)

    def scatter(self, indices: Tensor, rows: Tensor) -> None:
        """Set the slots at `indices`."""
        count = items.check_indices(indices, rows)
        self.reserve(items.extent(indices))
        fresh = self._marks.get() is self._unmarked
        if fresh and (unstacked := items.unstack_into(self.contents(), indices, rows)) is not None:
            self.slots.set(unstacked)
        else:
            items.do_each(count, lambda k: self.write(indices[k].item(), rows[k]))

    def item(self, index: Dim) -> Tensor:
        """The item of a slot, or zeros if it is unset, without marking it."""
        return items.read_or(self.contents(), index, lambda: ir.zeros(self.unset_shape(index), self.dtype))

    def unset_shape(self, index: Dim) -> Shape:
        """The shape of the zeros that an unset slot gives."""
        slots = self.contents()
        known = self.uniform or items.is_defined(lists.declared(slots).shape)
        ir.check(known, "cannot read item {} of the array: it is not written, and its shape is not defined", index)
        return items.item_shape(slots)

    def stack(self, picked: Tensor, hint: Partial | None) -> Tensor:
        """Some of the slots, as the rows of one tensor."""
        slots = self.contents()
        known = picked if lists.item_type(picked) or not self.uniform else slots
        return lists.to_rows(picked, self.dtype, items.item_shape(known, hint))

    def mark(self, start: Dim, count: Dim = 1) -> None:
        """Note that `count` slots from `start` have been read."""
        marks, size = self._marks.get(), lists.length(self.contents())
        fresh = marks is self._unmarked
        if marks.shape[0] != size:
            short = marks
            marks = items.when(short.shape[0] < size, short, lambda: ir.pad(short, [(0, size)]))
        if self.clears and not fresh:
            ir.check(
                ~ir.narrow(marks, 0, start, count),
                "an item of the array is read twice; make it with clear_after_read=False",
            )
        self._marks.set(ir.update(marks, ir.full([count], True, dtypes.bool), [start]))


class Gradient(TensorArray):
    """An array as long as `forward`, in which writes add up and an unset slot has the shape of the forward item."""

    def __init__(self, forward: TensorArray) -> None:
        super().__init__(Declared(forward.dtype), elder=forward.slots)
        self.forward = forward
        self.prefix: Shape = ()

    def contents(self) -> Tensor:
        self.slots.set(lists.resize(self.slots.get(), lists.length(self.forward.contents())))
        return self.slots.get()

    def _written(self, slots: Tensor, index: Dim, value: Tensor, taken: Dim) -> Tensor:
        forward = self.forward.contents()
        item = lists.item_type(forward) if self.forward.uniform else None
        if (shape := item.shape if item else lists.declared(forward).shape) is not None:
            items.merge_shapes((*self.prefix, *shape), value.shape)
        return accumulate(slots, index, value)

    def unset_shape(self, index: Dim) -> Shape:
        forward = self.forward.contents()
        item = lists.item_type(forward)
        alike = forward.content and item and None not in item.shape
        return *self.prefix, *(items.item_shape(forward) if alike else self.forward.item(index).shape)

    def stack(self, picked: Tensor, hint: Partial | None) -> Tensor:
        if lists.item_type(picked) is None and lists.item_type(self.forward.contents()):
            hint = items.merge_shapes(hint, (*self.prefix, *items.item_shape(self.forward.contents())))
        return super().stack(picked, hint)
