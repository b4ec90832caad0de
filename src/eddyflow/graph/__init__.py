"""Graphs as plain Python data, and the signatures of their ops."""

from eddyflow.graph.graph import Graph
from eddyflow.graph.node import Endpoint, Function, FunctionRef, Node, PartialShape
from eddyflow.graph.protos import parse_endpoint, tensor_name
from eddyflow.graph.signature import (
    Argument,
    Attribute,
    OpSignature,
    find_signature,
    op_types,
    parse_signature,
    register_signature,
)
from eddyflow.graph.variables import VARIABLE_OPS, variable_name

__all__ = [
    "VARIABLE_OPS",
    "Argument",
    "Attribute",
    "Endpoint",
    "Function",
    "FunctionRef",
    "Graph",
    "Node",
    "OpSignature",
    "PartialShape",
    "find_signature",
    "op_types",
    "parse_endpoint",
    "parse_signature",
    "register_signature",
    "tensor_name",
    "variable_name",
]
