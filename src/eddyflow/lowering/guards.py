from eddyflow import ir


def trace_frames(plan, arguments, apply, deadline):
    raise ir.Uncompilable("frames")
