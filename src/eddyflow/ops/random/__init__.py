"""Random numbers, from a counter-based generator that compiles like any other arithmetic."""
