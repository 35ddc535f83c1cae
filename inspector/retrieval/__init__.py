"""Searching messages: terms, vectors, dates and ranking."""
