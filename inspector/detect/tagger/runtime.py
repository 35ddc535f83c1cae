"""The network of `network.py` as a graph for ONNX Runtime, with eight-bit matrix products. It needs no PyTorch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from inspector.detect.tagger.base import HEAD_WIDTH, Floats, Weights

_CONTRIB = "com.microsoft"
_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
# Weights keep seven bits: with eight, the sums of products overflow on an x86 processor without VNNI.
_LARGEST_WEIGHT = 63
_LOWEST_GELU = -0.18
# On a processor these fused steps take two to five times as long as their parts.
_SLOW_FUSIONS = {"SkipLayerNormFusion", "BiasGeluFusion"}


class Graph:
    """Steps over one window, whose tensors have the shape (1, tokens, width). Each gives the name of its result."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, width: int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", width]))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, name := f"constant{len(self._constants)}"))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._weights[name])

    def step(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [name := f"step{len(self._nodes)}"], **attributes))
        return name

    def part(self, states: str, start: int, end: int, axis: int) -> str:
        return self.step("Slice", states, *(self.constant(np.array([each], np.int64)) for each in (start, end, axis)))

    def linear(self, states: str, name: str) -> str:
        product = self.step("MatMul", states, self.constant(self._weights[f"{name}.weight"].T))
        return self.step("Add", product, self.weight(f"{name}.bias"))

    def encoder(self, states: str, layers: int) -> str:
        width = self._weights["positions"].shape[1]
        states = self._norm(states, "norm")
        for layer in (f"layers.{number}" for number in range(layers)):
            asked = self._rounded(states, f"{layer}.attend")
            parts = (self.part(asked, at * width, (at + 1) * width, -1) for at in range(3))
            seen = self.step("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=width // HEAD_WIDTH)
            states = self._norm(self.step("Add", states, self._rounded(seen, f"{layer}.mix")), f"{layer}.mix_norm")
            wide = self.step("Gelu", self._rounded(states, f"{layer}.widen"))
            states = self._norm(self.step("Add", states, self._uneven(wide, f"{layer}.narrow")), f"{layer}.narrow_norm")
        return states

    def session(self, outputs: Sequence[str]) -> Any:
        """It runs on its caller's thread alone: threads that share a small product mostly wait. See `cores`."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, as the library starts.
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Some builds for Windows ignore that variable.
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, results, self._constants)
        model = helper.make_model(graph, opset_imports=_OPSETS, ir_version=9).SerializeToString()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False  # A pattern is kept for every length.
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOW_FUSIONS)

    def _norm(self, states: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.step("LayerNormalization", states, scale, bias, epsilon=1e-12)

    def _rounded(self, states: str, name: str) -> str:
        return self._product(states, self._weights[f"{name}.weight"], self.weight(f"{name}.bias"))

    def _uneven(self, states: str, name: str) -> str:
        """After GELU a few tokens are ten times larger than the rest, which one scale would round to nothing."""
        sizes = self.step("ReduceMax", states, self.constant(np.array([-1], np.int64)))
        sizes = self.step("Add", sizes, self.constant(np.array(-_LOWEST_GELU, np.float32)))
        product = self._product(
            self.step("Mul", states, self.step("Reciprocal", sizes)), self._weights[f"{name}.weight"]
        )
        return self.step("Add", self.step("Mul", product, sizes), self.weight(f"{name}.bias"))

    def _product(self, states: str, matrix: Floats, bias: str = "") -> str:
        scales = np.abs(matrix).max(1).clip(min=1e-8) / _LARGEST_WEIGHT
        rounded = self.constant((matrix / scales[:, None]).round().astype(np.int8).T)
        return self.step("DynamicQuantizeMatMul", states, rounded, self.constant(scales), "", bias, domain=_CONTRIB)


@cache
def cores() -> ThreadPoolExecutor:
    """A thread for each core that the process may use, or as many as OMP_NUM_THREADS says."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return ThreadPoolExecutor((wanted.isdecimal() and int(wanted)) or usable, "encoder")
