"""Each op's gradient, and the gradient of that, against finite differences."""

import numpy as np
import pytest
from gradient_checks import assert_gradients

import eddyflow as ef
from eddyflow.gradients.registry import RULES

rng = np.random.default_rng(0)
F64 = {"element_dtype": ef.float64}


def real(*shape, low=0.2, high=0.9):
    return rng.uniform(low, high, shape)


def signed(*shape):
    return np.asarray(real(*shape) * rng.choice([-1, 1], shape))


def complex_(*shape):
    return signed(*shape) + 1j * signed(*shape)


def single(*shape):
    return signed(*shape).astype(np.float32)


def square(*batch):
    return signed(*batch, 3, 3) + 3 * np.eye(3)


CASES = []


def case(op_types, *inputs, order=2, **attrs):
    """Floating-point arrays are differentiated, also those in a tuple, which is a list input. The rest is constant."""

    def is_fed(x):
        return isinstance(x, np.ndarray) and x.dtype.kind in "fc"

    def function(op_type):
        def build(ops, *fed):
            fed = iter(fed)
            given = [[next(fed) for _ in x] if type(x) is tuple else next(fed) if is_fed(x) else x for x in inputs]
            return ops.build(op_type, *given, **attrs)

        return build

    arrays = [each for x in inputs for each in (x if type(x) is tuple else [x]) if is_fed(each)]
    for op_type in op_types.split():
        program(op_type, function(op_type), *arrays, order=order)


def program(name, function, *arrays, order=2):
    CASES.append(pytest.param(function, arrays, order, id=name))


HOLOMORPHIC = "Neg Square Sqrt Rsqrt Reciprocal Inv Tanh Sigmoid Exp Expm1 Log Log1p Sin Cos Tan Sinh Cosh Asin Acos"
case(f"{HOLOMORPHIC} Atan Asinh Atanh", real(2, 3))
case("Erf Erfc Erfinv Ndtri Lgamma Digamma Dawsn Expint FresnelCos FresnelSin", real(2, 3))
case(f"{HOLOMORPHIC} Conj", complex_(3))
case("Real Imag ComplexAbs Angle", complex_(3), Tout=ef.float64)
case("Complex", signed(2, 3), signed(3), Tout=ef.complex128)
case("Cast", signed(3), DstT=ef.complex128)
case("Acosh", real(3) + 1)
case("Abs Relu Elu Selu Softplus Softsign LeakyRelu L2Loss Softmax LogSoftmax", signed(2, 3))
case("BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0 BesselJ1 Identity Snapshot DeepCopy GuaranteeConst", signed(4))
case("Relu6", np.array([-1.0, 2.0, 7.0]))
case("CheckNumerics", signed(3), message="")
case("EnsureShape PlaceholderWithDefault", signed(3), shape=[3])
case("AddN IdentityN Pack", (signed(2, 3), signed(2, 3)))
case("AccumulateNV2", (signed(2), signed(2)), shape=[2])
case("Add AddV2 Sub Mul MulNoNan RealDiv Div DivNoNan SquaredDifference Maximum Minimum", signed(2, 1, 3), signed(4, 1))
case("Atan2 Pow Xlogy Xlog1py Xdivy FloorMod Mod TruncateMod", real(2, 3), real(3))
case("Mul Sub", signed(), signed(2, 3))
case("Mul", signed(0, 3), signed(1, 3))
case("Mul RealDiv Pow", complex_(2, 3), complex_(3))
case("SqrtGrad RsqrtGrad ReciprocalGrad TanhGrad SigmoidGrad", complex_(3), complex_(3))
case("ReluGrad Relu6Grad EluGrad SeluGrad SoftplusGrad SoftsignGrad LeakyReluGrad", signed(6), signed(6))
case("Polygamma Zeta Igamma Igammac", [2, 3], real(2))
case("Betainc", [2, 3], [3, 4], real(2))
case("SelectV2", [[True], [False]], signed(3), signed(2, 3))
case("Select", [True, False], signed(2, 3), signed(2, 3))
case("ClipByValue", signed(12), np.array(-0.5), np.array(0.5))

