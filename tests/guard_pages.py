"""Puts every array, and all scratch memory of native code, against a protected page, so that a stray access crashes.

As a plug-in it does so for any tests: `pytest -p guard_pages tests/compiler`. Memory ends at the page, or with
GUARD_PAGES=before begins just after one. Scratch memory comes in whole cache lines, so a miss of under 128
bytes may pass there. It needs Linux, and pages of 4 KiB.
"""

import ctypes
import os

import llvmlite.binding as llvm
import numpy as np

from eddyflow.codegen import machine
from eddyflow.jit import compiler, workspace
from eddyflow.jit.memory import python_function
from eddyflow.target import host_target

_SET_HANDLER = 304  # its place in NumPy's table of C functions

# A mapping is a page that holds the size, a guard, the data and another guard. Freed memory is unmapped.
_ALLOCATOR = """
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @mprotect(ptr, i64, i32)
declare i32 @munmap(ptr, i64)
declare ptr @memcpy(ptr, ptr, i64)

define ptr @take(i64 %size) {
  %padded = add i64 %size, 4095
  %rounded = and i64 %padded, -4096
  %total = add i64 %rounded, 12288
  %base = call ptr @mmap(ptr null, i64 %total, i32 0, i32 34, i32 -1, i64 0)
  %start = getelementptr i8, ptr %base, i64 8192
  %head = call i32 @mprotect(ptr %base, i64 4096, i32 3)
  %body = call i32 @mprotect(ptr %start, i64 %rounded, i32 3)
  %status = or i32 %head, %body
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %refuse, label %grant
refuse:
  call i32 @munmap(ptr %base, i64 %total)
  ret ptr null
grant:
  store i64 %size, ptr %base
  %spare = sub i64 %rounded, %size
  %offset = select i1 AT_END, i64 %spare, i64 0
  %data = getelementptr i8, ptr %start, i64 %offset
  ret ptr %data
}
define ptr @base(ptr %data) {
  %address = ptrtoint ptr %data to i64
  %page = and i64 %address, -4096
  %first = sub i64 %page, 8192
  %base = inttoptr i64 %first to ptr
  ret ptr %base
}
define void @give(ptr %data) {
  %none = icmp eq ptr %data, null
  br i1 %none, label %done, label %unmap
unmap:
  %base = call ptr @base(ptr %data)
  %size = load i64, ptr %base
  %total = add i64 %size, 12288
  call i32 @munmap(ptr %base, i64 %total)
  br label %done
done:
  ret void
}
define ptr @array_malloc(ptr %context, i64 %size) {
  %data = call ptr @take(i64 %size)
  ret ptr %data
}
define ptr @array_calloc(ptr %context, i64 %count, i64 %each) {
  %size = mul i64 %count, %each
  %data = call ptr @take(i64 %size)
  ret ptr %data
}
define ptr @array_realloc(ptr %context, ptr %old, i64 %size) {
  %data = call ptr @take(i64 %size)
  %base = call ptr @base(ptr %old)
  %had = load i64, ptr %base
  %kept = call i64 @llvm.umin.i64(i64 %had, i64 %size)
  call ptr @memcpy(ptr %data, ptr %old, i64 %kept)
  call void @give(ptr %old)
  ret ptr %data
}
define void @array_free(ptr %context, ptr %data, i64 %size) {
  call void @give(ptr %data)
  ret void
}
"""


class _Handler(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char * 127), ("version", ctypes.c_uint8), ("allocator", ctypes.c_void_p * 5))


def install():
    """Guard what is allocated from now on: arrays in this thread, and scratch memory in any."""
    text = _ALLOCATOR.replace("AT_END", "false" if os.environ.get("GUARD_PAGES") == "before" else "true")
    for_arrays = [f"array_{name}" for name in ("malloc", "calloc", "realloc", "free")]
    library = compiler.link(compiler.compile_module(text, host_target()), "take", "give", *for_arrays)

    handler, name = _Handler(b"guard pages", 1, (None, *(library[each] for each in for_arrays))), b"mem_handler"
    python_function("Py_IncRef", None, ctypes.py_object)((library, handler, name))  # arrays outlive this module
    pointer, value = ctypes.c_void_p, ctypes.py_object
    capsule = python_function("PyCapsule_New", value, pointer, ctypes.c_char_p, pointer)
    table = python_function("PyCapsule_GetPointer", pointer, value, pointer)(
        np._core._multiarray_umath._ARRAY_API, None
    )
    set_handler = ctypes.PYFUNCTYPE(value, value)(pointer.from_address(table + 8 * _SET_HANDLER).value)
    set_handler(capsule(ctypes.addressof(handler), name, None))

    add_process = llvm.JITLibraryBuilder.add_current_process
    llvm.JITLibraryBuilder.add_current_process = lambda builder: (
        add_process(builder)
        .import_symbol("PyMem_RawMalloc", library["take"])
        .import_symbol("PyMem_RawFree", library["give"])
    )
    give = ctypes.PYFUNCTYPE(None, pointer)(library["give"])
    workspace.python_function = lambda name, *types: give if name == "PyMem_RawFree" else python_function(name, *types)
    for name in ("_LARGEST_SMALL", "_LARGEST_PLANNED"):  # so that no tensors share a block
        assert hasattr(machine, name)
        setattr(machine, name, -1)


def pytest_configure(config):
    install()
