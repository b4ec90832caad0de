"""From an optimised program to LLVM's textual IR."""
