"""The fused LSTM and GRU cells, the LSTM over a whole sequence, and their gradients."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from eddyflow import ir
from eddyflow.ir import Dim, Shape, Tensor
from eddyflow.ops.array.arguments import require_rank
from eddyflow.ops.registry import Context, op


class Step(NamedTuple):
    """What one step of an LSTM computes, in the order of the ops' outputs, less the hidden state."""

    input_gate: Tensor
    cell: Tensor
    forget_gate: Tensor
    output_gate: Tensor
    candidate: Tensor
    squashed_cell: Tensor


def _shaped(x: Tensor, shape: Shape, what: str) -> Tensor:
    ir.same_shape(x.shape, shape, f"{what} and what the cell's sizes call for")
    return ir.assume_shape(x, shape)


def _split(x: Tensor, count: int, size: Dim) -> list[Tensor]:
    return [ir.narrow(x, -1, k * size, size) for k in range(count)]


def _transposed(x: Tensor) -> Tensor:
    return ir.move_axis(x, -1, 0)


@dataclass(frozen=True)
class Lstm:
    """The checked weights of an LSTM."""

    size: Dim
    input_weights: Tensor
    hidden_weights: Tensor
    bias: Tensor
    peepholes: list[Tensor]  # of the input, forget and output gates; empty where they are not used
    order: str  # of the gates within the weights

    @staticmethod
    def of(
        x: Tensor, states: list[Tensor], w: Tensor, b: Tensor, peepholes: list[Tensor], peep: bool, context: Context
    ) -> Lstm:
        require_rank(x, 3 if context.node.op.startswith("Block") else 2, "x")
        require_rank(states[0], 2, "cs_prev")
        (batch, inputs), size = x.shape[-2:], states[0].shape[1]
        for state in states:
            _shaped(state, (batch, size), "a state")
        w = _shaped(w, (inputs + size, 4 * size), "w")
        halves = ir.narrow(w, 0, 0, inputs), ir.narrow(w, 0, inputs, size)
        for each in peepholes:
            require_rank(each, 1, "a peephole")
        peepholes = [_shaped(each, (size,), "a peephole") for each in peepholes if peep]
        return Lstm(
            size, *halves, _shaped(b, (4 * size,), "b"), peepholes, "ifco" if "V2" in context.node.op else "icfo"
        )

    def project(self, x: Tensor) -> Tensor:
        """The part of the gates that does not depend on the state, for any number of steps in one product."""
        return ir.contract(x, self.input_weights) + self.bias

    def step(self, projected: Tensor, cell: Tensor, hidden: Tensor, forget_bias: float, clip: float) -> list[Tensor]:
        """A `Step` and the new hidden state."""
        gates = _split(projected + ir.contract(hidden, self.hidden_weights), 4, self.size)
        i, c, f, o = (gates[self.order.index(name)] for name in "icfo")
        if self.peepholes:
            i, f = i + cell * self.peepholes[0], f + cell * self.peepholes[1]
        i, c, f = ir.sigmoid(i), ir.tanh(c), ir.sigmoid(f + forget_bias)
        cell = c * i + cell * f
        if clip > 0:
            cell = ir.minimum(ir.maximum(cell, -clip), clip)
        o, squashed = ir.sigmoid(o + cell * self.peepholes[2] if self.peepholes else o), ir.tanh(cell)
        return [i, cell, f, o, c, squashed, squashed * o]

    def step_back(self, step: Step, old_cell: Tensor, cell_grad: Tensor, hidden_grad: Tensor) -> tuple[Tensor, Tensor]:
        """The gradients of the cell state before a step, and of its gates before their activations."""
        i, _, f, o, c, squashed = step
        grads = {"o": o * (1 - o) * hidden_grad * squashed}
        total = (1 - squashed * squashed) * hidden_grad * o + cell_grad
        if self.peepholes:
            total = total + grads["o"] * self.peepholes[2]
        grads |= {"i": i * (1 - i) * total * c, "c": (1 - c * c) * total * i, "f": f * (1 - f) * total * old_cell}
        old_grad = total * f
        if self.peepholes:
            old_grad = old_grad + grads["i"] * self.peepholes[0] + grads["f"] * self.peepholes[1]
        return old_grad, ir.concat([grads[name] for name in self.order], 1)

    def peephole_grads(self, gate_grads: Tensor, old_cell: Tensor, cell: Tensor) -> list[Tensor]:
        """The gradients of the peepholes, summed over the batch and any steps."""
        if not self.peepholes:
            return [ir.zeros([self.size], cell.dtype)] * 3
        grads = dict(zip(self.order, _split(gate_grads, 4, self.size), strict=True))
        products = (grads["i"] * old_cell, grads["f"] * old_cell, grads["o"] * cell)
        return [ir.reduce("add", each, range(cell.rank - 1)) for each in products]