for axes, keep_dims in ([0, -1], False), (1, True), ([], False), ([0, 1, 2], False):
    case("Sum Mean Max Min Prod EuclideanNorm", signed(2, 3, 4), axes, keep_dims=keep_dims)
case("Prod", np.array([[0.0, 2, 3], [0, 0, 1]]), 1)
program("Mean-computed-axis", lambda ops, x: ops.math.mean(x, ops.placeholder_with_default(-2, [])), signed(2, 3, 2))
for exclusive, reverse in (False, False), (True, True):
    case("Cumsum Cumprod", signed(2, 4), -1, exclusive=exclusive, reverse=reverse)
    case("Cumprod", np.array([2.0, 0, 3, 0, 5]), 0, exclusive=exclusive, reverse=reverse, order=1)
case("SegmentSum SegmentMean SegmentMax SegmentMin SegmentProd", signed(4, 2), [0, 0, 2, 2])
case("UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd", signed(4, 2), [1, -1, 0, 1], 2)
case("UnsortedSegmentProd", np.array([0.0, 2, 0, 0, 3]), [0, 0, 1, 1, 1], 2, order=1)
for kind in ("Sum", "Mean", "SqrtN"):
    case(f"SparseSegment{kind}", signed(4, 2), [3, 0, 3], [0, 0, 2])
    case(f"SparseSegment{kind}WithNumSegments", signed(4, 2), [3, 0, 3], [0, 0, 2], 4)

case("Reshape", signed(2, 3), [3, -1])
case("ExpandDims", signed(2, 3), 1)
case("Squeeze Diag", signed(1, 3))
case("DiagPart MatrixDiag MatrixDiagPart", signed(3, 3))
case("Transpose ConjugateTranspose", complex_(2, 3, 4), [2, 0, 1])
case("Roll", signed(2, 3), [1], [1])
case("Fill", [2, 3], signed())
case("BroadcastTo", signed(3, 1), [2, 3, 4])
case("Tile", signed(2, 3), [2, 3])
case("Unpack", signed(2, 3), num=3, axis=-1)
case("ConcatV2", (signed(2, 1), signed(2, 3)), -1)
case("Concat", 0, (signed(1, 3), signed(2, 3)))
case("Split", 1, signed(2, 4), num_split=2)
case("SplitV", signed(2, 4), [1, -1], 1, num_split=2)
program("Split-one-part", lambda ops, x: ops.build("Split", 0, x, num_split=2).outputs[1], signed(4))
case("Slice", signed(3, 4), [1, 1], [-1, 2])
case("Pad", signed(2, 3), [[1, 0], [2, 1]])
case("PadV2", signed(2, 3), [[1, 0], [2, 1]], signed())
case("MirrorPad", signed(2, 3), [[1, 0], [2, 1]], mode="REFLECT")
case("StridedSlice", signed(3, 4), [1, 3], [2, 0], [1, -2], shrink_axis_mask=1)
case("TensorStridedSliceUpdate", signed(3, 4), [1], [3], [1], signed(2, 4))
case("ReverseV2", signed(2, 3), [1])
case("Reverse", signed(2, 3), [False, True])
case("ReverseSequence", signed(2, 3), [2, 3], seq_dim=1)
case("SpaceToDepth DepthToSpace", signed(1, 2, 2, 4), block_size=2)
case("SpaceToBatchND BatchToSpaceND", signed(2, 3, 1), [2], [[1, 0]])
case("SpaceToBatch BatchToSpace", signed(4, 2, 2, 1), [[0, 0], [0, 0]], block_size=2)
case("MatrixBandPart", signed(3, 3), 1, 0)
case("MatrixDiagV2 MatrixDiagV3", signed(2, 3), [0, 1], 3, 3, signed())
case("MatrixDiagPartV2 MatrixDiagPartV3", signed(3, 4), [-1, 1], signed())
case("MatrixSetDiag", signed(2, 3), signed(2))
case("MatrixSetDiagV2 MatrixSetDiagV3", signed(3, 3), signed(2, 3), [-1, 0])

