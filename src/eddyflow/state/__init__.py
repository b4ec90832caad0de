"""What outlives a run: variables and other resources, and the store that holds a session's."""

from eddyflow.state.store import Store
from eddyflow.state.variable import Resource, Variable

__all__ = ["Resource", "Store", "Variable"]
