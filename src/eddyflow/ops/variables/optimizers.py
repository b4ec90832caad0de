"""The optimizers' update rules. Each serves the ref, resource, dense and sparse forms of its op."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from eddyflow import dtypes, ir
from eddyflow.graph import find_signature
from eddyflow.ir import Tensor
from eddyflow.ops.registry import Context, Value, op
from eddyflow.ops.variables.access import as_variable, shaped_like
from eddyflow.state import Variable

Updated = tuple[Tensor, ...]
"""The new values of a rule's variables, which are its first parameters."""
Rule = TypeVar("Rule", bound=Callable[..., Updated])


def optimizer(*names: str) -> Callable[[Rule], Rule]:
    """Define every `Apply` op that TensorFlow has for these optimizers by one rule over tensors."""

    def register(rule: Rule) -> Rule:
        known = inspect.signature(rule).parameters

        def apply(
            *inputs: Value,
            use_nesterov: bool = False,
            update_slots: bool = True,
            multiply_linear_by_lr: bool = False,
            context: Context,
        ) -> Variable:
            """Update the variables by one step."""
            flags = {"use_nesterov": use_nesterov, "update_slots": update_slots, "by_lr": multiply_linear_by_lr}
            options = {name: flag for name, flag in flags.items() if name in known}
            return _step(lambda *state, **given: rule(*state, **given, **options), inputs, context)

        forms = [f"{kind}Apply{name}" for name in names for kind in ("", "Sparse", "Resource", "ResourceSparse")]
        op(*filter(find_signature, forms), ignores="use_locking")(apply)
        return rule

    return register


def _step(rule: Callable[..., Updated], inputs: Sequence[Value], context: Context) -> Variable:
    signature = context.graph.signature(context.node.op)
    assert signature
    variables, given = [], {}
    for argument, value in zip(signature.inputs, inputs, strict=True):
        if argument.is_ref or argument.dtype is dtypes.resource:
            variables.append(as_variable(value))
        else:
            name = "grad" if argument.name == "delta" else argument.name
            given[name] = value.read() if isinstance(value, Variable) else value
    grad, indices = given.pop("grad"), given.pop("indices", None)
    for name, value in given.items():
        ir.check(value.rank == 0, "{} must be a scalar, but has shape {}", name, value.shape)
    state = [variable.read() for variable in variables]
    for slot in state[1:]:
        ir.same_shape(state[0].shape, slot.shape, "the variable and its slots")

    def update_rows(at: Tensor, rows: Tensor) -> list[Tensor]:
        updated = rule(*(ir.gather(variable.read(), at) for variable in variables), grad=rows, **given)
        for variable, value in zip(variables, updated, strict=True):
            variable.write(ir.scatter(variable.read(), at, value))
        return []

    if indices is None:
        for variable, value in zip(variables, rule(*state, grad=shaped_like(grad, state[0]), **given), strict=True):
            variable.write(value)
        return variables[0]
    ir.check(state[0].rank > 0 and indices.rank == 1, "expected a vector of indices into a variable that has rows")
    shape = (indices.shape[0], *state[0].shape[1:])
    ir.same_shape(grad.shape, shape, "the gradient and the rows that it changes")
    ir.check_range(indices, state[0].shape[0])
    grad = ir.assume_shape(grad, shape)
    if ir.tracing.active():
        ir.repeat(shape[0], lambda k: update_rows(ir.narrow(indices, 0, k, 1), ir.narrow(grad, 0, k, 1)), [])
    else:
        for positions in _rounds(indices.numpy()):
            update_rows(ir.gather(indices, positions), ir.gather(grad, positions))
    return variables[0]


def _rounds(indices: np.ndarray) -> Iterator[Tensor]:
    """The positions of each index's first occurrence, then of its second, and so on: a repeat is another step."""
    left = np.arange(indices.size)
    while left.size:
        first = np.unique(indices[left], return_index=True)[1]
        yield ir.constant(left[first])
        left = np.delete(left, first)


def _sign(x: Tensor) -> Tensor:
    return ir.apply("sign", x)


def _shrink(x: Tensor, by: Tensor) -> Tensor:
    """Move toward zero, and no further."""
    return _sign(x) * ir.maximum(ir.absolute(x) - ir.maximum(by, 0), 0)


