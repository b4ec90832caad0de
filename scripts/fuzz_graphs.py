"""The graph target of fuzz_readers.py: its seeds, changes that keep a file readable, and the run."""

import functools
import gc
import itertools
import random
import re
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np
from google.protobuf.message import DecodeError

import eddyflow as ef
from eddyflow.formats import schema, tensors
from eddyflow.graph import attributes, find_signature
from eddyflow.ops import find_kernel

INTEGERS = [0, 0, 1, 1, 1, 2, 2, 3, 4, -1, -1, -2, 7, 64, 2**31 - 1, -(2**31), 2**32, 2**62, 2**63 - 1, -(2**63)]
TYPES = [ef.float32] * 4 + [ef.int32] * 3 + [ef.int64] * 2 + [ef.float64, ef.bool, ef.string, ef.uint8, ef.float16]
WORDS = ["", "a", "SAME", "VALID", "EXPLICIT", "NHWC", "NCHW", "REFLECT", "ij,jk->ik", "1", "%s {}"]
_runs = itertools.count()


def programs(ops, x):
    """Small models of each family, as functions of no arguments."""
    weights, index = np.ones((3, 3), np.float32), ops.apply("ArgMax", x, 1, output_type=ef.int32)
    yield lambda: ops.nn.softmax(x @ ops.variable(weights) + 1.0)
    yield lambda: ops.apply("GatherV2", ops.concat([x, x], 0), index // ops.size(x), 0)
    yield lambda: ops.while_loop(lambda ops, i, y: i < 3, lambda ops, i, y: (i + 1, y @ weights), [0, x])
    yield lambda: ops.cond(ops.size(x) > 2, lambda ops: x + 1.0, lambda ops: ops.case(1, [lambda ops: x] * 2))
    yield lambda: ops.scan(lambda ops, state, row: state + row, x, np.zeros(3, np.float32))
    yield lambda: ops.variable(np.ones((2, 3), np.float32)).assign_add(x)
    yield lambda: ops.apply("Pad", x[1:, ::2], [[1, 0], [0, 2]])
    image = ops.reshape(x, [1, 2, 3, 1])
    yield lambda: ops.apply("Conv2D", image, np.ones((2, 2, 1, 2), np.float32), strides=[1] * 4, padding="SAME")
    yield lambda: ops.apply("MaxPool", image, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="VALID")


def seeds():
    for number in range(9):
        ops = ef.Ops(graph := ef.Graph())
        x = ops.placeholder(ef.float32, shape=[2, 3], name="x")
        result = list(programs(ops, x))[number]()
        for name in ("seed.pb", "seed.meta", "seed.pbtxt"):
            graph.save(name)
            yield Path(name).read_bytes()
        if number == 0:
            ef.Session(graph).export("model", {"serving_default": ef.Signature(inputs={"x": x}, outputs={"y": result})})
            yield Path("model/saved_model.pb").read_bytes()


def load_and_run(data):
    if not Path("model").is_dir():
        list(seeds())  # the variables of one of them stay beside the file
    Path("model/saved_model.pb").write_bytes(data)
    if next(_runs) % 100 == 0:
        gc.collect()  # each guarded array takes some of the system's few mappings
    graph = ef.Graph.load("model")
    with suppress(ef.errors.Error):
        ef.load("model", mode="interpret")
    used = {name for node in graph for name, _ in node.inputs}
    ends = [node.name for node in graph if node.name not in used and node.op != "NoOp"][-3:]
    feeds = {"x": np.arange(6, dtype=np.float32).reshape(2, 3)} if "x" in graph else {}
    for end in ends:
        with suppress(ef.errors.Error), ef.Session(graph, threads=1) as session:
            session.run(end, feeds, timeout=1.0)


@functools.cache
def op_types():
    words = re.findall(r"\w+", Path(__file__).parents[1].joinpath("docs", "ops.md").read_text("utf-8"))
    return sorted(word for word in set(words) if find_signature(word) and find_kernel(word))


def random_array(rng, dtype):
    shape = [rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4]) for _ in range(rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 4, 4]))]
    pool = [word.encode() for word in WORDS] if dtype is ef.string else INTEGERS[: rng.choice([7, 12, None])]
    values = np.array(rng.choices(pool, k=int(np.prod(shape))), object if dtype is ef.string else np.int64)
    return values.astype(dtype.numpy).reshape(shape)


