"""The optional dependencies that some commands need."""

from __future__ import annotations

from importlib.util import find_spec

from eddyflow import errors


def require(extra: str, *modules: str) -> None:
    """Fail with the line that installs `extra`, unless these top-level modules are installed. Nothing is imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise errors.FailedPreconditionError(
            f"this needs the {extra!r} extra ({', '.join(missing)} not found): pip install 'eddyflow[{extra}]'"
        )
