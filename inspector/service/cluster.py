"""A batch of files on Ray Data. Only paths and notes pass through Ray; each worker reads and writes its own files."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

from inspector.core.errors import InputError, ModelError, sentence_of
from inspector.core.text import well_formed
from inspector.core.words import Phrase
from inspector.service.batch import Batch, Outcome


class _Worker:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        try:
            outcome = self._batch(Path(os.fsdecode(row["file"])))
        except Exception as error:  # Ray would log its message, which could quote private text.
            outcome = Outcome(False, [sentence_of(error)])
        return {"done": outcome.done, "notes": well_formed("\n".join(outcome.notes))}


@contextmanager
def connected(address: str = "") -> Iterator[Any]:
    """Ray, on the cluster at that address, or else on a new one that only this machine can reach."""
    if not find_spec("ray"):
        raise InputError("Ray is not installed; run `pip install '.[ray]'` in the inspector's folder.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if not address:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On every system, this means the loopback address.
    import ray

    # Even with the dashboard and statistics off, Ray's API server sends requests to three clouds' metadata services.
    with patch("ray._private.node.Node.start_api_server"), redirect_stdout(sys.stderr):
        try:
            ray.init(address or "local", include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError, ImportError) as error:
            raise ModelError(
                Phrase("Ray could not be reached ({error}); check the address.", error=type(error).__name__)
            ) from None
    try:
        yield ray
    finally:
        ray.shutdown()


def outcomes(ray: Any, batch: Batch, files: Sequence[Path]) -> Iterator[Outcome]:
    """A worker for each of the cluster's cores, with a detector of its own."""
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    workers = max(1, min(len(files), int(ray.cluster_resources().get("CPU", 1))))
    rows = ray.data.from_items([{"file": os.fsencode(file)} for file in files], override_num_blocks=len(files))
    pool = ray.data.ActorPoolStrategy(min_size=1, max_size=workers, max_tasks_in_flight_per_actor=1)
    for row in rows.map(_Worker, fn_constructor_args=(batch,), compute=pool, num_cpus=1).iter_rows():
        yield Outcome(bool(row["done"]), row["notes"].splitlines())
