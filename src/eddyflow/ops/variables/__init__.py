"""Variables. A ref and a resource handle both stand for a `Variable`, so each op is defined once."""
