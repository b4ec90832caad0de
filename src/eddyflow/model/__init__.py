"""Models: a graph, its state, and the signatures through which it is called."""

from eddyflow.model.composites import RaggedValue, SparseValue
from eddyflow.model.model import Model, load
from eddyflow.model.signature import BoundSignature
from eddyflow.model.specs import SignatureSpec, TensorSpec

__all__ = ["BoundSignature", "Model", "RaggedValue", "SignatureSpec", "SparseValue", "TensorSpec", "load"]
