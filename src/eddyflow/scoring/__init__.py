"""Scoring data sets: `predict` for a file, and `Scorer` for the batches of a job of one's own."""

from eddyflow import extras

extras.require("predict", "pyarrow")

from eddyflow.scoring.job import Summary, predict  # noqa: E402
from eddyflow.scoring.scorer import RowError, Scorer  # noqa: E402

__all__ = ["RowError", "Scorer", "Summary", "predict"]
