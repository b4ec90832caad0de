"""Removal of what no result and no effect needs, values carried round loops included."""

from __future__ import annotations

from eddyflow.ir import Block, Instruction, Tensor, dims

EFFECTS = ("check", "store", "host", "loop")  # a loop may never end, which is an effect too


def inflows(made: Instruction) -> dict[Tensor, list[Tensor]]:
    """The results and parameters of a branch or a loop, each with the tensors that it can be."""
    if made.op == "if":
        paths = [block.results for block in made.blocks if not block.fails]
        return {x: [path[k] for path in paths] for k, x in enumerate(made.results)}
    if made.op != "loop":
        return {}
    head, body = made.blocks
    carried = {x: [made.operands[k], *body.results[k : k + 1]] for k, x in enumerate(head.parameters)}
    return carried | {x: [head.results[1 + k]] for k, x in enumerate(made.results)}


def remove_dead_code(program: Block) -> None:
    parents: dict[Instruction, Instruction] = {}
    sources: dict[Tensor, list[Tensor]] = {}
    work: list[Tensor | Instruction] = list(program.results)
    for made in program.walk():
        if made.op in EFFECTS:
            work.append(made)
        parents.update({inner: made for block in made.blocks for inner in block.instructions})
        sources.update(inflows(made))

    live: set[Tensor | Instruction] = set()
    while work:
        if (item := work.pop()) in live:
            continue
        live.add(item)
        if isinstance(item, Tensor):
            symbols = dims.leaves([item.shape, item.content and item.content.length])
            work += [*sources.get(item, ()), *([item.producer] if item.producer else ())]
        else:
            symbols = frozenset() if item.blocks else item.symbols()
            work += item.blocks[0].results[:1] if item.op == "loop" else item.operands
            work += [parents[item]] if item in parents else []
        work += [atom.args[0] for atom in symbols]
    _sweep(program, live)


def _sweep(block: Block, live: set[Tensor | Instruction]) -> None:
    def kept(values: list[Tensor], keys: list[Tensor]) -> list[Tensor]:
        return [value for value, key in zip(values, keys, strict=False) if key in live]

    block.instructions = [made for made in block.instructions if made in live]
    for made in block.instructions:
        if made.op == "if":
            for inner in made.blocks:
                inner.results = kept(inner.results, made.results)
        elif made.op == "loop":
            head, body = made.blocks
            head.results[1:] = kept(head.results[1:], made.results)
            made.operands, body.results, head.parameters = (
                kept(values, head.parameters) for values in (made.operands, body.results, head.parameters)
            )
        if made.blocks:
            made.results = kept(made.results, made.results)
        for inner in made.blocks:
            _sweep(inner, live)
