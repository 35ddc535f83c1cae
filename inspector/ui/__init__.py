"""The page: one module a tab, each with a script of the same name in assets/js."""
