"""Reporting on long work, and cancelling it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextvars import ContextVar
from typing import TypeVar

from inspector.core.errors import Cancelled

T = TypeVar("T")
Progress = Callable[[float, str], object]
"""Called with the share that is done and the name of the step. It may raise to cancel the work."""
Advance = Callable[[int], object]
"""Called with the number of items done since the last call. It may raise to cancel the work."""

cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)
"""Inside a job, the event that cancels it."""
_POLL_SECONDS = 0.05


def silent(*_: object) -> None:
    """The `Progress` or `Advance` of work that nobody watches."""


def part(report: Progress, first: float, last: float) -> Progress:
    """The progress of one stretch of a longer work."""
    return lambda share, step: report(first + share * (last - first), step)


def counting(report: Progress, total: int, step: str) -> Advance:
    """Turns counts of finished items into shares of `total`."""
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        report(done / total, step)

    return advance


def pause(seconds: float) -> None:
    """Sleep, unless the current job is cancelled first."""
    if (cancellation.get() or threading.Event()).wait(seconds):
        raise Cancelled


def interruptible(call: Callable[[], T]) -> T:
    """Make a blocking call. A job that is cancelled stops waiting for it, and leaves it to end in its own thread."""
    if cancellation.get() is None:
        return call()
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except BaseException as error:
            result.set_exception(error)

    pause(0)
    threading.Thread(target=run, daemon=True).start()
    while not wait([result], _POLL_SECONDS).done:
        pause(0)
    return result.result()


def batched(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    """Long work goes a batch at a time, and lets go of the workspace's lock between them."""
    return (items[first : first + size] for first in range(0, len(items), size))