case("Gather", signed(4, 2), [[3, 0], [3, 1]])
case("GatherV2", signed(4, 2), 2, 0)
case("GatherV2", signed(2, 4, 3), [[3, 0], [3, 1]], -2)
case("GatherV2", signed(2, 3, 4), [[3, 0, 0], [3, 1, 2]], 2, batch_dims=1)
case("GatherNd", signed(3, 2, 2), [[2, 1], [2, 1], [0, 0]])
case("GatherNd", signed(3, 2), [[2], [2]])
case("ScatterNd", [[2], [0], [2]], signed(3, 2), [4, 2])
case("TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin", signed(3, 2), [[2], [2]], signed(2, 2))
case("TensorScatterUpdate ScatterNdNonAliasingAdd", signed(3, 2), [[2], [0]], signed(2, 2))
case("TopKV2", signed(2, 5), 3)
case("OneHot", [0, 2], 3, signed(), signed())
case("DynamicPartition", signed(4, 2), [1, 0, 1, 1], num_partitions=3)
case("DynamicStitch ParallelDynamicStitch", [[2, 0], [1]], (signed(2, 3), signed(1, 3)))
case("SparseToDense", [[0, 1], [1, 2]], [2, 3], signed(2), signed())
case("SparseTensorDenseAdd", [[0, 1], [1, 2]], signed(2), [2, 3], signed(2, 3))

for first, second in np.ndindex(2, 2):
    a, b = (3, 2) if first else (2, 3), (4, 3) if second else (3, 4)
    case("MatMul", complex_(*a), complex_(*b), transpose_a=first, transpose_b=second)
    case("BatchMatMulV2", complex_(2, 1, *a), complex_(3, *b), adj_x=first, adj_y=second)
    case("BatchMatMulV2", signed(2, *a), signed(*b), adj_x=first, adj_y=second)
    entries = [[0, 1], [1, 1]], signed(2), a
    case("SparseTensorDenseMatMul", *entries[:2], list(a), signed(*b), adjoint_a=first, adjoint_b=second)
    case("MatrixTriangularSolve", square(2), signed(3, 2), lower=first, adjoint=second)
case("BatchMatMul", signed(2, 2, 3), signed(2, 3, 1))
case("BatchMatMulV3", signed(2, 3), signed(2, 3, 1), Tout=ef.float64)
for equation, *shapes in [
    ("ij,jk->ki", (2, 3), (3, 4)),
    ("abc,cd->d", (2, 2, 3), (3, 2)),
    ("...ij,...jk->...ik", (2, 1, 2, 3), (3, 3, 2)),
    ("a...b,bc->a...c", (2, 2, 3), (3, 2)),
    ("iij->j", (2, 2, 3)),
    ("ii->i", (3, 3)),
]:
    case("Einsum", tuple(signed(*shape) for shape in shapes), equation=equation)
case("Cross", signed(2, 3), signed(2, 3))
for adjoint in (False, True):
    case("MatrixInverse", square(2), adjoint=adjoint)
    case("MatrixSolve", square(2), signed(2, 3, 2), adjoint=adjoint)
case("MatrixDeterminant LogMatrixDeterminant", square(2))
program("Cholesky", lambda ops, x: ops.apply("Cholesky", ops.apply("BatchMatMulV2", x, x, adj_y=True)), square(2))
case("FFT IFFT FFT2D IFFT2D FFT3D IFFT3D", complex_(2, 3, 2))
for length in (4, 5, 6):
    case("RFFT", signed(2, 6), [length], Tcomplex=ef.complex128)
    case("IRFFT", complex_(2, 4), [length], Treal=ef.float64)

