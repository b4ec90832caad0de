"""LLVM: text to object code, and object code into this process."""

from __future__ import annotations

import hashlib
import sys
import threading
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from eddyflow.jit import cache as disk
from eddyflow.target import Target, host_target

_lock = threading.RLock()

# JITLink maps code and its constants together. The older linker may put them further apart than 32 bits can reach.
_IN_ONE_PIECE = sys.platform != "win32"

# Kernels come vectorised and tiled, so a few cheap passes do as well as a whole pipeline, in a third of the time.
_PASSES = (
    "always_inliner",
    "sroa",
    "simplify_cfg",
    "instruction_combine",
    "simplify_cfg",
    "global_dead_code_eliminate",
)


@cache
def _machine(target: Target) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machines = llvm.Target.from_triple(target.triple)
    reach = "small" if _IN_ONE_PIECE else "large"
    return machines.create_target_machine(target.cpu, target.features, opt=2, reloc="pic", codemodel=reach)


def optimized(text: str, target: Target) -> Any:
    machine = _machine(target)
    module = llvm.parse_assembly(text, llvm.create_context())
    module._owned = True  # by its context alone: the collector may end that first, and it frees its modules
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _PASSES:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2)))
    # llvmlite's own `close` reaches another base class, and frees nothing.
    llvm.newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()
    return module


def compile_module(text: str, target: Target) -> bytes:
    """Object code, from the cache if this text has been compiled before."""
    key = disk.key("object", target, hashlib.sha256(text.encode()).hexdigest())
    if (found := disk.read(key)) is None:
        with _lock:
            found = _machine(target).emit_object(optimized(text, target))
        disk.write(key, found)
    return found


def link(code: bytes, *names: str) -> Any:
    """Load object code. Index the result by a name for its address; the code lives as long as the result."""
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name in names:
        builder.export_symbol(name)
    with _lock:
        # An engine never forgets a library altogether, so each has its own, and keeps it alive.
        engine = llvm.create_lljit_compiler(_machine(host_target()), use_jit_link=_IN_ONE_PIECE, suppress_errors=True)
        return builder.link(engine, "library")
