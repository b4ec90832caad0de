"""The ops of `ops.train`. Written by scripts/write_ops.py; do not edit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from eddyflow.builder.nodes import build
from eddyflow.builder.operands import OperandLike
from eddyflow.builder.operators import Op, OperandOp, operator, output, output_list
from eddyflow.builder.scope import Scope
from eddyflow.dtypes import DType


@operator(group="train")
class ApplyAdaMax(OperandOp):
    OP_NAME = "ApplyAdaMax"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, v: OperandLike, beta1_power: OperandLike, lr: OperandLike,
        beta1: OperandLike, beta2: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ApplyAdaMax:
        """Update the variables by one step."""
        return ApplyAdaMax(build(
            scope, ApplyAdaMax.OP_NAME, [var, m, v, beta1_power, lr, beta1, beta2, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyAdadelta(OperandOp):
    OP_NAME = "ApplyAdadelta"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, accum_update: OperandLike, lr: OperandLike,
        rho: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ApplyAdadelta:
        """Update the variables by one step."""
        return ApplyAdadelta(build(
            scope, ApplyAdadelta.OP_NAME, [var, accum, accum_update, lr, rho, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyAdagrad(OperandOp):
    OP_NAME = "ApplyAdagrad"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, *,
        use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> ApplyAdagrad:
        """Update the variables by one step."""
        return ApplyAdagrad(build(
            scope, ApplyAdagrad.OP_NAME, [var, accum, lr, grad], {"use_locking": use_locking,
            "update_slots": update_slots}, name,
        ))


@operator(group="train")
class ApplyAdagradDa(OperandOp):
    OP_NAME = "ApplyAdagradDA"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, gradient_accumulator: OperandLike, gradient_squared_accumulator: OperandLike,
        grad: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike, global_step: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ApplyAdagradDa:
        """Update the variables by one step."""
        return ApplyAdagradDa(build(
            scope, ApplyAdagradDa.OP_NAME, [var, gradient_accumulator, gradient_squared_accumulator, grad, lr, l1, l2,
            global_step], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyAdagradV2(OperandOp):
    OP_NAME = "ApplyAdagradV2"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, epsilon: OperandLike, grad: OperandLike, *,
        use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> ApplyAdagradV2:
        """Update the variables by one step."""
        return ApplyAdagradV2(build(
            scope, ApplyAdagradV2.OP_NAME, [var, accum, lr, epsilon, grad], {"use_locking": use_locking,
            "update_slots": update_slots}, name,
        ))


@operator(group="train")
class ApplyAdam(OperandOp):
    OP_NAME = "ApplyAdam"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, v: OperandLike, beta1_power: OperandLike,
        beta2_power: OperandLike, lr: OperandLike, beta1: OperandLike, beta2: OperandLike, epsilon: OperandLike,
        grad: OperandLike, *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ApplyAdam:
        """Update the variables by one step."""
        return ApplyAdam(build(
            scope, ApplyAdam.OP_NAME, [var, m, v, beta1_power, beta2_power, lr, beta1, beta2, epsilon, grad],
            {"use_locking": use_locking, "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ApplyAddSign(OperandOp):
    OP_NAME = "ApplyAddSign"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, lr: OperandLike, alpha: OperandLike, sign_decay: OperandLike,
        beta: OperandLike, grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ApplyAddSign:
        """Update the variables by one step."""
        return ApplyAddSign(build(
            scope, ApplyAddSign.OP_NAME, [var, m, lr, alpha, sign_decay, beta, grad], {"use_locking": use_locking},
            name,
        ))


@operator(group="train")
class ApplyCenteredRmsProp(OperandOp):
    OP_NAME = "ApplyCenteredRMSProp"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, mg: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike,
        rho: OperandLike, momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ApplyCenteredRmsProp:
        """Update the variables by one step."""
        return ApplyCenteredRmsProp(build(
            scope, ApplyCenteredRmsProp.OP_NAME, [var, mg, ms, mom, lr, rho, momentum, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyFtrl(OperandOp):
    OP_NAME = "ApplyFtrlV2"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, linear: OperandLike, grad: OperandLike, lr: OperandLike,
        l1: OperandLike, l2: OperandLike, l2_shrinkage: OperandLike, lr_power: OperandLike, *,
        use_locking: bool = False, multiply_linear_by_lr: bool = False, name: str | None = None,
    ) -> ApplyFtrl:
        """Update the variables by one step."""
        return ApplyFtrl(build(
            scope, ApplyFtrl.OP_NAME, [var, accum, linear, grad, lr, l1, l2, l2_shrinkage, lr_power],
            {"use_locking": use_locking, "multiply_linear_by_lr": multiply_linear_by_lr}, name,
        ))


@operator(group="train")
class ApplyGradientDescent(OperandOp):
    OP_NAME = "ApplyGradientDescent"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, delta: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ApplyGradientDescent:
        """Update the variables by one step."""
        return ApplyGradientDescent(build(
            scope, ApplyGradientDescent.OP_NAME, [var, alpha, delta], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyMomentum(OperandOp):
    OP_NAME = "ApplyMomentum"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, momentum: OperandLike,
        *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ApplyMomentum:
        """Update the variables by one step."""
        return ApplyMomentum(build(
            scope, ApplyMomentum.OP_NAME, [var, accum, lr, grad, momentum], {"use_locking": use_locking,
            "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ApplyPowerSign(OperandOp):
    OP_NAME = "ApplyPowerSign"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, lr: OperandLike, logbase: OperandLike, sign_decay: OperandLike,
        beta: OperandLike, grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ApplyPowerSign:
        """Update the variables by one step."""
        return ApplyPowerSign(build(
            scope, ApplyPowerSign.OP_NAME, [var, m, lr, logbase, sign_decay, beta, grad], {"use_locking": use_locking},
            name,
        ))


@operator(group="train")
class ApplyProximalAdagrad(OperandOp):
    OP_NAME = "ApplyProximalAdagrad"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ApplyProximalAdagrad:
        """Update the variables by one step."""
        return ApplyProximalAdagrad(build(
            scope, ApplyProximalAdagrad.OP_NAME, [var, accum, lr, l1, l2, grad], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ApplyProximalGradientDescent(OperandOp):
    OP_NAME = "ApplyProximalGradientDescent"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, l1: OperandLike, l2: OperandLike, delta: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ApplyProximalGradientDescent:
        """Update the variables by one step."""
        return ApplyProximalGradientDescent(build(
            scope, ApplyProximalGradientDescent.OP_NAME, [var, alpha, l1, l2, delta], {"use_locking": use_locking},
            name,
        ))


@operator(group="train")
class ApplyRmsProp(OperandOp):
    OP_NAME = "ApplyRMSProp"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike, rho: OperandLike,
        momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ApplyRmsProp:
        """Update the variables by one step."""
        return ApplyRmsProp(build(
            scope, ApplyRmsProp.OP_NAME, [var, ms, mom, lr, rho, momentum, epsilon, grad], {"use_locking": use_locking},
            name,
        ))


@operator(group="train")
class BatchMatMul(OperandOp):
    OP_NAME = "BatchMatMulV3"
    output = output("output")

    @staticmethod
    def create(
        scope: Scope, x: OperandLike, y: OperandLike, Tout: DType, *, adj_x: bool = False, adj_y: bool = False,
        grad_x: bool = False, grad_y: bool = False, name: str | None = None,
    ) -> BatchMatMul:
        """The products of two batches of matrices, which broadcast."""
        return BatchMatMul(build(
            scope, BatchMatMul.OP_NAME, [x, y], {"Tout": Tout, "adj_x": adj_x, "adj_y": adj_y, "grad_x": grad_x,
            "grad_y": grad_y}, name,
        ))


@operator(group="train")
class GenerateVocabRemapping(Op):
    OP_NAME = "GenerateVocabRemapping"
    remapping = output("remapping")
    num_present = output("num_present")

    @staticmethod
    def create(
        scope: Scope, new_vocab_file: OperandLike, old_vocab_file: OperandLike, new_vocab_offset: int,
        num_new_vocab: int, *, old_vocab_size: int = -1, name: str | None = None,
    ) -> GenerateVocabRemapping:
        """For a run of lines of the new vocabulary, each one's number in the old, or -1; and how many are there."""
        return GenerateVocabRemapping(build(
            scope, GenerateVocabRemapping.OP_NAME, [new_vocab_file, old_vocab_file],
            {"new_vocab_offset": new_vocab_offset, "num_new_vocab": num_new_vocab, "old_vocab_size": old_vocab_size},
            name,
        ))


