"""Swapping private spans for placeholders, and back."""
