"""The native form of each scalar function of the IR."""

from __future__ import annotations

import math
from collections.abc import Sequence

from eddyflow import dtypes
from eddyflow.codegen import approximations, elements
from eddyflow.codegen.code import FLOATS, Value
from eddyflow.dtypes import DType

_INTRINSICS = {"abs": "fabs", "rint": "roundeven"} | {name: name for name in ("floor", "ceil", "trunc", "sqrt")}
_OPERATORS = {
    "add": Value.__add__,
    "sub": Value.__sub__,
    "mul": Value.__mul__,
    "and": Value.__and__,
    "or": Value.__or__,
    "xor": Value.__xor__,
    "neg": Value.__neg__,
    "not": Value.__invert__,
    "eq": Value.equals,
    "ne": Value.differs,
    "real": lambda x: x,
    "conj": lambda x: x,
    "imag": lambda x: x.code.value(0, x.element),
}


def apply(function: str, operands: Sequence[Value], source: DType, result: DType) -> Value:
    """A function of operands of dtype `source`."""
    code = operands[0].code
    if function == "select":
        return code.select(*operands)
    if function == "cast":
        return cast(operands[0], source, result)
    if function == "bitcast":
        bits = elements.to_memory(operands[0], source).to("bitcast", elements.stored_as(result))
        return elements.from_memory(bits, result)
    operands = code.alike(*operands)
    if source.is_bool:
        function = {"add": "or", "max": "or", "mul": "and", "min": "and"}.get(function, function)
    if function in _OPERATORS:
        value = _OPERATORS[function](*operands)
    elif source.is_floating:
        value = _floating(function, *operands)
    else:
        value = _integer(function, source.is_unsigned or source.is_bool, *operands)
    return elements.rounded(value, result)


def cast(x: Value, source: DType, result: DType) -> Value:
    code, element = x.code, elements.held_as(result)
    if result.is_bool:
        return x.differs(0)
    if source.is_floating and result.is_floating:
        return elements.rounded(x.to("fpext" if element == "double" else "fptrunc", element), result)
    unsigned = source.is_unsigned or source.is_bool
    if result.is_floating:
        return elements.rounded(x.to("uitofp" if unsigned else "sitofp", element), result)
    if source.is_floating:
        # Out of range, the processor's conversion gives the lowest integer, and so does TensorFlow.
        bits = 64 if result.size == 8 or result is dtypes.uint32 else 32
        fits = code.intrinsic("fabs", x) < 2.0 ** (bits - 1)
        whole = code.select(fits, x.to("fptosi", f"i{bits}"), 1 << (bits - 1))
        if result is dtypes.uint64:
            whole = code.select((x > 0.0) & (x < 2.0**64), x.to("fptoui", element), whole)
        return whole.to("trunc", element)
    return x.to("trunc" if int(element[1:]) < int(x.element[1:]) else "zext" if unsigned else "sext", element)


def _floating(function: str, x: Value, y: Value | None = None) -> Value:
    code = x.code
    if y is not None:
        return _floating_pair(function, x, y)
    if function in _INTRINSICS:
        return code.intrinsic(_INTRINSICS[function], x)
    if function == "sign":
        return code.select(x > 0.0, 1.0, code.select(x < 0.0, -1.0, code.intrinsic("fabs", x)))
    if approximation := approximations.FUNCTIONS.get((function, x.element)):
        return approximation(x)
    if function in ("sin", "cos") and x.element == "float":
        unusual = code.intrinsic("fabs", x) > approximations.LARGEST_ANGLE
        return _usually(approximations.sine(x, int(function == "cos")), unusual, function, x)
    return _library(function, x)


def _floating_pair(function: str, x: Value, y: Value) -> Value:
    code = x.code
    match function:
        case "div":
            return x / y
        case "lt":
            return x < y
        case "le":
            return x <= y
        case "floordiv":
            return code.intrinsic("floor", x / y)
        case "floormod":
            rest = _library("fmod", x, y)
            return code.select(rest.differs(0.0) & ((rest < 0.0) ^ (y < 0.0)), rest + y, rest)
        case "max" | "min":
            x, y = (y, x) if x.number is not None else (x, y)
            chosen = code.select(y > x if function == "max" else y < x, y, x)  # NaN in x passes through
            return chosen if y.number is not None and y.number == y.number else code.select(y.differs(y), y, chosen)
        case "pow" if y.number in (1, 2, 3, 4):
            return x if y.number == 1 else x * x * x if y.number == 3 else x * x if y.number == 2 else (x * x) * (x * x)
        case "pow" if x.element == "float" and x.lanes > 1:
            usual = (x > 0.0) & (x < math.inf) & (code.intrinsic("fabs", y) < math.inf)
            return _usually(approximations.power(x, y), ~usual, function, x, y)
    return _library("fmod" if function == "rem" else function, x, y)


