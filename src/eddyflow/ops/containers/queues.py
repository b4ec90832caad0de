"""Queues. Only the interpreter runs them, and it goes on with other nodes while one waits."""

from __future__ import annotations

import copy
import heapq
import itertools
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape, variable_name
from eddyflow.ir import Tensor
from eddyflow.ops.containers.items import merge_shapes, scalar
from eddyflow.ops.registry import Context, op
from eddyflow.ops.waiting import wait_for
from eddyflow.state import Resource

Element = list[Tensor]


class Queue(Resource):
    """First in, first out. Those who wait, to add or to take, are served in the order they came."""

    reserve = 0  # how many elements must stay while it is open

    def __init__(self, types: list[DType], shapes: list[PartialShape], capacity: int) -> None:
        ir.check(len(shapes) in (0, len(types)), "a queue of {} components has {} shapes", len(types), len(shapes))
        self.types, self.shapes, self.capacity = types, shapes, capacity
        self.closed = self.cancelled = False
        self._elements: Any = deque()
        self._lock = threading.Lock()
        self._producers: deque[object] = deque()
        self._consumers: deque[object] = deque()

    def __len__(self) -> int:
        return len(self._elements)

    def _add(self, element: Element) -> None:
        self._elements.append(element)

    def _take(self) -> Element:
        return self._elements.popleft()

    def _put_back(self, element: Element) -> None:
        self._elements.appendleft(element)

    def copy(self) -> Queue:
        with self._lock:
            twin = copy.copy(self)
            twin._elements = copy.copy(self._elements)
        twin._lock, twin._producers, twin._consumers = threading.Lock(), deque(), deque()
        return twin

    @contextmanager
    def _in_line(self, line: deque[object]) -> Iterator[object]:
        line.append(ticket := object())
        try:
            yield ticket
        finally:
            with self._lock:
                line.remove(ticket)

    def check(self, types: list[DType], shapes: list[PartialShape] | None = None) -> None:
        """Check the components of an element."""
        matches = [each.storage for each in types] == [each.storage for each in self.types]
        ir.check(matches, "the queue holds {}, but got {}", self.types, types)
        for declared, shape in zip(self.shapes, shapes or (), strict=False):
            merge_shapes(declared, shape)

    def enqueue(self, elements: list[Element]) -> Generator[None, None, Element]:
        """Add elements as room comes, and yield while there is none."""
        if self.closed:
            raise errors.CancelledError("the queue is closed")
        left = deque(elements)
        with self._in_line(self._producers) as ticket:
            while not self.cancelled:
                with self._lock:
                    while left and self._producers[0] is ticket and not 0 <= self.capacity <= len(self):
                        self._add(left.popleft())
                if not left:
                    return []
                yield
        raise errors.CancelledError("the queue was closed while the op waited for room")

    def dequeue(self, count: int, least: int) -> Generator[None, None, list[Element]]:
        """Take `count` elements, or `least` once it is closed, and yield meanwhile. On failure it takes none."""
        taken: list[Element] = []
        try:
            with self._in_line(self._consumers) as ticket:
                while True:
                    with self._lock:
                        first, ended = self._consumers[0] is ticket, self.closed and not self._producers
                        while first and len(taken) < count and len(self) > (0 if ended else self.reserve):
                            taken.append(self._take())
                    if len(taken) == count or (first and ended and len(taken) >= least):
                        return taken
                    if first and ended:
                        raise errors.OutOfRangeError(f"the queue is closed, and has {len(taken)} of {count} elements")
                    yield
        except BaseException:
            with self._lock:
                for element in reversed(taken):
                    self._put_back(element)
            raise

    def batch(self, elements: list[Element]) -> Element:
        """The elements stacked, each component padded with zeros to its largest."""
        stacked = []
        for position, (dtype, declared) in enumerate(zip(self.types, self.shapes, strict=True)):
            pieces = [element[position] for element in elements]
            shape = [max((x.shape[k] for x in pieces), default=dim or 0) for k, dim in enumerate(declared or ())]
            padded = [ir.pad(x, [(0, a - b) for a, b in zip(shape, x.shape, strict=True)]) for x in pieces]
            stacked.append(ir.stack(padded) if pieces else ir.zeros([0, *shape], dtype))
        return stacked


class ShuffleQueue(Queue):
    """Gives its elements in random order."""

    def __init__(self, types: list[DType], shapes: list[PartialShape], capacity: int, reserve: int, seed: Any) -> None:
        super().__init__(types, shapes, capacity)
        self.reserve, self._random = reserve, np.random.default_rng(seed)

    def _take(self) -> Element:
        self._elements.rotate(int(self._random.integers(len(self))))
        return super()._take()


class PriorityQueue(Queue):
    """Gives first the element whose first component is the lowest."""

    def __init__(self, types: list[DType], shapes: list[PartialShape], capacity: int) -> None:
        super().__init__([dtypes.int64, *types], [(), *shapes], capacity)
        self._elements, self._serials = [], itertools.count()

    def _add(self, element: Element) -> None:
        heapq.heappush(self._elements, (element[0].item(), next(self._serials), element))

    def _take(self) -> Element:
        return heapq.heappop(self._elements)[-1]

    _put_back = _add


