"""What makes a processor fast at tagging: eight-bit matrix products, and one window to a core."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier

import torch
from torch import Tensor, nn

from inspector.detect.tagger.network import Network

# A few tokens enter these matrices ten times larger than the rest. Under one scale, the rest would round to nothing.
_UNEVEN = ("widen", "narrow")


class _Linear(nn.Module):
    def __init__(self, linear: nn.Linear, *, scale_tokens: bool) -> None:
        super().__init__()
        weight, bias = linear.weight.detach(), linear.bias.detach()
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        rounded = torch.quantize_per_channel(weight, scales, torch.zeros(len(weight), dtype=torch.long), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None if scale_tokens else bias)
        self._late_bias = bias if scale_tokens else None

    def forward(self, states: Tensor) -> Tensor:
        if self._late_bias is None:
            return self._product(states)
        sizes = torch.maximum(states.amax(-1, keepdim=True), -states.amin(-1, keepdim=True)) + 1e-6
        product = self._product(states * sizes.reciprocal())
        return torch.addcmul(self._late_bias, product, sizes, out=product)

    def _product(self, states: Tensor) -> Tensor:
        # Inputs keep seven bits: with eight, AVX2's sums of products overflow.
        product: Tensor = torch.ops.quantized.linear_dynamic(states, self._packed, True)
        return product


def quantise(network: Network) -> None:
    """Round the encoder's matrices in place. A PyTorch without the x86 kernels keeps them as they are."""
    if torch.backends.quantized.engine not in ("x86", "fbgemm") or not hasattr(torch, "quantize_per_channel"):
        return
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for layer in network.layers:
            for name, part in list(layer.named_children()):
                if isinstance(part, nn.Linear):
                    setattr(layer, name, _Linear(part, scale_tokens=name in _UNEVEN))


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
