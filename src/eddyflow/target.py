"""The processor that code is generated for."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Target:
    """A processor, in LLVM's terms."""

    triple: str
    cpu: str
    features: str

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def vector_bytes(self) -> int:
        return 64 if self.has("avx512f") else 32 if self.has("avx") else 16

    @property
    def registers(self) -> int:
        """How many vector registers it has."""
        return 16 if self.is_x86 and not self.has("avx512f") else 32

    def lanes(self, element_bytes: int) -> int:
        """How many elements one step of a vector loop takes."""
        return 1 if element_bytes > 8 else self.vector_bytes // max(element_bytes, 4)


@cache
def host_target() -> Target:
    """This processor, without the features that EDDYFLOW_DISABLE_FEATURES lists by prefix, as in `avx512,avx10`."""
    import llvmlite.binding as llvm

    disabled = tuple(filter(None, os.environ.get("EDDYFLOW_DISABLE_FEATURES", "").split(",")))
    features = llvm.get_host_cpu_features()
    listed = ",".join(("+" if on and not name.startswith(disabled) else "-") + name for name, on in features.items())
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), ",".join(sorted(listed.split(","))))
