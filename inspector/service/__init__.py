"""The use cases. The page, the command line and `Shield` call these, and never touch the store themselves.

A function takes a `Workspace`, or a `Session` where it matters who asks.
"""
