"""Correcting labels, checking them, and releasing them as a benchmark."""
