"""The ops of `ops.math.special`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import OperandOp, operator, output
from eddyflow.builder.scope import Scope


@operator(group="math.special")
class BesselJ0(OperandOp):
    OP_NAME = "BesselJ0"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselJ0:
        """The special function `j0` of each element."""
        return BesselJ0(build(scope, BesselJ0.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselJ1(OperandOp):
    OP_NAME = "BesselJ1"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselJ1:
        """The special function `j1` of each element."""
        return BesselJ1(build(scope, BesselJ1.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselK0(OperandOp):
    OP_NAME = "BesselK0"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselK0:
        """The special function `k0` of each element."""
        return BesselK0(build(scope, BesselK0.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselK0e(OperandOp):
    OP_NAME = "BesselK0e"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselK0e:
        """The special function `k0e` of each element."""
        return BesselK0e(build(scope, BesselK0e.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselK1(OperandOp):
    OP_NAME = "BesselK1"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselK1:
        """The special function `k1` of each element."""
        return BesselK1(build(scope, BesselK1.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselK1e(OperandOp):
    OP_NAME = "BesselK1e"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselK1e:
        """The special function `k1e` of each element."""
        return BesselK1e(build(scope, BesselK1e.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselY0(OperandOp):
    OP_NAME = "BesselY0"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselY0:
        """The special function `y0` of each element."""
        return BesselY0(build(scope, BesselY0.OP_NAME, [x], {}, name))


@operator(group="math.special")
class BesselY1(OperandOp):
    OP_NAME = "BesselY1"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> BesselY1:
        """The special function `y1` of each element."""
        return BesselY1(build(scope, BesselY1.OP_NAME, [x], {}, name))


@operator(group="math.special")
class Dawsn(OperandOp):
    OP_NAME = "Dawsn"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Dawsn:
        """The special function `dawsn` of each element."""
        return Dawsn(build(scope, Dawsn.OP_NAME, [x], {}, name))


@operator(group="math.special")
class Expint(OperandOp):
    OP_NAME = "Expint"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Expint:
        """The special function `expi` of each element."""
        return Expint(build(scope, Expint.OP_NAME, [x], {}, name))


@operator(group="math.special")
class FresnelCos(OperandOp):
    OP_NAME = "FresnelCos"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> FresnelCos:
        """The integral of `cos(pi * t**2 / 2)` from 0 to `x`."""
        return FresnelCos(build(scope, FresnelCos.OP_NAME, [x], {}, name))


@operator(group="math.special")
class FresnelSin(OperandOp):
    OP_NAME = "FresnelSin"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> FresnelSin:
        """The integral of `sin(pi * t**2 / 2)` from 0 to `x`."""
        return FresnelSin(build(scope, FresnelSin.OP_NAME, [x], {}, name))


@operator(group="math.special")
class Spence(OperandOp):
    OP_NAME = "Spence"
    y = output("y")

    @staticmethod
    def create(scope: Scope, x: OperandLike, *, name: str | None = None) -> Spence:
        """The special function `spence` of each element."""
        return Spence(build(scope, Spence.OP_NAME, [x], {}, name))
