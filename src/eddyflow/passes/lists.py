"""Lists that need not hold their items: those that are never read, and those whose items are all one value.

A gradient loop pushes everything that its backward half needs, the same weights at every step included.
"""

from __future__ import annotations

from collections import defaultdict

from eddyflow.ir import Block, Instruction, Tensor, Trace
from eddyflow.passes.dead_code import inflows
from eddyflow.passes.rewriting import Walk

_READS = ("list_get", "list_has", "list_to_rows")


def _families(program: Block) -> list[list[Instruction]]:
    """The instructions on each set of lists that are versions of one another. Lists that nest are left out."""
    parents: dict[Tensor, Tensor] = {}

    def family(x: Tensor) -> Tensor:
        while (parent := parents.get(x, x)) is not x:
            parents[x] = parents.get(parent, parent)
            x = parent
        return x

    uses: list[tuple[Tensor, Instruction]] = []
    nested: list[Tensor] = []
    for made in program.walk():
        flows = inflows(made)
        if made.op in ("list_set", "list_resize"):
            flows = {made.results[0]: made.operands[:1]}
        for x, sources in flows.items():
            for source in sources if x.content else ():
                parents[family(source)] = family(x)
        if made.op.startswith("list_"):
            uses.append(((made.operands if made.op in _READS else made.results)[0], made))
            items = made.results if made.op == "list_get" else made.operands[1:]
            nested += [x for item in items if item.content for x in (item, uses[-1][0])]
    found = defaultdict(list)
    for x, made in uses:
        found[family(x)].append(made)
    excluded = set(map(family, nested))
    return [members for key, members in found.items() if key not in excluded]


def forward_constant_items(trace: Trace) -> None:
    """Reading a list that only ever gets one constant, or one unchanged variable, gives that."""
    places = {inner: k for k, made in enumerate(trace.root.instructions) for inner in Block([], [made]).walk()}
    stores = defaultdict(list)
    for made, place in places.items():
        if made.op == "store":
            stores[made.attrs["variable"]].append(place)
    items: dict[Instruction, Tensor] = {}
    for members in _families(trace.root):
        given = {made.operands[1] for made in members if made.op == "list_set"}
        if len(given) != 1 or any(made.op == "list_from_rows" for made in members):
            continue
        [item], reads = given, [made for made in members if made.op == "list_get"]
        if load := item.made_by("load"):
            written = stores[load.attrs["variable"]]
            reads = [made for made in reads if not any(places[load] <= place <= places[made] for place in written)]
        elif item.array is None:
            continue
        items.update({made: item for made in reads if item.rank and made.results[0].shape == item.shape})

    def forward(walk: Walk, made: Instruction) -> Tensor | None:
        item = items.get(made)
        if item is None or item.producer is None:
            return item
        return trace.emit("load", [], [item.type], pure=False, **item.producer.attrs)[0]

    if items:
        Walk(trace).run(forward)


def drop_unread_items(program: Block) -> None:
    """Of a list that is never read, only the length matters."""
    for members in _families(program):
        if not any(made.op in _READS for made in members):
            for made in members:
                if made.op == "list_set":
                    made.op, made.operands, made.attrs = "list_resize", made.operands[:1], {}
