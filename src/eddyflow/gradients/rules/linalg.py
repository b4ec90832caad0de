"""Gradients of matrix products, einsum, solvers and Fourier transforms."""

from __future__ import annotations

from functools import partial

from eddyflow.builder import Operand
from eddyflow.gradients.emitter import Emitter, Ints
from eddyflow.gradients.registry import ForwardOp, Gradients, rule


def _product(ops: Emitter, a: Operand, b: Operand, adjoint_a: bool = False, adjoint_b: bool = False) -> Operand:
    return ops.BatchMatMulV2(a, b, adj_x=adjoint_a, adj_y=adjoint_b)


def _unbatch(ops: Emitter, g: Operand, x: Operand, other: Operand) -> Operand:
    """Sum over the batch axes along which the matrices `x` were broadcast against `other`."""
    return ops.unbroadcast(g, x, [other.shape and (*other.shape[:-2], 1, 1)])


@rule("MatMul")
def mat_mul(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    a, b = map(ops.conj, op.inputs)
    flip_a, flip_b = op.attrs["transpose_a"], op.attrs["transpose_b"]

    def times(x: Operand, y: Operand, flip_x: bool, flip_y: bool) -> Operand:
        return ops.MatMul(x, y, transpose_a=flip_x, transpose_b=flip_y)

    return [
        lambda: times(b, g, flip_b, True) if flip_a else times(g, b, False, not flip_b),
        lambda: times(g, a, True, flip_a) if flip_b else times(a, g, not flip_a, False),
    ]


@rule("BatchMatMul BatchMatMulV2 BatchMatMulV3")
def batch_mat_mul(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    a, b = op.inputs
    flip_a, flip_b = op.attrs["adj_x"], op.attrs["adj_y"]

    def of_a() -> Operand:
        whole = _product(ops, b, g, flip_b, True) if flip_a else _product(ops, g, b, False, not flip_b)
        return _unbatch(ops, whole, a, b)

    def of_b() -> Operand:
        x, dy = a, g
        if b.shape is not None and len(b.shape) == 2 and not flip_a:  # shared weights: one product, with no sum after
            rows = ops.Prod(ops.part(ops.shape(a), 0, -1), 0)
            x, dy = (ops.Reshape(each, ops.vector([rows, ops.dim(each, -1)])) for each in (a, g))
        whole = _product(ops, dy, x, True, flip_a) if flip_b else _product(ops, x, dy, not flip_a, False)
        return _unbatch(ops, whole, b, a) if x is a else whole

    return [of_a, of_b]


@rule("Einsum")
def einsum(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    left, output = op.attrs["equation"].replace(" ", "").split("->")
    terms = left.split(",")

    def of_input(position: int) -> Operand:
        x, term = op.inputs[position], terms[position]
        operands = [g, *(ops.conj(other) for k, other in enumerate(op.inputs) if k != position)]
        given = ",".join([output, *terms[:position], *terms[position + 1 :]])
        labels = "".join(dict.fromkeys(term.replace("...", "")))
        shared = "".join(label for label in labels if label in given)
        if "..." not in given + term and shared == labels:
            return ops.Einsum(operands, equation=f"{given}->{term}")
        # Bring the gradient to the layout [batch..., shared..., summed away...], and from there to the input's.
        summed = "".join(label for label in labels if label not in given)
        before, _, after = term.partition("...")
        size = {
            label: ops.dim(x, before.find(label) if label in before else after.find(label) - len(after))
            for label in labels
        }
        batch = ops.part(ops.shape(x), len(before), ops.rank(x) - len(after))
        ones = ops.concat([batch, ops.vector([size[label] for label in shared] + [1] * len(summed))])
        whole = ops.Einsum(operands, equation=f"{given}->{'...' * ('...' in given)}{shared}")
        if "..." in given:
            whole = ops.sum_to(whole, ops.concat([batch, ops.vector([size[label] for label in shared])]))
        whole = ops.BroadcastTo(
            ops.Reshape(whole, ones), ops.concat([batch, ops.vector([size[k] for k in shared + summed])])
        )
        return ops.Einsum([whole], equation=f"{'...' * ('...' in term)}{shared}{summed}->{term}")

    return [partial(of_input, position) for position in range(len(terms))]


@rule("Cross")
def cross(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    a, b = op.inputs
    return [lambda: ops.Cross(b, g), lambda: ops.Cross(g, a)]


@rule("SparseTensorDenseMatMul")
def sparse_dense_mat_mul(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    indices, values, shape, b = op.inputs
    flip_a, flip_b = op.attrs["adjoint_a"], op.attrs["adjoint_b"]

    def of_values() -> Operand:
        rows, columns = ops.Unpack(indices, num=2, axis=1)[:: -1 if flip_a else 1]
        right = ops.Transpose(b, [1, 0]) if flip_b else ops.conj(b)
        total = ops.Sum(ops.GatherV2(g, rows, 0) * ops.GatherV2(right, columns, 0), 1)
        return ops.conj(total) if flip_a else total

    def of_b() -> Operand:
        whole = ops.SparseTensorDenseMatMul(indices, values, shape, g, adjoint_a=not flip_a)
        return ops.conj(ops.Transpose(whole, [1, 0])) if flip_b else whole

    return [None, of_values, None, of_b]


@rule("MatrixInverse")
def matrix_inverse(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    y, flip = op.outputs[0], op.attrs["adjoint"]
    return [-_product(ops, y, _product(ops, g, y, flip, not flip), not flip)]


def _times_inverse_adjoint(ops: Emitter, scale: Operand, matrix: Operand) -> Operand:
    return ops.ExpandDims(ops.ExpandDims(scale, -1), -1) * ops.MatrixInverse(matrix, adjoint=True)


@rule("MatrixDeterminant")
def matrix_determinant(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    return [_times_inverse_adjoint(ops, g * ops.conj(op.outputs[0]), op.inputs[0])]


@rule("LogMatrixDeterminant")
def log_matrix_determinant(ops: Emitter, op: ForwardOp, _: Operand | None, g: Operand | None) -> Gradients:
    return [None if g is None else _times_inverse_adjoint(ops, g, op.inputs[0])]


@rule("MatrixSolve MatrixTriangularSolve")
def matrix_solve(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    (matrix, rhs), y, flip = op.inputs, op.outputs[0], op.attrs["adjoint"]
    solved = ops.like(op, op.type, matrix, g, adjoint=not flip)

    def of_matrix() -> Operand:
        left, right = (y, solved) if flip else (solved, y)
        whole = -_product(ops, left, right, False, True)
        if op.type == "MatrixTriangularSolve":
            whole = ops.MatrixBandPart(whole, *((-1, 0) if op.attrs["lower"] else (0, -1)))
        return _unbatch(ops, whole, matrix, rhs)

    return [of_matrix, lambda: _unbatch(ops, solved, rhs, matrix)]


@rule("Cholesky")
def cholesky(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """The gradient among symmetric matrices: L^-H Phi(L^H g) L^-1, where Phi halves the diagonal of the lower part."""
    factor = op.outputs[0]
    identity = ops.MatrixBandPart(ops.OnesLike(factor), 0, 0)
    inverse = ops.MatrixTriangularSolve(factor, identity)
    middle = ops.MatrixBandPart(_product(ops, factor, g, True), -1, 0) * (1 - identity / 2)
    halves = [_product(ops, _product(ops, inverse, middle, True, flip), inverse) for flip in (False, True)]
    return [(halves[0] + halves[1]) / 2]


@rule("FFT FFT2D FFT3D IFFT IFFT2D IFFT3D")
def fft(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """The matrix of a Fourier transform is symmetric, so its adjoint is its conjugate."""
    return [ops.Conj(ops.apply(op.type, ops.Conj(g)))]


def _resized(ops: Emitter, x: Operand, size: Ints) -> Operand:
    """`x` with its last axis cut, or filled with zeros, to `size`."""
    margins = ops.concat([ops.Fill(ops.vector([2 * ops.rank(x) - 1]), 0), ops.vector([size])])
    return ops.Pad(x, ops.Reshape(margins, [-1, 2]))[..., :size]


@rule("RFFT")
def rfft(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """The op is the first half of a complex transform."""
    x, length = op.inputs
    whole = ops.Real(ops.FFT(ops.Conj(_resized(ops, g, length[0]))), Tout=x.dtype)
    return [_resized(ops, whole, ops.dim(x, -1))]


@rule("IRFFT")
def irfft(ops: Emitter, op: ForwardOp, g: Operand) -> Gradients:
    """Each frequency stands for two, but for those that are their own mirror image."""
    x, length = op.inputs
    is_paired = ops.NotEqual(2 * ops.Range(0, length[0] // 2 + 1, 1) % length[0], 0)
    weights = (1 + ops.cast(is_paired, g.dtype)) / ops.cast(length[0], g.dtype)
    return [_resized(ops, ops.RFFT(g, length, Tcomplex=x.dtype) * ops.cast(weights, x.dtype), ops.dim(x, -1))]