def _toward(average: Tensor, sample: Tensor, decay: Tensor) -> Tensor:
    return average + (sample - average) * (1 - decay)


@optimizer("GradientDescent")
def gradient_descent(var: Tensor, *, alpha: Tensor, grad: Tensor) -> Updated:
    """A step against the gradient."""
    return (var - grad * alpha,)


@optimizer("ProximalGradientDescent")
def proximal_gradient_descent(var: Tensor, *, alpha: Tensor, l1: Tensor, l2: Tensor, grad: Tensor) -> Updated:
    """A step against the gradient, and then the proximal step of both penalties."""
    return (_shrink(var - grad * alpha, alpha * l1) / (1 + alpha * l2),)


@optimizer("Momentum")
def momentum(var: Tensor, accum: Tensor, *, lr: Tensor, grad: Tensor, momentum: Tensor, use_nesterov: bool) -> Updated:
    """A step along a decaying sum of gradients."""
    accum = accum * momentum + grad
    return var - (grad * lr + accum * momentum * lr if use_nesterov else accum * lr), accum


@optimizer("KerasMomentum")
def keras_momentum(
    var: Tensor, accum: Tensor, *, lr: Tensor, grad: Tensor, momentum: Tensor, use_nesterov: bool
) -> Updated:
    """Momentum with the learning rate inside the sum."""
    accum = accum * momentum - grad * lr
    return var + (accum * momentum - grad * lr if use_nesterov else accum), accum


@optimizer("Adagrad", "AdagradV2")
def adagrad(
    var: Tensor, accum: Tensor, *, lr: Tensor, grad: Tensor, update_slots: bool, epsilon: Tensor | None = None
) -> Updated:
    """A step scaled by the root of the summed squared gradients."""
    accum = accum + grad * grad if update_slots else accum
    return var - grad * lr / (ir.sqrt(accum) if epsilon is None else ir.sqrt(accum) + epsilon), accum


@optimizer("ProximalAdagrad")
def proximal_adagrad(var: Tensor, accum: Tensor, *, lr: Tensor, l1: Tensor, l2: Tensor, grad: Tensor) -> Updated:
    """A proximal step at Adagrad's rate."""
    ir.check((lr > 0) & (l1 >= 0) & (l2 >= 0), "lr must be positive, and l1 and l2 cannot be negative")
    accum = accum + grad * grad
    return *proximal_gradient_descent(var, alpha=lr / ir.sqrt(accum), l1=l1, l2=l2, grad=grad), accum


@optimizer("AdagradDA")
def adagrad_dual_averaging(
    var: Tensor,
    total: Tensor,
    squares: Tensor,
    *,
    grad: Tensor,
    lr: Tensor,
    l1: Tensor,
    l2: Tensor,
    global_step: Tensor,
) -> Updated:
    """The minimiser of the summed gradients under both penalties."""
    total, squares, steps = total + grad, squares + grad * grad, ir.cast(global_step, var.dtype)
    return -lr * _shrink(total, l1 * steps) / (l2 * steps * lr + ir.sqrt(squares)), total, squares


@optimizer("Adadelta")
def adadelta(
    var: Tensor, accum: Tensor, accum_update: Tensor, *, lr: Tensor, rho: Tensor, epsilon: Tensor, grad: Tensor
) -> Updated:
    """A step scaled by the ratio of recent steps to recent gradients."""
    accum = accum * rho + grad * grad * (1 - rho)
    step = ir.sqrt(accum_update + epsilon) / ir.sqrt(accum + epsilon) * grad
    return var - step * lr, accum, accum_update * rho + step * step * (1 - rho)