@op("LSTMBlockCell")
def lstm_cell(
    x: Tensor, cs_prev: Tensor, h_prev: Tensor, w: Tensor, wci: Tensor, wcf: Tensor, wco: Tensor, b: Tensor,
    *, forget_bias: float, cell_clip: float, use_peephole: bool, context: Context,
) -> tuple[Tensor, ...]:  # fmt: skip
    """One step of an LSTM."""
    lstm = Lstm.of(x, [cs_prev, h_prev], w, b, [wci, wcf, wco], use_peephole, context)
    return tuple(lstm.step(lstm.project(x), cs_prev, h_prev, forget_bias, cell_clip))


@op("LSTMBlockCellGrad")
def lstm_cell_grad(
    x: Tensor, cs_prev: Tensor, h_prev: Tensor, w: Tensor, wci: Tensor, wcf: Tensor, wco: Tensor, b: Tensor,
    *saved: Tensor, use_peephole: bool, context: Context,
) -> tuple[Tensor, ...]:  # fmt: skip
    """The gradients of one step's old cell state, gates and peepholes, from a `Step` and those of its states."""
    lstm = Lstm.of(x, [cs_prev, h_prev, *saved], w, b, [wci, wcf, wco], use_peephole, context)
    step = Step(*saved[:6])
    cell_grad, gate_grads = lstm.step_back(step, cs_prev, *saved[6:])
    return cell_grad, gate_grads, *lstm.peephole_grads(gate_grads, cs_prev, step.cell)


def _steps(seq_len_max: Tensor, x: Tensor) -> Dim:
    require_rank(seq_len_max, 0, "seq_len_max")
    count = seq_len_max.item()
    ir.check((count >= 0) & (count <= x.shape[0]), "seq_len_max is {}, but x has {} steps", count, x.shape[0])
    return count


@op("BlockLSTM", "BlockLSTMV2")
def block_lstm(
    seq_len_max: Tensor, x: Tensor, cs_prev: Tensor, h_prev: Tensor,
    w: Tensor, wci: Tensor, wcf: Tensor, wco: Tensor, b: Tensor,
    *, forget_bias: float = 0, cell_clip: float, use_peephole: bool, context: Context,
) -> tuple[Tensor | None, ...]:  # fmt: skip
    """An LSTM over the first `seq_len_max` steps of `[time, batch, inputs]`. Later outputs are zero."""
    lstm = Lstm.of(x, [cs_prev, h_prev], w, b, [wci, wcf, wco], use_peephole, context)
    projected, wanted = lstm.project(x), [k for k in range(7) if k in context.wanted]

    def advance(time: Dim, cell: Tensor, hidden: Tensor, *outputs: Tensor) -> list[Tensor]:
        step = lstm.step(projected[time], cell, hidden, forget_bias, cell_clip)
        return [step[1], step[6], *(ir.assign(each, time, step[k]) for k, each in zip(wanted, outputs, strict=True))]

    empty = ir.zeros((*x.shape[:2], lstm.size), x.dtype)
    _, _, *outputs = ir.repeat(_steps(seq_len_max, x), advance, [cs_prev, h_prev, *[empty] * len(wanted)])
    return tuple(map(dict(zip(wanted, outputs, strict=True)).get, range(7)))


