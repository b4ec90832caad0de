"""What a graph's nodes are for, as far as their ops and their edges show: inputs, outputs, set-up and training."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from eddyflow import dtypes, errors
from eddyflow.graph import meta
from eddyflow.graph.graph import Graph
from eddyflow.graph.node import Endpoint, Node
from eddyflow.graph.protos import parse_endpoint
from eddyflow.graph.variables import VARIABLE_OPS
from eddyflow.graph.walks import INPUT_OPS, consumers, downstream, upstream

_UPDATE = re.compile(r"(Resource)?(Sparse)?Apply[A-Z]")
_FILES = re.compile(r"(Save|Restore)(V2|Slices?)?$|MergeV2Checkpoints$")
_EFFECT = re.compile(r"Assign|Assert$|NoOp$|PrintV2|Queue(Enq|Close|Size)|Stack(Push|Close)|.*(Initialize|Import)")
_PRODUCT = re.compile(r"(Batch)?MatMul|(Depthwise)?Conv|Einsum|.*(LSTM|GRU|RNN)")
_RESULT = re.compile(r"(?i)(\w+_)?(outputs?|pred(iction)?s?|probabilities|scores|logits)")
_GRADIENT_SCOPE = re.compile(r"(^|/)(gradients(_\d+)?|gradient_tape)/")
# Where one of these has no user it is a leftover of the library that built the graph, seldom a result.
_LEFTOVERS = frozenset(
    [
        "Const",
        "Shape",
        "Size",
        "Rank",
        "Switch",
        "RefSwitch",
        "TensorArraySizeV3",
        "TensorArraySize",
        "Fill",
        "ZerosLike",
    ]
)


class Roles:
    """Guesses about one graph, each made when it is first asked for."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.nodes = graph, graph.nodes

    @cached_property
    def users(self) -> dict[str, list[Node]]:
        """The nodes that use each node."""
        return consumers(self.nodes)

    @cached_property
    def inputs(self) -> list[Endpoint]:
        """The placeholders, but for those that name a file, and the tensors that an input pipeline delivers."""
        files = (node.inputs[0][0] for node in self.nodes.values() if _FILES.match(node.op) and node.inputs)
        paths = {node.name for node in upstream(self.nodes, files)}
        paths.update(parse_endpoint(name)[0] for name in meta.asset_feeds(self.graph))
        if self.graph.meta is not None:
            paths.add(parse_endpoint(self.graph.meta.saver_def.filename_tensor_name)[0])
        sources = (node for node in self.nodes.values() if node.op in INPUT_OPS or node.op == "PlaceholderWithDefault")
        kept = (node for node in sources if node.name not in paths)
        return [(node.name, index) for node in kept for index in range(self.graph.output_count(node) or 0)]

    @cached_property
    def frames(self) -> dict[str, tuple[str, ...]]:
        """The frames around each node that is inside one."""
        return frames_around(self.nodes)

    @cached_property
    def outputs(self) -> list[str]:
        """The tensors that are likely the results: the ends of the forward computation, predictions before losses."""
        labels = downstream(self.users, self._labels())
        return list(dict.fromkeys([*(self._ends(labels) if labels else []), *self._ends(set())]))

    def outputs_from(self, given: Collection[Endpoint]) -> list[str]:
        """The likely results that need no other inputs than these or, where there is none, all of them."""
        cut = {name for name, _ in given}
        unfed = (name for name, _ in self.inputs if name not in cut and self.nodes[name].op in INPUT_OPS)
        uncut = {name: [] if name in cut else users for name, users in self.users.items()}
        return self._ends(downstream(uncut, unfed) - cut, cut) or self.outputs

    def _labels(self) -> list[str]:
        """The inputs that meet no weights, in a graph where others do."""
        early = {node.name for node in upstream(self._forward, self._products)}
        names = [name for name, _ in self.inputs if self.nodes[name].op in INPUT_OPS]
        return [name for name in names if name not in early] if self._trains and early.intersection(names) else []

    @cached_property
    def _products(self) -> list[str]:
        return [name for name, node in self._forward.items() if _PRODUCT.match(node.op)]

    @cached_property
    def _trains(self) -> bool:
        return any(map(_GRADIENT_SCOPE.search, self.nodes))

    def _ends(self, excluded: set[str], given: Collection[str] = ()) -> list[str]:
        kept = {name: node for name, node in self._forward.items() if name not in excluded}
        ends = [node for node in kept.values() if not any(user.name in kept for user in self.users[node.name])]
        sources = {*given, *(name for name, _ in self.inputs)}
        fed = downstream(self.users, sources) - sources
        ends = [node for node in ends if self._is_value(node)]
        weighted = downstream(self.users, self._products)
        ends = [node for node in ends if node.name in fed] or ends
        ends = [node for node in ends if self._is_deliberate(node)] or ends
        if self._trains:
            ends = [node for node in ends if node.name in weighted] or ends
        # An end with no user at all was built to be fetched; the others lead into the loss or the gradients.
        ends.sort(key=lambda node: (bool(self.users[node.name]), -self._depths.get(node.name, 0)))
        named = [
            node for name, node in kept.items() if _RESULT.fullmatch(name) and name in fed and self._is_value(node)
        ]
        ends = list(dict.fromkeys([*named, *ends])) if self._trains else ends
        return [f"{node.name}:{index}" for node in ends for index in self._results(node)]

    @cached_property
    def _forward(self) -> dict[str, Node]:
        """The nodes that are no part of gradients, updates, summaries or checks."""
        updates = [name for name, node in self.nodes.items() if _UPDATE.match(node.op) or _FILES.match(node.op)]
        others = (name for name, node in self.nodes.items() if _GRADIENT_SCOPE.search(name) or "Summary" in node.op)
        # What a loop pushes for its gradient is tied to the forward loop by control edges, which say nothing here.
        readers = {name: [user for user in users if name not in user.controls] for name, users in self.users.items()}
        late = downstream(readers, others) | downstream(self.users, updates)
        return {name: node for name, node in self.nodes.items() if name not in late and not _EFFECT.match(node.op)}

    def _is_value(self, node: Node) -> bool:
        depth = len(self.frames.get(node.name, ())) - (node.op in ("Exit", "RefExit"))
        return (
            depth <= 0 and bool(self._results(node)) and not any(user.op == "Assert" for user in self.users[node.name])
        )

    def _is_deliberate(self, node: Node) -> bool:
        if node.op in _LEFTOVERS or node.op in VARIABLE_OPS or node.op in ("Exit", "RefExit", "ReadVariableOp"):
            return False
        if any(user.op.startswith("Assign") for user in self.users[node.name]):
            return False
        source = self.nodes.get(node.inputs[0][0]) if node.op == "Identity" and node.inputs else None
        return not source or source.op not in (*VARIABLE_OPS, "Switch", "RefSwitch")

    def _results(self, node: Node) -> list[int]:
        """The outputs of a node that can be fetched and are worth it."""
        try:
            types = self.graph.output_types(node)
        except errors.Error:
            return [0] if self.graph.signature(node.op) is None else []
        whole = node.op.endswith("PartitionedCall") or node.op in ("IdentityN", "TopKV2", "Unpack", "Split", "SplitV")
        return [
            index
            for index, dtype in enumerate(types if whole else types[:1])
            if dtype not in (dtypes.resource, dtypes.variant)
        ]

    @cached_property
    def _depths(self) -> dict[str, int]:
        """The longest path to each node, leaving out the back edges of loops."""
        waiting = dict.fromkeys(self.nodes, 0)
        onward = {
            name: [] if self.nodes[name].op.endswith("NextIteration") else users for name, users in self.users.items()
        }
        for users in onward.values():
            for user in users:
                waiting[user.name] += 1
        ready = [name for name, count in waiting.items() if not count]
        depth = dict.fromkeys(ready, 0)
        for name in ready:
            for user in onward[name]:
                depth[user.name] = max(depth.get(user.name, 0), depth[name] + 1)
                waiting[user.name] -= 1
                if not waiting[user.name]:
                    ready.append(user.name)
        return depth

    @cached_property
    def train_ops(self) -> list[str]:
        """The nodes that take a training step."""
        if collected := meta.collected_nodes(self.graph, "train_op"):
            return collected
        after = downstream(self.users, (name for name, node in self.nodes.items() if _UPDATE.match(node.op)))
        return [name for name in self.nodes if name in after and not self.users[name]]

    @cached_property
    def init_ops(self) -> list[str]:
        """The nodes that set up variables or tables."""
        named = (
            name for name, node in self.nodes.items() if node.op == "NoOp" and node.controls and not self.users[name]
        )
        found = [name for name in named if re.search(r"(^|/)init[^/]*$", name)]
        return list(dict.fromkeys([*meta.init_ops(self.graph), *found]))

    def initializer(self, variable: Node) -> str | None:
        """The node that gives a variable its first value."""
        if described := self._variable_defs.get(variable.name):
            name = parse_endpoint(described.initializer_name)[0]
            if name in self.nodes:
                return name
        assigns = (user for user in self.users[variable.name] if user.op in ("Assign", "AssignVariableOp"))
        return next((user.name for user in assigns if user.name.startswith(f"{variable.name}/")), None)

    @cached_property
    def _variable_defs(self) -> dict[str, Any]:
        return meta.variable_defs(self.graph)

    @cached_property
    def table_initializers(self) -> list[str]:
        """The nodes that fill the tables of a graph that has no set-up op."""
        named = [name for name in self.nodes if re.fullmatch(r"init_all_tables(_\d+)?", name)]
        filling = [name for name, node in self.nodes.items() if node.op.startswith("InitializeTable")]
        return meta.collected_nodes(self.graph, "table_initializer") or named or filling


def frames_around(nodes: Mapping[str, Node]) -> dict[str, tuple[str, ...]]:
    """For each node inside a loop, the names of the frames around it, outermost first. Enters and Exits count."""
    users = consumers(nodes)
    found: dict[str, tuple[str, ...]] = {}
    sources = (node for node in nodes.values() if not node.controls and not any(e[0] in nodes for e in node.inputs))
    work: list[tuple[Node, tuple[str, ...]]] = [(node, ()) for node in sources]
    seen = {node.name for node, _ in work}
    for node, around in work:
        if node.op in ("Enter", "RefEnter"):
            around = (*around, node.attrs.get("frame_name", ""))
        if around:
            found[node.name] = around
        onward = around[:-1] if node.op in ("Exit", "RefExit") else around
        for user in users[node.name]:
            if user.name not in seen:
                seen.add(user.name)
                work.append((user, onward))
    return found
