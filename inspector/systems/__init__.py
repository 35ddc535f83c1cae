"""Memory systems of other makers, kept in a folder of the workspace and given only masked text."""