@operator(group="train")
class MergeV2Checkpoints(Op):
    OP_NAME = "MergeV2Checkpoints"

    @staticmethod
    def create(
        scope: Scope, checkpoint_prefixes: OperandLike, destination_prefix: OperandLike, *,
        delete_old_dirs: bool = True, allow_missing_files: bool = False, name: str | None = None,
    ) -> MergeV2Checkpoints:
        """Make one checkpoint of several. They are removed only once it is whole."""
        return MergeV2Checkpoints(build(
            scope, MergeV2Checkpoints.OP_NAME, [checkpoint_prefixes, destination_prefix],
            {"delete_old_dirs": delete_old_dirs, "allow_missing_files": allow_missing_files}, name,
        ))


@operator(group="train")
class PreventGradient(OperandOp):
    OP_NAME = "PreventGradient"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, *, message: str = "", name: str | None = None) -> PreventGradient:
        """The value of `input`."""
        return PreventGradient(build(scope, PreventGradient.OP_NAME, [input], {"message": message}, name))


@operator(group="train")
class ResourceApplyAdaMax(Op):
    OP_NAME = "ResourceApplyAdaMax"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, v: OperandLike, beta1_power: OperandLike, lr: OperandLike,
        beta1: OperandLike, beta2: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceApplyAdaMax:
        """Update the variables by one step."""
        return ResourceApplyAdaMax(build(
            scope, ResourceApplyAdaMax.OP_NAME, [var, m, v, beta1_power, lr, beta1, beta2, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyAdadelta(Op):
    OP_NAME = "ResourceApplyAdadelta"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, accum_update: OperandLike, lr: OperandLike,
        rho: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceApplyAdadelta:
        """Update the variables by one step."""
        return ResourceApplyAdadelta(build(
            scope, ResourceApplyAdadelta.OP_NAME, [var, accum, accum_update, lr, rho, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyAdagrad(Op):
    OP_NAME = "ResourceApplyAdagradV2"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, epsilon: OperandLike, grad: OperandLike, *,
        use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> ResourceApplyAdagrad:
        """Update the variables by one step."""
        return ResourceApplyAdagrad(build(
            scope, ResourceApplyAdagrad.OP_NAME, [var, accum, lr, epsilon, grad], {"use_locking": use_locking,
            "update_slots": update_slots}, name,
        ))


@operator(group="train")
class ResourceApplyAdagradDa(Op):
    OP_NAME = "ResourceApplyAdagradDA"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, gradient_accumulator: OperandLike, gradient_squared_accumulator: OperandLike,
        grad: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike, global_step: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyAdagradDa:
        """Update the variables by one step."""
        return ResourceApplyAdagradDa(build(
            scope, ResourceApplyAdagradDa.OP_NAME, [var, gradient_accumulator, gradient_squared_accumulator, grad, lr,
            l1, l2, global_step], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyAdam(Op):
    OP_NAME = "ResourceApplyAdam"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, v: OperandLike, beta1_power: OperandLike,
        beta2_power: OperandLike, lr: OperandLike, beta1: OperandLike, beta2: OperandLike, epsilon: OperandLike,
        grad: OperandLike, *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ResourceApplyAdam:
        """Update the variables by one step."""
        return ResourceApplyAdam(build(
            scope, ResourceApplyAdam.OP_NAME, [var, m, v, beta1_power, beta2_power, lr, beta1, beta2, epsilon, grad],
            {"use_locking": use_locking, "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ResourceApplyAdamWithAmsgrad(Op):
    OP_NAME = "ResourceApplyAdamWithAmsgrad"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, v: OperandLike, vhat: OperandLike, beta1_power: OperandLike,
        beta2_power: OperandLike, lr: OperandLike, beta1: OperandLike, beta2: OperandLike, epsilon: OperandLike,
        grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyAdamWithAmsgrad:
        """Update the variables by one step."""
        return ResourceApplyAdamWithAmsgrad(build(
            scope, ResourceApplyAdamWithAmsgrad.OP_NAME, [var, m, v, vhat, beta1_power, beta2_power, lr, beta1, beta2,
            epsilon, grad], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyAddSign(Op):
    OP_NAME = "ResourceApplyAddSign"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, lr: OperandLike, alpha: OperandLike, sign_decay: OperandLike,
        beta: OperandLike, grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyAddSign:
        """Update the variables by one step."""
        return ResourceApplyAddSign(build(
            scope, ResourceApplyAddSign.OP_NAME, [var, m, lr, alpha, sign_decay, beta, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyCenteredRmsProp(Op):
    OP_NAME = "ResourceApplyCenteredRMSProp"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, mg: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike,
        rho: OperandLike, momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceApplyCenteredRmsProp:
        """Update the variables by one step."""
        return ResourceApplyCenteredRmsProp(build(
            scope, ResourceApplyCenteredRmsProp.OP_NAME, [var, mg, ms, mom, lr, rho, momentum, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyFtrl(Op):
    OP_NAME = "ResourceApplyFtrlV2"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, linear: OperandLike, grad: OperandLike, lr: OperandLike,
        l1: OperandLike, l2: OperandLike, l2_shrinkage: OperandLike, lr_power: OperandLike, *,
        use_locking: bool = False, multiply_linear_by_lr: bool = False, name: str | None = None,
    ) -> ResourceApplyFtrl:
        """Update the variables by one step."""
        return ResourceApplyFtrl(build(
            scope, ResourceApplyFtrl.OP_NAME, [var, accum, linear, grad, lr, l1, l2, l2_shrinkage, lr_power],
            {"use_locking": use_locking, "multiply_linear_by_lr": multiply_linear_by_lr}, name,
        ))


@operator(group="train")
class ResourceApplyGradientDescent(Op):
    OP_NAME = "ResourceApplyGradientDescent"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, delta: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceApplyGradientDescent:
        """Update the variables by one step."""
        return ResourceApplyGradientDescent(build(
            scope, ResourceApplyGradientDescent.OP_NAME, [var, alpha, delta], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyKerasMomentum(Op):
    OP_NAME = "ResourceApplyKerasMomentum"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, momentum: OperandLike,
        *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ResourceApplyKerasMomentum:
        """Update the variables by one step."""
        return ResourceApplyKerasMomentum(build(
            scope, ResourceApplyKerasMomentum.OP_NAME, [var, accum, lr, grad, momentum], {"use_locking": use_locking,
            "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ResourceApplyMomentum(Op):
    OP_NAME = "ResourceApplyMomentum"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, momentum: OperandLike,
        *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ResourceApplyMomentum:
        """Update the variables by one step."""
        return ResourceApplyMomentum(build(
            scope, ResourceApplyMomentum.OP_NAME, [var, accum, lr, grad, momentum], {"use_locking": use_locking,
            "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ResourceApplyPowerSign(Op):
    OP_NAME = "ResourceApplyPowerSign"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, m: OperandLike, lr: OperandLike, logbase: OperandLike, sign_decay: OperandLike,
        beta: OperandLike, grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyPowerSign:
        """Update the variables by one step."""
        return ResourceApplyPowerSign(build(
            scope, ResourceApplyPowerSign.OP_NAME, [var, m, lr, logbase, sign_decay, beta, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyProximalAdagrad(Op):
    OP_NAME = "ResourceApplyProximalAdagrad"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        grad: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyProximalAdagrad:
        """Update the variables by one step."""
        return ResourceApplyProximalAdagrad(build(
            scope, ResourceApplyProximalAdagrad.OP_NAME, [var, accum, lr, l1, l2, grad], {"use_locking": use_locking},
            name,
        ))


@operator(group="train")
class ResourceApplyProximalGradientDescent(Op):
    OP_NAME = "ResourceApplyProximalGradientDescent"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, l1: OperandLike, l2: OperandLike, delta: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ResourceApplyProximalGradientDescent:
        """Update the variables by one step."""
        return ResourceApplyProximalGradientDescent(build(
            scope, ResourceApplyProximalGradientDescent.OP_NAME, [var, alpha, l1, l2, delta],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceApplyRmsProp(Op):
    OP_NAME = "ResourceApplyRMSProp"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike, rho: OperandLike,
        momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceApplyRmsProp:
        """Update the variables by one step."""
        return ResourceApplyRmsProp(build(
            scope, ResourceApplyRmsProp.OP_NAME, [var, ms, mom, lr, rho, momentum, epsilon, grad],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyAdadelta(Op):
    OP_NAME = "ResourceSparseApplyAdadelta"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, accum_update: OperandLike, lr: OperandLike,
        rho: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> ResourceSparseApplyAdadelta:
        """Update the variables by one step."""
        return ResourceSparseApplyAdadelta(build(
            scope, ResourceSparseApplyAdadelta.OP_NAME, [var, accum, accum_update, lr, rho, epsilon, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyAdagrad(Op):
    OP_NAME = "ResourceSparseApplyAdagrad"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, indices: OperandLike, *,
        use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> ResourceSparseApplyAdagrad:
        """Update the variables by one step."""
        return ResourceSparseApplyAdagrad(build(
            scope, ResourceSparseApplyAdagrad.OP_NAME, [var, accum, lr, grad, indices], {"use_locking": use_locking,
            "update_slots": update_slots}, name,
        ))


@operator(group="train")
class ResourceSparseApplyAdagradDa(Op):
    OP_NAME = "ResourceSparseApplyAdagradDA"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, gradient_accumulator: OperandLike, gradient_squared_accumulator: OperandLike,
        grad: OperandLike, indices: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        global_step: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyAdagradDa:
        """Update the variables by one step."""
        return ResourceSparseApplyAdagradDa(build(
            scope, ResourceSparseApplyAdagradDa.OP_NAME, [var, gradient_accumulator, gradient_squared_accumulator, grad,
            indices, lr, l1, l2, global_step], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyAdagradV2(Op):
    OP_NAME = "ResourceSparseApplyAdagradV2"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, epsilon: OperandLike, grad: OperandLike,
        indices: OperandLike, *, use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> ResourceSparseApplyAdagradV2:
        """Update the variables by one step."""
        return ResourceSparseApplyAdagradV2(build(
            scope, ResourceSparseApplyAdagradV2.OP_NAME, [var, accum, lr, epsilon, grad, indices],
            {"use_locking": use_locking, "update_slots": update_slots}, name,
        ))


@operator(group="train")
class ResourceSparseApplyCenteredRmsProp(Op):
    OP_NAME = "ResourceSparseApplyCenteredRMSProp"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, mg: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike,
        rho: OperandLike, momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyCenteredRmsProp:
        """Update the variables by one step."""
        return ResourceSparseApplyCenteredRmsProp(build(
            scope, ResourceSparseApplyCenteredRmsProp.OP_NAME, [var, mg, ms, mom, lr, rho, momentum, epsilon, grad,
            indices], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyFtrl(Op):
    OP_NAME = "ResourceSparseApplyFtrlV2"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, linear: OperandLike, grad: OperandLike,
        indices: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike, l2_shrinkage: OperandLike,
        lr_power: OperandLike, *, use_locking: bool = False, multiply_linear_by_lr: bool = False,
        name: str | None = None,
    ) -> ResourceSparseApplyFtrl:
        """Update the variables by one step."""
        return ResourceSparseApplyFtrl(build(
            scope, ResourceSparseApplyFtrl.OP_NAME, [var, accum, linear, grad, indices, lr, l1, l2, l2_shrinkage,
            lr_power], {"use_locking": use_locking, "multiply_linear_by_lr": multiply_linear_by_lr}, name,
        ))


@operator(group="train")
class ResourceSparseApplyKerasMomentum(Op):
    OP_NAME = "ResourceSparseApplyKerasMomentum"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, indices: OperandLike,
        momentum: OperandLike, *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyKerasMomentum:
        """Update the variables by one step."""
        return ResourceSparseApplyKerasMomentum(build(
            scope, ResourceSparseApplyKerasMomentum.OP_NAME, [var, accum, lr, grad, indices, momentum],
            {"use_locking": use_locking, "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ResourceSparseApplyMomentum(Op):
    OP_NAME = "ResourceSparseApplyMomentum"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, indices: OperandLike,
        momentum: OperandLike, *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyMomentum:
        """Update the variables by one step."""
        return ResourceSparseApplyMomentum(build(
            scope, ResourceSparseApplyMomentum.OP_NAME, [var, accum, lr, grad, indices, momentum],
            {"use_locking": use_locking, "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class ResourceSparseApplyProximalAdagrad(Op):
    OP_NAME = "ResourceSparseApplyProximalAdagrad"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        grad: OperandLike, indices: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyProximalAdagrad:
        """Update the variables by one step."""
        return ResourceSparseApplyProximalAdagrad(build(
            scope, ResourceSparseApplyProximalAdagrad.OP_NAME, [var, accum, lr, l1, l2, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyProximalGradientDescent(Op):
    OP_NAME = "ResourceSparseApplyProximalGradientDescent"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, l1: OperandLike, l2: OperandLike, grad: OperandLike,
        indices: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyProximalGradientDescent:
        """Update the variables by one step."""
        return ResourceSparseApplyProximalGradientDescent(build(
            scope, ResourceSparseApplyProximalGradientDescent.OP_NAME, [var, alpha, l1, l2, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class ResourceSparseApplyRmsProp(Op):
    OP_NAME = "ResourceSparseApplyRMSProp"

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike, rho: OperandLike,
        momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> ResourceSparseApplyRmsProp:
        """Update the variables by one step."""
        return ResourceSparseApplyRmsProp(build(
            scope, ResourceSparseApplyRmsProp.OP_NAME, [var, ms, mom, lr, rho, momentum, epsilon, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class Restore(Op):
    OP_NAME = "RestoreV2"
    tensors = output_list("tensors")

    @staticmethod
    def create(
        scope: Scope, prefix: OperandLike, tensor_names: OperandLike, shape_and_slices: OperandLike,
        dtypes: Sequence[DType], *, name: str | None = None,
    ) -> Restore:
        """Tensors, or slices of them, from a checkpoint of either version."""
        return Restore(build(
            scope, Restore.OP_NAME, [prefix, tensor_names, shape_and_slices], {"dtypes": dtypes}, name,
        ))


@operator(group="train")
class RestoreSlice(OperandOp):
    OP_NAME = "RestoreSlice"
    tensor = output("tensor")

    @staticmethod
    def create(
        scope: Scope, file_pattern: OperandLike, tensor_name: OperandLike, shape_and_slice: OperandLike, dt: DType, *,
        preferred_shard: int = -1, name: str | None = None,
    ) -> RestoreSlice:
        """One tensor, or a slice of it, from a checkpoint."""
        return RestoreSlice(build(
            scope, RestoreSlice.OP_NAME, [file_pattern, tensor_name, shape_and_slice], {"dt": dt,
            "preferred_shard": preferred_shard}, name,
        ))


@operator(group="train")
class Save(Op):
    OP_NAME = "SaveV2"

    @staticmethod
    def create(
        scope: Scope, prefix: OperandLike, tensor_names: OperandLike, shape_and_slices: OperandLike,
        tensors: Iterable[OperandLike], *, name: str | None = None,
    ) -> Save:
        """Write tensors, or slices of larger ones, as a V2 checkpoint."""
        return Save(build(scope, Save.OP_NAME, [prefix, tensor_names, shape_and_slices, tensors], {}, name))


@operator(group="train")
class SaveSlices(Op):
    OP_NAME = "SaveSlices"

    @staticmethod
    def create(
        scope: Scope, filename: OperandLike, tensor_names: OperandLike, shapes_and_slices: OperandLike,
        data: Iterable[OperandLike], *, name: str | None = None,
    ) -> SaveSlices:
        """Write tensors, or slices of larger ones, as a V1 checkpoint."""
        return SaveSlices(build(scope, SaveSlices.OP_NAME, [filename, tensor_names, shapes_and_slices, data], {}, name))


@operator(group="train")
class SparseApplyAdadelta(OperandOp):
    OP_NAME = "SparseApplyAdadelta"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, accum_update: OperandLike, lr: OperandLike,
        rho: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *, use_locking: bool = False,
        name: str | None = None,
    ) -> SparseApplyAdadelta:
        """Update the variables by one step."""
        return SparseApplyAdadelta(build(
            scope, SparseApplyAdadelta.OP_NAME, [var, accum, accum_update, lr, rho, epsilon, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class SparseApplyAdagrad(OperandOp):
    OP_NAME = "SparseApplyAdagradV2"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, epsilon: OperandLike, grad: OperandLike,
        indices: OperandLike, *, use_locking: bool = False, update_slots: bool = True, name: str | None = None,
    ) -> SparseApplyAdagrad:
        """Update the variables by one step."""
        return SparseApplyAdagrad(build(
            scope, SparseApplyAdagrad.OP_NAME, [var, accum, lr, epsilon, grad, indices], {"use_locking": use_locking,
            "update_slots": update_slots}, name,
        ))


@operator(group="train")
class SparseApplyAdagradDa(OperandOp):
    OP_NAME = "SparseApplyAdagradDA"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, gradient_accumulator: OperandLike, gradient_squared_accumulator: OperandLike,
        grad: OperandLike, indices: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        global_step: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> SparseApplyAdagradDa:
        """Update the variables by one step."""
        return SparseApplyAdagradDa(build(
            scope, SparseApplyAdagradDa.OP_NAME, [var, gradient_accumulator, gradient_squared_accumulator, grad,
            indices, lr, l1, l2, global_step], {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class SparseApplyCenteredRmsProp(OperandOp):
    OP_NAME = "SparseApplyCenteredRMSProp"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, mg: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike,
        rho: OperandLike, momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> SparseApplyCenteredRmsProp:
        """Update the variables by one step."""
        return SparseApplyCenteredRmsProp(build(
            scope, SparseApplyCenteredRmsProp.OP_NAME, [var, mg, ms, mom, lr, rho, momentum, epsilon, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class SparseApplyFtrl(OperandOp):
    OP_NAME = "SparseApplyFtrlV2"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, linear: OperandLike, grad: OperandLike,
        indices: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike, l2_shrinkage: OperandLike,
        lr_power: OperandLike, *, use_locking: bool = False, multiply_linear_by_lr: bool = False,
        name: str | None = None,
    ) -> SparseApplyFtrl:
        """Update the variables by one step."""
        return SparseApplyFtrl(build(
            scope, SparseApplyFtrl.OP_NAME, [var, accum, linear, grad, indices, lr, l1, l2, l2_shrinkage, lr_power],
            {"use_locking": use_locking, "multiply_linear_by_lr": multiply_linear_by_lr}, name,
        ))


@operator(group="train")
class SparseApplyMomentum(OperandOp):
    OP_NAME = "SparseApplyMomentum"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, grad: OperandLike, indices: OperandLike,
        momentum: OperandLike, *, use_locking: bool = False, use_nesterov: bool = False, name: str | None = None,
    ) -> SparseApplyMomentum:
        """Update the variables by one step."""
        return SparseApplyMomentum(build(
            scope, SparseApplyMomentum.OP_NAME, [var, accum, lr, grad, indices, momentum], {"use_locking": use_locking,
            "use_nesterov": use_nesterov}, name,
        ))


@operator(group="train")
class SparseApplyProximalAdagrad(OperandOp):
    OP_NAME = "SparseApplyProximalAdagrad"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, accum: OperandLike, lr: OperandLike, l1: OperandLike, l2: OperandLike,
        grad: OperandLike, indices: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> SparseApplyProximalAdagrad:
        """Update the variables by one step."""
        return SparseApplyProximalAdagrad(build(
            scope, SparseApplyProximalAdagrad.OP_NAME, [var, accum, lr, l1, l2, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class SparseApplyProximalGradientDescent(OperandOp):
    OP_NAME = "SparseApplyProximalGradientDescent"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, alpha: OperandLike, l1: OperandLike, l2: OperandLike, grad: OperandLike,
        indices: OperandLike, *, use_locking: bool = False, name: str | None = None,
    ) -> SparseApplyProximalGradientDescent:
        """Update the variables by one step."""
        return SparseApplyProximalGradientDescent(build(
            scope, SparseApplyProximalGradientDescent.OP_NAME, [var, alpha, l1, l2, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class SparseApplyRmsProp(OperandOp):
    OP_NAME = "SparseApplyRMSProp"
    out = output("out")

    @staticmethod
    def create(
        scope: Scope, var: OperandLike, ms: OperandLike, mom: OperandLike, lr: OperandLike, rho: OperandLike,
        momentum: OperandLike, epsilon: OperandLike, grad: OperandLike, indices: OperandLike, *,
        use_locking: bool = False, name: str | None = None,
    ) -> SparseApplyRmsProp:
        """Update the variables by one step."""
        return SparseApplyRmsProp(build(
            scope, SparseApplyRmsProp.OP_NAME, [var, ms, mom, lr, rho, momentum, epsilon, grad, indices],
            {"use_locking": use_locking}, name,
        ))


@operator(group="train")
class TileGrad(OperandOp):
    OP_NAME = "TileGrad"
    output = output("output")

    @staticmethod
    def create(scope: Scope, input: OperandLike, multiples: OperandLike, *, name: str | None = None) -> TileGrad:
        """The sum of the tiles."""
        return TileGrad(build(scope, TileGrad.OP_NAME, [input, multiples], {}, name))
