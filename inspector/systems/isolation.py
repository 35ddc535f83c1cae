"""Keeping another maker's library from logging private text, and from reading or reporting more than it is told."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager


def silence(*loggers: str) -> None:
    """Their warnings and errors quote the text."""
    for name in loggers:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    """For a library that reads them as it is imported."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