def _shared(queue: Queue, context: Context) -> Queue:
    ir.require_eager("a queue can block")
    found = context.store.resource(("queue", variable_name(context.node)), lambda: queue)
    described = [(type(each), each.types, each.shapes, each.capacity) for each in (found, queue)]
    ir.check(described[0] == described[1], "a queue of this name exists, of another kind, type, shape or capacity")
    return found


def _versions(name: str) -> tuple[str, str]:
    return name, f"{name}V2"


@op(*_versions("FIFOQueue"), *_versions("PaddingFIFOQueue"), ignores="container shared_name")
def fifo_queue(*, component_types: list[DType], shapes: list[PartialShape], capacity: int, context: Context) -> Queue:
    """A first-in, first-out queue. Dimensions that its shapes leave unknown are padded in a batch."""
    ir.check(None not in shapes, "the components of a queue must have known ranks")
    return _shared(Queue(component_types, shapes, capacity), context)


@op(*_versions("RandomShuffleQueue"), ignores="container shared_name")
def random_shuffle_queue(
    *,
    component_types: list[DType],
    shapes: list[PartialShape],
    capacity: int,
    min_after_dequeue: int,
    seed: int,
    seed2: int,
    context: Context,
) -> Queue:
    """A queue that gives a random element, and keeps `min_after_dequeue` until it is closed."""
    fits = min_after_dequeue >= 0 and not 0 <= capacity <= min_after_dequeue
    ir.check(fits, "min_after_dequeue must be in [0, {}), but is {}", capacity, min_after_dequeue)
    entropy = [seed % 2**64, seed2 % 2**64] if seed or seed2 else context.store.seed
    return _shared(ShuffleQueue(component_types, shapes, capacity, min_after_dequeue, entropy), context)


@op(*_versions("PriorityQueue"), ignores="container shared_name")
def priority_queue(
    *, component_types: list[DType], shapes: list[PartialShape], capacity: int, context: Context
) -> Queue:
    """A queue ordered by an int64 that comes before the other components."""
    return _shared(PriorityQueue(component_types, shapes, capacity), context)


@op("FakeQueue")
def fake_queue(resource: Queue) -> Queue:
    """The queue itself, for ops of the first version."""
    return resource


@op(*_versions("QueueEnqueue"))
def enqueue(handle: Queue, components: list[Tensor], *, context: Context) -> None:
    """Add one element, waiting for room."""
    handle.check([x.dtype for x in components], [x.numpy().shape for x in components])
    wait_for(handle.enqueue([[ir.constant(x.numpy().copy(), x.dtype) for x in components]]), context)


@op(*_versions("QueueEnqueueMany"))
def enqueue_many(handle: Queue, components: list[Tensor], *, context: Context) -> None:
    """Add an element for each row of the components, waiting for room."""
    counts = {x.shape[:1] for x in components}
    ir.check(len(counts) == 1 and () not in counts, "the components must all have the same number of rows")
    handle.check([x.dtype for x in components], [x.numpy().shape[1:] for x in components])
    owned = [ir.constant(x.numpy().copy(), x.dtype) for x in components]
    wait_for(handle.enqueue([[x[row] for x in owned] for row in range(owned[0].shape[0])]), context)


@op(*_versions("QueueDequeue"))
def dequeue(handle: Queue, *, component_types: list[DType], context: Context) -> Element:
    """Take one element, waiting for it."""
    handle.check(component_types)

    def take() -> Generator[None, None, Element]:
        return (yield from handle.dequeue(1, 1))[0]

    return wait_for(take(), context)


@op(*_versions("QueueDequeueMany"), *_versions("QueueDequeueUpTo"))
def dequeue_many(handle: Queue, n: Tensor, *, component_types: list[DType], context: Context) -> Element:
    """Take a batch of `n` elements, waiting for them. From a closed queue, DequeueUpTo makes do with fewer."""
    handle.check(component_types)
    count = int(scalar(n, "n"))
    ir.check(count >= 0, "cannot take {} elements", count)
    ir.check(bool(handle.shapes), "only a queue that has shapes can give a batch")

    def take() -> Generator[None, None, Element]:
        return handle.batch((yield from handle.dequeue(count, 1 if "UpTo" in context.node.op else count)))

    return wait_for(take(), context)


@op(*_versions("QueueClose"))
def close(handle: Queue, *, cancel_pending_enqueues: bool) -> None:
    """Refuse new elements from now on."""
    handle.closed = True
    handle.cancelled |= cancel_pending_enqueues


@op(*_versions("QueueIsClosed"))
def is_closed(handle: Queue) -> Tensor:
    """Whether the queue has been closed."""
    return ir.constant(handle.closed)


@op(*_versions("QueueSize"))
def size(handle: Queue) -> Tensor:
    """The number of elements."""
    return ir.constant(len(handle), dtypes.int32)
