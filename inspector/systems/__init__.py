"""Memory systems of other makers: one contract (`adapter`), an adapter for each, and their `registry`."""