def _usually(value: Value, unusual: Value, name: str, *operands: Value) -> Value:
    """`value`, but for the `unusual` lanes, which the C library computes."""
    code = value.code
    result = code.cell(value.element, value.lanes, value)
    with code.when(_bits(unusual).differs(0), rare=True):
        result.set(code.select(unusual, _library(name, *operands), value))
    return result.get()


def _library(name: str, *operands: Value) -> Value:
    """A function of the C library, lane by lane."""
    first = operands[0]
    code, element = first.code, first.element
    assert element in FLOATS
    name += "f" * (element == "float")
    if first.lanes == 1:
        return code.external(name, element, *operands)
    places = [code.local(each.type) for each in operands]
    for place, operand in zip(places, operands, strict=True):
        place.store(operand)
    for lane in code.range(0, first.lanes):
        result = code.external(name, element, *(place.at(lane, element).load(element) for place in places))
        places[0].at(lane, element).store(result)
    return places[0].load(element, first.lanes)


def _integer(function: str, unsigned: bool, x: Value, y: Value | None = None) -> Value:
    code, sign = x.code, "u" if unsigned else "s"
    if y is None:
        if function == "popcount":
            return code.intrinsic("ctpop", x)
        if function == "sign":
            return (
                code.intrinsic("umin", x, 1) if unsigned else code.intrinsic("smin", code.intrinsic("smax", x, -1), 1)
            )
        return code.select(x < 0, -x, x) if function == "abs" and not unsigned else x  # the others round
    if function in ("lt", "le"):
        return code.compare(sign + function, x, y)
    if function in ("max", "min"):
        return code.intrinsic(sign + function, x, y)
    if function in ("shl", "shr"):
        count = code.intrinsic("umin", y if unsigned else code.intrinsic("smax", y, 0), int(x.element[1:]) - 1)
        return code.binary("shl" if function == "shl" else "lshr" if unsigned else "ashr", x, count)
    if function == "pow":
        return _integer_power(x, y if unsigned else code.intrinsic("smax", y, 0))
    return divide(function, x, y, unsigned)


def divide(function: str, x: Value, y: Value, unsigned: bool = False) -> Value:
    """Integer div, rem, floordiv or floormod. It never traps: a divisor of 0 counts as 1."""
    code, wants_quotient = x.code, function.endswith("div")
    if unsigned:
        return code.binary("udiv" if wants_quotient else "urem", x, code.intrinsic("umax", y, 1))
    known = y.number if y.number is not None and 0 < y.number < 1 << (int(y.element[1:]) - 1) else 0
    if known.bit_count() == 1 and function.startswith("floor"):
        return x >> (known.bit_length() - 1) if wants_quotient else x & (known - 1)
    safe = y if known else code.select(code.compare("ule", y + 1, 1), 1, y)  # the lowest integer over -1 traps too
    quotient = code.binary("sdiv", x, safe)
    rest = x - quotient * safe
    if not known:
        quotient = code.select(y.equals(-1), -x, quotient)
    if not function.startswith("floor"):
        return quotient if wants_quotient else rest
    too_high = rest.differs(0) & ((rest ^ y) < 0)
    return code.select(too_high, quotient - 1, quotient) if wants_quotient else code.select(too_high, rest + y, rest)


def _integer_power(x: Value, y: Value) -> Value:
    code = x.code
    result, square, rest = (code.cell(x.element, x.lanes, start) for start in (1, x, y))
    with code.forever() as stop_if:
        stop_if(_bits(rest.get().differs(0)).equals(0))
        result.set(code.select((rest.get() & 1).differs(0), result.get() * square.get(), result.get()))
        square.set(square.get() * square.get())
        rest.set(code.binary("lshr", rest.get(), 1))
    return result.get()


def _bits(mask: Value) -> Value:
    return mask.code.emit(f"bitcast {mask} to i{mask.lanes}", f"i{mask.lanes}")
