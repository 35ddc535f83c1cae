"""The parts of `memory.retrieval`: terms, vectors, dates and ranking."""
