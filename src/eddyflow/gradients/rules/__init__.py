"""The gradient of each op, by family. Importing the package registers them."""

from eddyflow.gradients.rules import (
    arrays,
    convolution,
    elementwise,
    indexing,
    linalg,
    lists,
    nn,
    passing,
    reductions,
)

__all__ = ["arrays", "convolution", "elementwise", "indexing", "linalg", "lists", "nn", "passing", "reductions"]
