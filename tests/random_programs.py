"""Seeded random programs of nested loops and branches, written once for Eddyflow and for TensorFlow."""

import random

import numpy as np

import eddyflow as ef

WIDTH, ROWS = 3, 4


def inputs(seed):
    """A batch, a matrix and a table."""
    rng = np.random.default_rng(seed)
    return [rng.normal(size=shape) for shape in ((2, WIDTH), (WIDTH, WIDTH), (ROWS, WIDTH))]


def program(api, seed, x, matrix, table):
    """A scalar. Every intermediate value has the shape of `x`. `matrix` and `table` may be variables."""

    def block(seed, values, counter, depth):
        rng, values = random.Random(seed), list(values)
        for _ in range(rng.randint(2, 3)):
            kinds = ["mix", "product", "gather", "stop"] + ["while", "while", "cond", "cond", "case", "list"] * bool(
                depth
            )
            values += statement(rng.choice(kinds), rng, values, counter, depth)
        return [values[-1], values[-2] * 0.5]

    def statement(kind, rng, values, counter, depth):
        a, b, seeds = values[-1], rng.choice(values), [rng.random() for _ in range(3)]
        branches = [lambda seed=seed: block(seed, values, counter, depth - 1) for seed in seeds]
        trips = rng.randint(1, 3)
        match kind:
            case "mix":
                return [api.op("Sin", a) * b + 0.1 * a]
            case "product":
                return [api.op("Tanh", api.op("MatMul", a, api.read(matrix)) + b)]
            case "gather":
                return [api.op("Sin", a * api.gather(table, (counter + trips) % ROWS))]
            case "stop":
                return [a + api.op("StopGradient", b) * api.op("Cos", b)]
            case "cond":
                return api.cond(api.op("Sum", a, [0, 1]) > 0, *branches[:2])
            case "case":
                return api.case((counter + trips) % 3, branches)
            case "while":  # an inner loop's length varies, down to none
                return api.loop(
                    (counter + trips) % 4, lambda i, *state: block(seeds[0], [b, *state], i, depth - 1), [a, b]
                )
        rows = api.scan(lambda state: block(seeds[0], [b, state], counter, depth - 1)[0], trips, a)
        return [api.op("Mean", rows, 0)]

    first, second = block(seed, [x, x * x], api.zero(), 3 if seed % 4 == 0 else 2)
    return api.op("Sum", api.op("Sin", first) + second, [0, 1])


class InEddyflow:
    def __init__(self, ops):
        self.ops = ops

    def op(self, op_type, *inputs):
        return self.ops.apply(op_type, *inputs)

    def zero(self):
        return self.ops.constant(0)

    def read(self, x):
        return x

    def gather(self, x, index):
        return self.op("GatherV2", x, index, 0)

    def cond(self, predicate, if_true, if_false):
        return self.ops.cond(predicate, lambda ops: if_true(), lambda ops: if_false())

    def case(self, index, branches):
        return self.ops.case(index, [lambda ops, each=each: each() for each in branches])

    def loop(self, trips, body, state):
        return self.ops.while_loop(lambda ops, i, *_: i < trips, lambda ops, i, *x: [i + 1, *body(i, *x)], [0, *state])[
            1:
        ]

    def scan(self, body, trips, state):
        return self.ops.scan(lambda ops, state, _: body(state), np.arange(trips), state)


class InTensorFlow:
    """In whichever style of control flow TensorFlow is set to."""

    def __init__(self, tf):
        self.tf = tf

    def op(self, op_type, *inputs):
        names = [each.name.replace("reduction_indices", "axis") for each in ef.graph.find_signature(op_type).inputs]
        return getattr(self.tf.raw_ops, op_type)(**dict(zip(names, inputs, strict=True)))

    def zero(self):
        return self.tf.constant(0)

    def read(self, x):
        return self.tf.convert_to_tensor(x)

    def gather(self, x, index):
        return self.tf.gather(x, index)

    def cond(self, predicate, if_true, if_false):
        return self.tf.cond(predicate, if_true, if_false)

    def case(self, index, branches):
        return self.tf.switch_case(self.tf.convert_to_tensor(index), branches)

    def loop(self, trips, body, state):
        return self.tf.while_loop(lambda i, *_: i < trips, lambda i, *x: [i + 1, *body(i, *x)], [0, *state])[1:]

    def scan(self, body, trips, state):
        return self.tf.scan(lambda state, _: body(state), self.tf.range(trips), state)
