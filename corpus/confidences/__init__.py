"""The instruction reader's training text, and the program that builds its weights."""
