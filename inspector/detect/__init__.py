"""Finding private spans."""
