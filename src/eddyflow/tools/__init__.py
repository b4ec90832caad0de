"""The calls behind the commands: `inspect`, `draw`, `verify` and `profile`. Each is imported when it is first used."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["draw", "inspect", "profile", "verify"]
_MODULES = {"draw": "drawing", "inspect": "inspection", "profile": "profiling", "verify": "verification"}

if TYPE_CHECKING:
    from eddyflow.tools.drawing import draw
    from eddyflow.tools.inspection import inspect
    from eddyflow.tools.profiling import profile
    from eddyflow.tools.verification import verify
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'eddyflow.tools' has no attribute {name!r}")
        return getattr(importlib.import_module(f"eddyflow.tools.{_MODULES[name]}"), name)