WINDOW = {"ksize": [1, 2, 2, 1], "strides": [1, 1, 2, 1], "padding": "SAME"}
case("Conv2D DepthwiseConv2dNative", signed(2, 5, 4, 2), signed(2, 3, 2, 3), strides=[1, 2, 2, 1], padding="SAME")
case("Conv2D", signed(1, 5, 5, 2), signed(2, 2, 2, 1), strides=[1] * 4, padding="VALID", dilations=[1, 2, 1, 1])
case("Conv2DBackpropInput", [1, 4, 4, 2], signed(2, 2, 2, 3), signed(1, 2, 2, 3), strides=[1, 2, 2, 1], padding="SAME")
case("Conv3D", signed(1, 3, 3, 3, 2), signed(2, 2, 2, 2, 1), strides=[1, 1, 2, 1, 1], padding="SAME")
case("Dilation2D", signed(1, 4, 4, 2), signed(2, 2, 2), strides=[1] * 4, rates=[1] * 4, padding="SAME", order=1)
case("AvgPool MaxPool MaxPoolWithArgmax", signed(2, 3, 4, 2), **WINDOW)
case("MaxPoolV2", signed(2, 3, 4, 2), WINDOW["ksize"], WINDOW["strides"], padding="VALID")
VOLUME = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 1, 2, 1, 1], "padding": "SAME"}
case("AvgPool3D", signed(1, 3, 3, 3, 2), **VOLUME)
case("ExtractImagePatches", signed(2, 3, 4, 2), ksizes=[1, 2, 2, 1], strides=[1] * 4, rates=[1] * 4, padding="SAME")
case("ResizeNearestNeighbor", signed(1, 3, 4, 2), [5, 3], half_pixel_centers=True)
case("BiasAdd BiasAddV1", signed(2, 2, 3), signed(3))
case("BiasAdd", signed(2, 3, 2, 2), signed(3), data_format="NCHW")
program(
    "SoftmaxCrossEntropyWithLogits",
    lambda ops, x, labels: ops.build("SoftmaxCrossEntropyWithLogits", x, ops.nn.softmax(labels)),
    *(signed(2, 3), signed(2, 3)),
)
case("SparseSoftmaxCrossEntropyWithLogits", signed(2, 3), [2, 0])

# TensorFlow has these in float32 only, so their differences take longer steps. No step may cross a kink.
case("MaxPool3D", rng.permutation(54).reshape(1, 3, 3, 3, 2).astype(np.float32), **VOLUME)
case("ResizeBilinear ResizeBicubic", single(1, 3, 4, 2), [5, 3], half_pixel_centers=True)
case("ScaleAndTranslate", single(1, 3, 4, 2), [5, 3], [1.5, 0.8], [0.1, 0.2], order=1)
case("CropAndResize", single(2, 4, 4, 1), np.float32([[0.1, 0.15, 0.8, 0.9]]), [1], [2, 2], order=1)
case("LRN", single(1, 2, 2, 4), depth_radius=1, order=1)
for version, is_training, factor in ("", True, 1.0), ("V2", False, 1.0), ("V3", True, 0.25):
    program(
        f"FusedBatchNorm{version}",
        lambda ops, *inputs, version=version, is_training=is_training, factor=factor: ops.build(
            f"FusedBatchNorm{version}", *inputs, is_training=is_training, exponential_avg_factor=factor, epsilon=0.1
        ).outputs[:3],
        *(single(2, 2, 2, 3), single(3), single(3), single(3), np.abs(single(3))),
    )


def listed(ops, x):
    return ops.apply("TensorListFromTensor", x, -1)


def stacked(ops, items):
    return ops.apply("TensorListStack", items, [2], **F64)


