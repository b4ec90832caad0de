"""Limits on what a model may ask for. They lie above real use; assign to one to change it for the process.

>>> from eddyflow import limits
>>> limits.image_pixels = 2**30
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from eddyflow import errors

graph_bytes = 2**31 - 1
"""The size of a graph file. Protobuf itself stops here."""

graph_nodes = 5_000_000
"""The nodes of a graph file with its functions, and the inputs or outputs of one node."""

tensor_bytes = 16 * 2**30
"""The size of one tensor that a file describes, such as a constant that repeats one value, or that an op reads."""

call_depth = 100
"""How deep function calls and control flow may nest."""

inlined_nodes = 5_000_000
"""The nodes of one run once its functions are inlined."""

run_bytes = 64 * 2**30
"""The scratch memory of one compiled run, and the size of any one tensor that a run computes."""

image_pixels = 2**29
"""Height times width times frames of one decoded image."""

cache_bytes = 2**30
"""The size of the folder of compiled code. The entries that were used longest ago make room."""


def check(limit: str, amount: int, what: str) -> None:
    """Refuse `amount` where it is over the limit of that name. `what` names the thing measured."""
    if amount > (allowed := globals()[limit]):
        raise errors.ResourceExhaustedError(
            f"{what} is {amount:,}, over the limit of {allowed:,}; set eddyflow.limits.{limit} to allow more"
        )


@contextmanager
def memory_for(what: str) -> Iterator[None]:
    """Turn the system's refusal of memory into Eddyflow's."""
    try:
        yield
    except MemoryError:
        raise errors.ResourceExhaustedError(f"there is not enough memory for {what}") from None
