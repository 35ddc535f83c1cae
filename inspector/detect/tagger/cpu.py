"""What makes a processor fast at learning: sixteen-bit products where it has them, and a thread to a core."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier

import torch


def has_bfloat16() -> bool:
    """Whether the processor multiplies sixteen-bit numbers itself. Where it does, training is twice as fast."""
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


@cache
def cores() -> ThreadPoolExecutor:
    """A thread for each core, in which PyTorch uses no others: threads that share a small product mostly wait."""
    count = torch.get_num_threads()
    everyone = Barrier(count)

    def work_alone(_: int) -> None:
        torch.get_num_threads()  # A thread's first call applies the default, which would undo the next line.
        torch.set_num_threads(1)
        everyone.wait()

    pool = ThreadPoolExecutor(count, "tagger")
    list(pool.map(work_alone, range(count)))
    torch.set_num_threads(count)  # The last setting is also the default of threads yet to start.
    return pool
