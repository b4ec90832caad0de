"""Add an op type of your own, with a kernel that compiles, a gradient, and a method on `Ops`."""

import eddyflow as ef
from eddyflow import ir


@ef.kernel("Huber(x: T) -> (loss: T); T: type {float32, float64}; delta: float = 1")
def huber(x: ir.Tensor, *, delta: float) -> ir.Tensor:
    """Quadratic up to `delta`, and linear beyond. Written over primitives, it fuses with its neighbours."""
    size = ir.absolute(x)
    near = ir.minimum(size, delta)
    return near * (size - near * 0.5)


@ef.register_gradient("Huber")
def huber_gradient(ops: ef.Ops, op: ef.ForwardOp, gradient: ef.Operand) -> list[ef.Operand]:
    delta = op.attrs["delta"]
    return [gradient * ops.clip_by_value(op.inputs[0], -delta, delta)]


@ef.operator(group="nn.losses")
class Huber:
    @staticmethod
    def create(scope: ef.Scope, x: ef.OperandLike, *, delta: float = 1.0) -> ef.Output:
        """The Huber loss of each element."""
        return ef.Ops(scope).apply("Huber", x, delta=delta)


if __name__ == "__main__":
    ops = ef.Ops(graph := ef.Graph())
    residuals = ops.placeholder(ef.float32, shape=[None])
    loss = ops.nn.losses.huber(residuals)
    [slope] = ops.gradients(loss, [residuals])
    with ef.Session(graph) as session:
        print(*session.run([loss, slope], {residuals: [1.0, -2.5, 2.5]}))
