"""Twenty visitors at once on a public server, viewing and labelling."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import quantiles
from typing import Any

from inspector.bench.client import Client, server_process
from inspector.bench.timing import Timing

VISITORS = 20
_ROUNDS = 3


def _browse(client: Client, random: Random) -> list[float]:
    """How long each call took. Between two actions a visitor pauses for up to three seconds; an error ends the run."""
    times = []

    def call(panel: str, name: str, pause: bool = False, **arguments: Any) -> Any:
        time.sleep(random.uniform(0.5, 3) * pause)
        start = time.perf_counter()
        result = client.call(panel, name, **arguments)
        times.append(1000 * (time.perf_counter() - start))
        return result

    for conversation in random.sample(call("toolbar", "conversations", pause=True), _ROUNDS):
        client.view["conversation"] = conversation["id"]
        sizes = call("inspect", "outline", pause=True)[:20]
        call("inspect", "rows", ids=[id for id, _ in sizes])
        call("inspect", "summary")
        for id, length in random.sample(sizes, 3):
            span = {"start": 0, "end": 3, "type": "Real Name", "level": "PL2"}
            call("inspect", "label", pause=True, message=id, length=length, new=span)
            call("inspect", "rows", ids=[id for id, _ in sizes])
        call("inspect", "summary")
        call("memory", "picture", pause=True, width=1000, cloud=False)
    return times


def load_test() -> Iterator[Timing]:
    with server_process("--public", "--detector", "rules") as (_, address), ThreadPoolExecutor(VISITORS) as pool:
        clients = [Client(address) for _ in range(VISITORS)]
        times = [each for timed in pool.map(_browse, clients, map(Random, range(VISITORS))) for each in timed]
    cuts = quantiles(times, n=20)
    yield Timing(f"{VISITORS} visitors: median of {len(times):,} calls", cuts[9])
    yield Timing(f"{VISITORS} visitors: 95th percentile", cuts[18], 1000)
