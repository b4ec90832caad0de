"""The native half of the thread pool. Its workers are Python threads that never come back from `work`.

A job is a function of a range of tasks. Each thread starts on its own share, which keeps data in the same cache from
one job to the next, and then helps with the others, so that a thread without a core holds nobody up.
"""

from __future__ import annotations

import sys

from eddyflow.codegen import abi, runtime
from eddyflow.codegen.code import Code, Index, Value
from eddyflow.target import Target

_SPINS_BEFORE_SLEEP = 20_000
_SPINS_BEFORE_YIELD = 2_000


def pool_module(target: Target) -> str:
    """The functions `dispatch(pool, function, arguments, count, threads)` and `work(pool, thread)`."""
    code = Code()
    with code.nested("ptr", "ptr", "ptr", "i64", "i64") as dispatch:
        _dispatch(target, *dispatch.parameters)
    with code.nested("ptr", "i64") as work:
        _work(target, *work.parameters)
    code.define(dispatch, name="dispatch")
    code.define(work, name="work")
    return code.text()


def _read(pointer: Value) -> Value:
    return pointer.code.emit(f"load atomic i64, {pointer} seq_cst, align 8", "i64")


def _modify(operation: str, pointer: Value, operand: Index) -> Value:
    return pointer.code.emit(f"atomicrmw {operation} {pointer}, {pointer.code.value(operand)} seq_cst", "i64")


def _thread(pool: Value, number: Index) -> Value:
    return pool.word(number * abi.THREAD_WORDS + abi.POOL_HEADER)


def _pause(code: Code, target: Target) -> None:
    if target.is_x86:
        code.external("llvm.x86.sse2.pause", "void")
    else:
        code.external("llvm.aarch64.isb", "void", code.value(15, "i32"))


def _take_tasks(pool: Value, me: Value) -> None:
    code, count, shares = pool.code, pool[abi.JOB_COUNT], pool[abi.JOB_SHARES]
    function, arguments = (pool.word(each).load("ptr") for each in (abi.JOB_FUNCTION, abi.JOB_ARGUMENTS))
    grain = code.intrinsic("smax", count // (shares * 8), 1)
    for turn in code.range(0, shares):
        share = (me + turn) % shares
        end = count * (share + 1) // shares
        with code.forever() as stop_if:
            stop_if(_read(counter := _thread(pool, share).word(abi.THREAD_NEXT)) >= end)
            stop_if((start := _modify("add", counter, grain)) >= end)
            code.call(function.text, "void", arguments, start, code.smaller(start + grain, end))


def _dispatch(target: Target, pool: Value, function: Value, arguments: Value, count: Value, threads: Value) -> None:
    code = pool.code
    shares = code.smaller(code.smaller(threads, count), pool[abi.POOL_WORKERS] + 1)
    for taken in code.either(_modify("xchg", pool.word(abi.POOL_BUSY), 1).differs(0)):
        if taken:  # by another run
            code.call(function.text, "void", arguments, 0, count)
            code.leave()
    pool[abi.JOB_FUNCTION], pool[abi.JOB_ARGUMENTS] = function, arguments
    pool[abi.JOB_COUNT], pool[abi.JOB_SHARES] = count, shares
    for share in code.range(0, shares):
        _thread(pool, share)[abi.THREAD_NEXT] = count * share // shares
    _modify("add", pool.word(abi.JOB_EPOCH), 1)  # odd while the job is open
    for number in code.range(1, shares):
        asleep = _thread(pool, number).word(abi.THREAD_ASLEEP)
        with code.when(_read(asleep).differs(0)), code.when(_modify("xchg", asleep, 0).differs(0)):
            code.external("PyThread_release_lock", "void", _thread(pool, number).word(abi.THREAD_LOCK).load("ptr"))
    code.helper(_take_tasks, "void", pool, 0)
    _modify("add", pool.word(abi.JOB_EPOCH), 1)
    spins = code.cell(initial=0)
    with code.forever() as stop_if:
        stop_if(_read(pool.word(abi.POOL_ACTIVE)).equals(0))
        _pause(code, target)
        spins.set(spins.get() + 1)
        with code.when(spins.get() > _SPINS_BEFORE_YIELD):
            code.external("SwitchToThread" if sys.platform == "win32" else "sched_yield", "i32")
    code.do(f"store atomic i64 0, {pool.word(abi.POOL_BUSY)} release, align 8")


def _work(target: Target, pool: Value, me: Value) -> None:
    code, epoch, own = pool.code, pool.word(abi.JOB_EPOCH), _thread(pool, me)
    runtime.set_float_mode(runtime.float_mode(pool, target), target, flush=True)
    seen, spins = code.cell(initial=0), code.cell(initial=0)
    with code.forever():
        now = _read(epoch)
        with code.when(now.differs(seen.get()) & (now & 1).differs(0)):
            seen.set(now)
            _modify("add", pool.word(abi.POOL_ACTIVE), 1)
            with code.when(_read(epoch).equals(now)), code.when(me < pool[abi.JOB_SHARES]):
                code.helper(_take_tasks, "void", pool, me)
                spins.set(0)
            _modify("sub", pool.word(abi.POOL_ACTIVE), 1)
        _pause(code, target)
        spins.set(spins.get() + 1)
        with code.when(spins.get() > _SPINS_BEFORE_SLEEP):
            spins.set(0)
            _modify("xchg", own.word(abi.THREAD_ASLEEP), 1)  # a job that opens just now goes on without this thread
            code.external("PyThread_acquire_lock", "i32", own.word(abi.THREAD_LOCK).load("ptr"), code.value(1, "i32"))
