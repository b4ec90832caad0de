"""Optimizers and initialisers."""

from eddyflow.training.adam import Adam, Adamax, Nadam
from eddyflow.training.fused import Adadelta, Adagrad, AdagradDA, Ftrl, GradientDescent, Momentum, RMSProp
from eddyflow.training.initializers import glorot_normal, glorot_uniform, he_normal, he_uniform, orthogonal
from eddyflow.training.optimizer import Optimizer, clip_by_global_norm
from eddyflow.training.variables import trainable_variables

__all__ = [
    "Adadelta",
    "Adagrad",
    "AdagradDA",
    "Adam",
    "Adamax",
    "Ftrl",
    "GradientDescent",
    "Momentum",
    "Nadam",
    "Optimizer",
    "RMSProp",
    "clip_by_global_norm",
    "glorot_normal",
    "glorot_uniform",
    "he_normal",
    "he_uniform",
    "orthogonal",
    "trainable_variables",
]