@optimizer("Ftrl", "FtrlV2")
def ftrl(
    var: Tensor,
    accum: Tensor,
    linear: Tensor,
    *,
    grad: Tensor,
    lr: Tensor,
    l1: Tensor,
    l2: Tensor,
    lr_power: Tensor,
    by_lr: bool,
    l2_shrinkage: Tensor | None = None,
) -> Updated:
    """Follow the regularised leader. With `by_lr`, `linear` is kept multiplied by the learning rate."""
    valid = (lr >= 0 if by_lr else lr > 0) & (l1 >= 0) & (l2 >= 0) & (lr_power <= 0)
    ir.check(valid, "lr must be positive, l1 and l2 cannot be negative, and lr_power cannot be positive")
    pull = grad if l2_shrinkage is None else grad + 2 * l2_shrinkage * var
    grown = accum + grad * grad
    old, new = ir.cond(
        ir.equal(lr_power, -0.5),
        lambda: [ir.sqrt(accum), ir.sqrt(grown)],
        lambda: [accum**-lr_power, grown**-lr_power],
    )
    if by_lr:
        linear, l1, quadratic = linear + (pull * lr - (new - old) * var), l1 * lr, new + 2 * l2 * lr
    else:
        linear, quadratic = linear + (pull - (new - old) / lr * var), new / lr + 2 * l2
    return ir.select(ir.absolute(linear) > l1, (_sign(linear) * l1 - linear) / quadratic, 0), grown, linear


@optimizer("Adam", "AdamWithAmsgrad")
def adam(
    var: Tensor,
    m: Tensor,
    v: Tensor,
    vhat: Tensor | None = None,
    *,
    beta1_power: Tensor,
    beta2_power: Tensor,
    lr: Tensor,
    beta1: Tensor,
    beta2: Tensor,
    epsilon: Tensor,
    grad: Tensor,
    use_nesterov: bool,
) -> Updated:
    """A step along the mean gradient over its root mean square, or over the largest of those so far."""
    rate = lr * ir.sqrt(1 - beta2_power) / (1 - beta1_power)
    m, v = _toward(m, grad, beta1), _toward(v, grad * grad, beta2)
    direction = grad * (1 - beta1) + beta1 * m if use_nesterov else m
    squares = [v] if vhat is None else [v, ir.maximum(vhat, v)]
    return var - direction * rate / (ir.sqrt(squares[-1]) + epsilon), m, *squares


@optimizer("AdaMax")
def adamax(
    var: Tensor,
    m: Tensor,
    v: Tensor,
    *,
    beta1_power: Tensor,
    lr: Tensor,
    beta1: Tensor,
    beta2: Tensor,
    epsilon: Tensor,
    grad: Tensor,
) -> Updated:
    """Adam under the infinity norm."""
    m, v = _toward(m, grad, beta1), ir.maximum(beta2 * v, ir.absolute(grad))
    return var - lr / (1 - beta1_power) * (m / (v + epsilon)), m, v


@optimizer("RMSProp")
def rms_prop(
    var: Tensor, ms: Tensor, mom: Tensor, *, lr: Tensor, rho: Tensor, momentum: Tensor, epsilon: Tensor, grad: Tensor
) -> Updated:
    """Momentum over the gradient divided by its root mean square."""
    ms = _toward(ms, grad * grad, rho)
    mom = mom * momentum + grad * lr / ir.sqrt(ms + epsilon)
    return var - mom, ms, mom


@optimizer("CenteredRMSProp")
def centered_rms_prop(
    var: Tensor,
    mg: Tensor,
    ms: Tensor,
    mom: Tensor,
    *,
    lr: Tensor,
    rho: Tensor,
    momentum: Tensor,
    epsilon: Tensor,
    grad: Tensor,
) -> Updated:
    """Momentum over the gradient divided by its standard deviation."""
    mg, ms = _toward(mg, grad, rho), _toward(ms, grad * grad, rho)
    mom = mom * momentum + grad * lr / ir.sqrt(ms - mg * mg + epsilon)
    return var - mom, mg, ms, mom


@optimizer("AddSign")
def add_sign(
    var: Tensor, m: Tensor, *, lr: Tensor, alpha: Tensor, sign_decay: Tensor, beta: Tensor, grad: Tensor
) -> Updated:
    """A step that is longer by a term where the gradient agrees with its mean."""
    m = m * beta + grad * (1 - beta)
    return var - lr * (alpha + sign_decay * _sign(grad) * _sign(m)) * grad, m


@optimizer("PowerSign")
def power_sign(
    var: Tensor, m: Tensor, *, lr: Tensor, logbase: Tensor, sign_decay: Tensor, beta: Tensor, grad: Tensor
) -> Updated:
    """A step that is longer by a factor where the gradient agrees with its mean."""
    m = m * beta + grad * (1 - beta)
    return var - lr * ir.exp(logbase * sign_decay * _sign(grad) * _sign(m)) * grad, m