def pushes_and_pops(ops, x, y):
    rest, last = ops.build("TensorListPopBack", ops.apply("TensorListPushBack", listed(ops, x), y), -1, **F64)
    rest, before = ops.build("TensorListPopBack", rest, -1, **F64)
    return last * before, stacked(ops, ops.apply("TensorListPushBack", rest, last))


def gets_and_sets(ops, x, y):
    items = ops.apply("TensorListSetItem", listed(ops, x), 1, y)
    first, second = (ops.apply("TensorListGetItem", items, k, -1, **F64) for k in (0, 1))
    return first * second, *(stacked(ops, ops.apply("TensorListResize", items, size)) for size in (2, 5))


def gathers_and_scatters(ops, x, y):
    items = ops.apply("TensorListScatterV2", x, [3, 0, 1], [2], 5)
    items = ops.apply("TensorListScatterIntoExistingList", items, y[None], [0])
    return ops.apply("TensorListGather", items, [3, 0, 3], [2], **F64)


def splits_and_joins(ops, x, y):
    items = ops.apply("TensorListSetItem", ops.apply("TensorListSplit", x, -1, [1, 2]), 0, y[None])
    return ops.apply("TensorListConcatV2", items, -1, [], **F64)


def tensor_array(ops, x, y):
    array, flow = ops.build("TensorArrayV3", 4, dtype=ef.float64, clear_after_read=False)
    flow = ops.apply("TensorArrayWriteV3", array, 1, y, ops.apply("TensorArrayScatterV3", array, [3, 0, 2], x, flow))
    reads = [("TensorArrayReadV3", 3), ("TensorArrayGatherV3", [1, 1, 0]), ("TensorArrayConcatV3",)]
    return [ops.apply(kind, array, *where, flow, dtype=ef.float64) for kind, *where in reads]


def split_array(ops, x, y):
    array, flow = ops.build("TensorArrayV3", 2, dtype=ef.float64)
    flow = ops.apply("TensorArraySplitV3", array, x * y, [1, 2], flow)
    return ops.apply("TensorArrayReadV3", array, 1, flow, dtype=ef.float64)


for each in pushes_and_pops, gets_and_sets, gathers_and_scatters, splits_and_joins, tensor_array, split_array:
    program(each.__name__, each, signed(3, 2), signed(2))


@pytest.mark.parametrize("knowledge", ["all", "rank", "nothing"])
@pytest.mark.parametrize(("function", "arrays", "order"), CASES)
def test_gradient(function, arrays, order, knowledge):
    coarse = {"step": 3e-3, "tolerance": 1e-2} if arrays[0].dtype == np.float32 else {}
    assert_gradients(function, arrays, knowledge, order if knowledge == "all" else 1, **coarse)


def test_every_rule_is_for_an_op_that_exists():
    assert [name for name in RULES if ef.graph.find_signature(name) is None] == []


def test_known_shapes_need_no_shape_ops():
    ops = ef.Ops(graph := ef.Graph())
    x, bias = ops.placeholder(ef.float32, shape=[None, 3]), ops.placeholder(ef.float32, shape=[1, 3])
    y = ops.math.tanh(x * bias + 1.0)
    assert [g.shape for g in ops.gradients(y, [x, bias], y)] == [(None, 3), (1, 3)]
    assert not {"Shape", "BroadcastGradientArgs", "Reshape"} & {node.op for node in graph.nodes.values()}


def test_fake_quantization_passes_the_gradient_within_its_range():
    ops = ef.Ops(graph := ef.Graph())
    x, low, high = ops.constant([-2.0, 0.5, 3.0, 4.0]), ops.constant(-1.0), ops.constant(1.0)
    ys = [ops.apply("FakeQuantWithMinMaxVars", x, low, high), ops.apply("FakeQuantWithMinMaxArgs", x, min=0, max=3.5)]
    assert [g.tolist() for g in ef.Session(graph).run(ops.gradients(ys, [x, low, high]))] == [[0, 2, 1, 0], 1, 2]