@op("BlockLSTMGrad", "BlockLSTMGradV2")
def block_lstm_grad(
    seq_len_max: Tensor, x: Tensor, cs_prev: Tensor, h_prev: Tensor,
    w: Tensor, wci: Tensor, wcf: Tensor, wco: Tensor, b: Tensor,
    *saved: Tensor, use_peephole: bool, context: Context,
) -> tuple[Tensor, ...]:  # fmt: skip
    """The gradients of BlockLSTM's inputs, from its outputs and the gradients of its two sequences of states."""
    lstm = Lstm.of(x, [cs_prev, h_prev], w, b, [wci, wcf, wco], use_peephole, context)
    count, shape = _steps(seq_len_max, x), (*x.shape[:2], lstm.size)
    *steps, hidden, cell_grads, hidden_grads = (ir.narrow(_shaped(s, shape, "a sequence"), 0, 0, count) for s in saved)
    old_cells, old_hidden = (
        ir.narrow(ir.concat([first[None], later], 0), 0, 0, count)
        for first, later in ((cs_prev, steps[1]), (h_prev, hidden))
    )

    def retreat(done: Dim, cell_grad: Tensor, hidden_grad: Tensor, gate_grads: Tensor) -> list[Tensor]:
        time = count - 1 - done
        step = Step(*(each[time] for each in steps))
        cell_grad, gates = lstm.step_back(
            step, old_cells[time], cell_grad + cell_grads[time], hidden_grad + hidden_grads[time]
        )
        return [cell_grad, ir.contract(gates, _transposed(lstm.hidden_weights)), ir.assign(gate_grads, time, gates)]

    none, empty = ir.zeros(shape[1:], x.dtype), ir.zeros((count, x.shape[1], 4 * lstm.size), x.dtype)
    cell_grad, hidden_grad, gates = ir.repeat(count, retreat, [none, none, empty])
    x_grad = ir.pad(ir.contract(gates, _transposed(lstm.input_weights)), [(0, x.shape[0] - count), (0, 0), (0, 0)])
    w_grad = ir.contract(_transposed(ir.concat([ir.narrow(x, 0, 0, count), old_hidden], 2)), gates, depth=2)
    peepholes = lstm.peephole_grads(gates, old_cells, steps[1])
    return x_grad, cell_grad, hidden_grad, w_grad, *peepholes, ir.reduce("add", gates, [0, 1])


def _gru_sizes(x: Tensor, h_prev: Tensor, w_ru: Tensor, w_c: Tensor, b_ru: Tensor, b_c: Tensor) -> tuple[Dim, Dim]:
    """The widths of the input and the state, checked against the weights."""
    require_rank(x, 2, "x")
    require_rank(h_prev, 2, "h_prev")
    inputs, size = x.shape[1], h_prev.shape[1]
    for weights, bias, width in ((w_ru, b_ru, 2 * size), (w_c, b_c, size)):
        _shaped(weights, (inputs + size, width), "a weight matrix")
        _shaped(bias, (width,), "a bias")
    return inputs, size


@op("GRUBlockCell")
def gru_cell(x: Tensor, h_prev: Tensor, w_ru: Tensor, w_c: Tensor, b_ru: Tensor, b_c: Tensor) -> tuple[Tensor, ...]:
    """One step of a GRU: the reset and update gates, the candidate and the new state."""
    _, size = _gru_sizes(x, h_prev, w_ru, w_c, b_ru, b_c)
    reset, update = _split(ir.sigmoid(ir.contract(ir.concat([x, h_prev], 1), w_ru) + b_ru), 2, size)
    candidate = ir.tanh(ir.contract(ir.concat([x, h_prev * reset], 1), w_c) + b_c)
    return reset, update, candidate, update * (h_prev - candidate) + candidate


@op("GRUBlockCellGrad")
def gru_cell_grad(
    x: Tensor, h_prev: Tensor, w_ru: Tensor, w_c: Tensor, b_ru: Tensor, b_c: Tensor, *saved: Tensor
) -> tuple[Tensor, ...]:
    """The gradients of the input, the old state, the candidate and the gates, from r, u, c and that of the state."""
    inputs, size = _gru_sizes(x, h_prev, w_ru, w_c, b_ru, b_c)
    reset, update, candidate, grad = (_shaped(each, h_prev.shape, "a gate or gradient") for each in saved)

    def back(gradient: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        both = ir.contract(gradient, _transposed(weights))
        return ir.narrow(both, 1, 0, inputs), ir.narrow(both, 1, inputs, size)

    candidate_grad = grad * (1 - update) * (1 - candidate * candidate)
    x_by_candidate, kept_grad = back(candidate_grad, w_c)
    gate_grads = ir.concat(
        [kept_grad * h_prev * reset * (1 - reset), grad * (h_prev - candidate) * update * (1 - update)], 1
    )
    x_by_gates, h_by_gates = back(gate_grads, w_ru)
    return x_by_candidate + x_by_gates, h_by_gates + kept_grad * reset + grad * update, candidate_grad, gate_grads