def random_value(rng, kind, allowed=None):
    if kind.startswith("list("):
        return [random_value(rng, kind[5:-1], allowed) for _ in range(rng.choice([0, 1, 2, 4, 4]))]
    sizes = [size if size >= 0 else None for size in rng.choices(INTEGERS, k=rng.randrange(4))]
    pools = {"type": TYPES, "int": INTEGERS, "string": WORDS, "bool": [True, False], "shape": [None, tuple(sizes)]}
    pools |= {"float": [0.0, 1.0, -1.0, 0.5, 1e30, float("nan")], "tensor": [random_array(rng, rng.choice(TYPES))]}
    return rng.choice([each for each in pools[kind] if each in allowed] or allowed if allowed else pools[kind])


def other(ops, value):
    """A value of the same rank and another shape, which leaves the sizes unknown until the run."""
    return ops.apply("Tile", value, np.full(len(value.shape), 2, np.int32))


def add_op(rng, graph):
    """Put any op in the graph's place. Its inputs pass through a branch on the feed, so that nothing is folded."""
    signature = find_signature(rng.choice(op_types()))
    attrs = {
        name: each.default if each.has_default and rng.random() < 0.7 else random_value(rng, each.kind, each.allowed)
        for name, each in signature.attrs.items()
    }
    attrs |= {each.number_attr: rng.randint(1, 3) for each in signature.inputs + signature.outputs if each.number_attr}
    ops = ef.Ops(built := ef.Graph())
    x = ops.placeholder(ef.float32, shape=[2, 3], name="x")
    inputs = []
    for dtype in [dtype for each in signature.inputs for dtype in each.dtypes(attrs)]:
        dtype = rng.choice(TYPES) if dtype in (ef.resource, ef.variant) or rng.random() < 0.05 else dtype
        value = ops.constant(random_array(rng, dtype))
        if rng.random() < 0.6 and dtype is not ef.string:
            value = ops.apply("SelectV2", x[0, 1] > 0, value, np.zeros((), dtype.numpy))
        elif rng.random() < 0.3:
            value = ops.cond(x[0, 1] > 0, lambda ops, value=value: value, lambda ops, value=value: other(ops, value))
        inputs.append(ef.graph.parse_endpoint(value.name))
    built.add(ef.graph.Node("end", signature.name, inputs, [], attrs))
    graph.CopyFrom(built.to_proto())


def change(rng, graph):
    nodes = rng.choice([graph.node, *(function.node_def for function in graph.library.function)])
    node, other = rng.choice(nodes), rng.choice(nodes)
    match rng.randrange(8):
        case 0 | 1:
            add_op(rng, graph)
        case 2:
            node.op = rng.choice([other.op, rng.choice(op_types()), "Merge", "Switch", "Enter", "Exit"])
        case 3:
            node.input[rng.randrange(len(node.input))] = rng.choice([*other.input, other.name, f"{other.name}:1"])
        case 4:
            node.input.append(rng.choice(["", "^"]) + other.name) if rng.random() < 0.5 else node.input.pop()
        case 5:
            name = rng.choice(sorted(node.attr))
            kind = attributes.kind_of(attributes.decode(node.attr[name]))
            del node.attr[name]
            if rng.random() < 0.9:
                attributes.encode(random_value(rng, kind), node.attr[name], kind)
        case _:
            tensor = rng.choice([each for each in nodes if each.op == "Const"]).attr["value"].tensor
            tensor.CopyFrom(tensors.from_array(random_array(rng, tensors.to_dtype(tensor.dtype))))


def mutate(data, most, seed):
    rng = random.Random(seed)
    try:
        graph = schema.GraphDef.FromString(data)
    except DecodeError:
        return atheris.Mutate(data, most)
    if not graph.node or rng.random() < 0.2:
        return atheris.Mutate(data, most)
    for _ in range(rng.randint(1, 2)):
        with suppress(Exception):  # the change does not suit this node
            change(rng, graph)
    return graph.SerializeToString()[:most]
