"""From LLVM's IR to a function that Python can call, with the memory, threads and cache that go with it."""
