"""Every op, defined once over the primitives of `eddyflow.ir`. A module or a folder here is one family."""

from eddyflow.ops.registry import Context, Kernel, Value, find_kernel, kernels, op

__all__ = ["Context", "Kernel", "Value", "find_kernel", "kernels", "op"]
