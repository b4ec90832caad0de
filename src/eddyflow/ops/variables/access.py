"""Making, reading and assigning variables."""

from __future__ import annotations

from eddyflow import dtypes, errors, ir
from eddyflow.dtypes import DType
from eddyflow.graph import PartialShape, variable_name
from eddyflow.ir import Tensor
from eddyflow.ops.containers.items import merge_shapes
from eddyflow.ops.registry import Context, Value, op
from eddyflow.state import Resource, Variable


class Temporary(Variable):
    """A variable that lives for one run, so that compiled code holds it like any other value."""

    def __init__(self, name: str, dtype: DType, shape: PartialShape) -> None:
        super().__init__(name, dtype, shape)
        self._cell = ir.Cell(lambda: ir.zeros([dim or 0 for dim in shape or ()], dtype))

    def is_initialized(self) -> bool:
        return True

    def read(self) -> Tensor:
        return self._cell.get()

    def write(self, value: Tensor) -> None:
        self._cell.set(value)


def as_variable(value: Value) -> Variable:
    """The variable behind a ref or a handle."""
    target = value.numpy().item() if isinstance(value, Tensor) and value.dtype is dtypes.resource else value
    if not isinstance(target, Variable):
        raise errors.InvalidArgumentError("expected a ref or the handle of a variable")
    return target


def shaped_like(value: Tensor, current: Tensor) -> Tensor:
    """`value`, checked to have the shape of what a variable holds. It does not broadcast."""
    ir.same_shape(current.shape, value.shape, "the variable and the value")
    return ir.assume_shape(value, current.shape)


@op("Variable", "VariableV2", ignores="container shared_name")
@op("VarHandleOp", ignores="container shared_name debug_name allowed_devices")
def variable(*, dtype: DType, shape: PartialShape, context: Context) -> Variable:
    """The session's variable of this node's name."""
    unknown = context.node.op == "Variable" and shape == ()  # the first version spells an unknown shape so
    return context.store.variable(variable_name(context.node), dtype, None if unknown else shape)


@op("TemporaryVariable")
def temporary_variable(*, shape: PartialShape, dtype: DType, var_name: str, context: Context) -> Variable:
    """A variable that lasts until the run destroys it."""
    name = var_name or context.node.name
    if context.scratch.setdefault((Temporary, name), context.path) != context.path:
        raise errors.AlreadyExistsError(f"another node has made a temporary variable {name!r}")
    return Temporary(name, dtype, shape)


@op("DestroyTemporaryVariable")
def destroy_temporary_variable(ref: Variable, *, var_name: str, context: Context) -> Tensor:
    """The last value of a temporary variable."""
    if not isinstance(ref, Temporary) or ref.name != var_name:
        raise errors.NotFoundError(f"there is no temporary variable {var_name!r}")
    context.scratch.pop((Temporary, var_name), None)
    return ref.read()


@op("DestroyResourceOp")
def destroy_resource(resource: Resource, *, ignore_lookup_error: bool, context: Context) -> None:
    """Forget a resource. A variable becomes uninitialised."""
    ir.require_eager("a resource is destroyed")
    if isinstance(resource, Variable):
        existed = resource.is_initialized()
        resource.set(None)
    else:
        keys = [key for key, held in context.store.resources.items() if held is resource]
        existed = bool(keys)
        for key in keys:
            del context.store.resources[key]
    if not existed and not ignore_lookup_error:
        raise errors.NotFoundError("the resource does not exist")


@op("IsVariableInitialized", "VarIsInitializedOp")
def is_initialized(resource: Variable) -> Tensor:
    """Whether the variable has a value."""
    return ir.constant(resource.is_initialized())


@op("ReadVariableOp")
def read_variable(resource: Variable, *, dtype: DType) -> Tensor:
    """The variable's value, which no later write changes."""
    value = resource.read()
    ir.check(value.dtype is dtype.storage, "cannot read a variable of {} as {}", value.dtype, dtype)
    return value


@op("_ReadVariablesOp")
def read_variables(resources: list[Tensor], *, dtypes: list[DType]) -> list[Tensor]:
    """The values of several variables."""
    return [read_variable(as_variable(each), dtype=dtype) for each, dtype in zip(resources, dtypes, strict=True)]


@op("VariableShape")
def variable_shape(input: Variable, *, out_type: DType) -> Tensor:
    """The shape of the variable's value."""
    return ir.from_dims(input.read().shape, out_type)


@op("DisableCopyOnRead")
def disable_copy_on_read(resource: Variable) -> None:
    """Nothing: a read is copied only if the variable is written while it is in use."""


@op("Assign", "AssignVariableOp", ignores="use_locking")
def assign(ref: Variable, value: Tensor, *, validate_shape: bool, context: Context) -> Variable:
    """Give the variable a value. With `validate_shape` it must keep its shape."""
    ir.check(value.dtype is ref.dtype, "cannot assign {} to the variable {} of {}", value.dtype, ref.name, ref.dtype)
    if validate_shape and ref.is_initialized():
        value = shaped_like(value, ref.read())
    elif validate_shape and context.node.op == "Assign":  # a ref has its declared shape from the start
        merge_shapes(ref.declared_shape, value.shape)
    ref.write(value)
    return ref


@op("AssignAdd", "AssignAddVariableOp", ignores="use_locking")
def assign_add(ref: Variable, value: Tensor) -> Variable:
    """Add `value` to the variable."""
    current = ref.read()
    ref.write(current + shaped_like(value, current))
    return ref


@op("AssignSub", "AssignSubVariableOp", ignores="use_locking")
def assign_sub(ref: Variable, value: Tensor) -> Variable:
    """Subtract `value` from the variable."""
    current = ref.read()
    ref.write(current - shaped_like(value, current))
    return ref


@op("CountUpTo", "ResourceCountUpTo")
def count_up_to(ref: Variable, *, limit: int) -> Tensor:
    """The variable's value, after which it is one more. At `limit` it is out of range."""
    count = ref.read()
    ir.check(count.rank == 0, "a counter must be a scalar, but has shape {}", count.shape)
    ir.check(count.item() < limit, "the count has reached its limit of {}", limit, error=errors.OutOfRangeError)
    ref.write(count + 1)
    return count


@op("RefSelect")
def ref_select(index: Tensor, inputs: list[Value]) -> Value:
    """The ref that `index` picks."""
    ir.check(index.rank == 0, "the index must be a scalar, but has shape {}", index.shape)
    ir.check_range(index, len(inputs))
    return inputs[index.ints()[0]]
