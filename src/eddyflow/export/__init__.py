"""Writing a session out for others to run: as a SavedModel, or as one graph with its variables frozen."""

from eddyflow.export.freezing import freeze
from eddyflow.export.saved_model import Signature, export_saved_model

__all__ = ["Signature", "export_saved_model", "freeze"]
