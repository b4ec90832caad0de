"""The public names for building graphs."""

__all__: list[str] = []
