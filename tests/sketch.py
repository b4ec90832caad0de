"""A graph and its session, for tests of control flow and state that place every node themselves."""

import numpy as np
import pytest
from support import MODES, add, as_array, const, placeholder

import eddyflow as ef
from eddyflow.graph import Function, FunctionRef, parse_endpoint

both_modes = pytest.mark.parametrize("mode", MODES)
F32, I32 = ef.dtypes.float32, ef.dtypes.int32


class Sketch:
    """`g.AddV2(x, 1)` adds a node and gives its name. An input that is not a name becomes a constant."""

    def __init__(self, mode="interpret", **options):
        self.graph, self.mode, self.feeds = ef.Graph(), mode, {}
        self.session = ef.Session(self.graph, mode=mode, **options)

    def __getattr__(self, op):
        def tensor(value):
            if isinstance(value, list) and any(isinstance(each, str) for each in value):
                return [*map(tensor, value)]
            return value if isinstance(value, str) else const(self.graph, value)

        return lambda *inputs, **attrs: add(self.graph, op, *map(tensor, inputs), **attrs)

    def fed(self, value):
        """A tensor whose value compiled code cannot know."""
        array = as_array(value)
        self.feeds[name := placeholder(self.graph, ef.dtypes.of_numpy(array.dtype))] = array
        return name

    def variable(self, value, resource=True):
        array = as_array(value)
        declared = {"dtype": ef.dtypes.of_numpy(array.dtype), "shape": array.shape}
        name = self.VarHandleOp(**declared) if resource else self.VariableV2(**declared)
        self.session.run_once([self.AssignVariableOp(name, array) if resource else self.Assign(name, array)])
        return name

    def value(self, variable):
        return self.session.store.variables[variable].snapshot()

    def enter(self, value, frame="loop", **attrs):
        return self.Enter(value, frame_name=frame, is_constant=True, **attrs)

    def loop(self, trips, body, initial=(), frame="loop", refs=False, pivot=None, **attrs):
        """The Exits of a frame that applies `body(index, *values)`, with the count of trips last.

        A loop in a branch or in another loop needs a `pivot` there, for its constants to wait on.
        """
        zero, one = (self.Const(value=as_array(k), dtype=I32, controls=[pivot] if pivot else []) for k in (0, 1))
        kinds = [("Ref" if refs else "")] * len(initial) + [""]
        merges, nexts = [], []
        for kind, value in zip(kinds, [*initial, zero], strict=True):
            entered = getattr(self, kind + "Enter")(value, frame_name=frame, **attrs)
            nexts.append(f"{entered}/next")
            dtype = self.graph.dtype_of(entered)
            merges.append(getattr(self, kind + "Merge")([entered, nexts[-1]], T=dtype))
        more = self.LoopCond(self.Less(merges[-1], self.enter(trips, frame, **attrs)))
        switches = [getattr(self, kind + "Switch")(merge, more) for kind, merge in zip(kinds, merges, strict=True)]
        *values, index = (f"{switch}:1" for switch in switches)
        index = self.Identity(index)
        results = [*body(index, *values), self.AddV2(index, self.enter(one, frame, **attrs))]
        for kind, name, result in zip(kinds, nexts, results, strict=True):
            getattr(self, kind + "NextIteration")(result, name=name)
        return [getattr(self, kind + "Exit")(switch) for kind, switch in zip(kinds, switches, strict=True)]

    def function(self, name, types, body):
        """Add the function that `body(sketch, *arguments)` builds, from its results and its control outputs."""
        inner = Sketch()
        arguments = {placeholder(inner.graph, dtype): dtype for dtype in types}
        results, controls = body(inner, *arguments)
        nodes = {key: node for key, node in inner.graph.nodes.items() if key not in arguments}
        result_types = {f"out_{k}": inner.graph.dtype_of(result) for k, result in enumerate(results)}
        self.graph.add_function(
            Function(name, arguments, nodes, [*map(parse_endpoint, results)], result_types, controls)
        )
        return FunctionRef(name)

    def run(self, fetches=None, targets=(), compiles=True, timeout=20):
        """The fetched values, as lists. In native mode the run must compile unless told otherwise."""
        if compiles and self.mode == "native":
            explanation = self.session.explain(fetches, self.feeds, targets)
            assert not explanation.interpreted_ops, explanation
        results = self.session.run(fetches, self.feeds, targets, timeout)
        return [each.tolist() for each in results] if isinstance(results, list) else np.asarray(results).tolist()

    def fails(self, fetches, message, error=ef.errors.InvalidArgumentError, targets=(), timeout=20):
        with pytest.raises(error, match=message) as caught:
            self.run(fetches, targets, compiles=False, timeout=timeout)
        return caught.value
