"""Compiling a version before it takes requests, and finding out whether it can run at all."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from eddyflow import errors
from eddyflow.engine.feeds import to_array
from eddyflow.serving.version import Arrays, Endpoint, Keys, Version
from eddyflow.tools.samples import find_sample

Call = tuple[str, Arrays, Keys]
"""The key of a signature, its inputs and the outputs that are wanted."""


def warm_up(version: Version, earlier: Iterable[Call], timeout: float) -> None:
    """Run calls that an earlier version answered, and made-up ones. The state is put back afterwards."""
    before = version.model.snapshot()
    for key, inputs, keys in earlier:
        with suppress(errors.Error):  # the new version may have other signatures
            endpoint = version.endpoint(key)
            endpoint.run(endpoint.arrange(inputs), keys, timeout)
    faults = {key: fault for key, each in version.endpoints.items() if (fault := _try_samples(each, timeout))}
    version.model.reset(before)
    if isinstance(default := faults.get("serving_default"), errors.UnimplementedError):
        raise default
    if len(faults) == len(version.endpoints):
        raise next(iter(faults.values()), errors.FailedPreconditionError("the model has no signature"))


def _try_samples(endpoint: Endpoint, timeout: float) -> errors.Error | None:
    """Run made-up inputs. Return the error if it is the model's fault, and no input would avoid it."""
    signature = endpoint.signature
    try:
        endpoint.arrange({})
        sample = find_sample(signature)
        if sample.error:
            raise sample.error
        values = sample.values(signature)
        inputs = {key: to_array(value, endpoint.dtype(key), None, key) for key, value in values.items()}
        endpoint.run(endpoint.arrange(inputs), None, timeout)
        if endpoint.has_rows and all(array.ndim for array in inputs.values()):
            # A second batch size makes the compiler write code for every batch size.
            doubled = {key: np.concatenate([array, array]) for key, array in inputs.items()}
            endpoint.run(endpoint.arrange(doubled), None, timeout)
    except errors.UnimplementedError as error:
        return error
    except errors.FailedPreconditionError as error:
        return error if signature.session.variables.uninitialized() else None
    except errors.Error:
        pass
    return None
