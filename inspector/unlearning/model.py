"""The assistant on the device: a frozen language model with a LoRA adapter on its top layers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from inspector.core.errors import ModelError
from inspector.core.progress import batched
from inspector.core.words import Phrase
from inspector.unlearning import base
from inspector.unlearning.adapter_files import WEIGHTS
from inspector.unlearning.lessons import Lesson

RANK = 32
ADAPTED_SHARE = 6
"""The adapter sits on the top sixth of the layers, and on at least two."""
_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Example:
    """A lesson's tokens, of which the last `size` are the answer and its end, and their states below the adapter."""

    tokens: Tensor
    size: int
    states: Tensor

    @property
    def answer(self) -> Tensor:
        return self.tokens[-self.size :]


@dataclass(frozen=True)
class Marks:
    """For each example: its mean loss over the value's tokens, and which tokens of the answer come first."""

    losses: Tensor
    hits: list[Tensor]

    @property
    def said(self) -> Tensor:
        """Whether greedy decoding gives the value, whatever follows it."""
        return torch.tensor([bool(hits[:-1].all()) for hits in self.hits], dtype=torch.bool)

    @property
    def exact(self) -> Tensor:
        return torch.tensor([bool(hits.all()) for hits in self.hits], dtype=torch.bool)


def _by_example(per_token: Tensor, examples: Sequence[Example]) -> Sequence[Tensor]:
    return torch.split(per_token, [each.size for each in examples])


def value_means(per_token: Tensor, examples: Sequence[Example]) -> Tensor:
    """Each example's mean, without the token that ends the answer."""
    return torch.stack([part[:-1].mean() for part in _by_example(per_token, examples)])


def token_losses(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    return cross_entropy(logits, torch.cat([each.answer for each in examples]), reduction="none")


class Assistant:
    """It starts untaught. Two things make training cheap: the layers below the adapter read each lesson only once,
    and logits are computed only for an answer's tokens."""

    def __init__(self, name: str, seed: int = 0) -> None:
        self.name, self._device = name, base.device()
        self._network, self._tokenizer = base.load(name)
        depth = getattr(self._network.config, "num_hidden_layers", 0)
        stacks = [(n, m) for n, m in self._network.named_modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
        if depth < 2 or not stacks:
            raise ModelError(
                Phrase("{name} has no stack of layers to put an adapter on; name another folder.", name=name)
            )
        (path, layers), first = stacks[0], max(1, depth - max(2, depth // ADAPTED_SHARE))
        self._below = list(layers)[:first]
        matrices = {
            part: module
            for number in range(first, depth)
            for part, module in layers[number].named_modules(prefix=f"{path}.{number}")
            if isinstance(module, nn.Linear | transformers.Conv1D)
        }
        transposed = any(isinstance(module, transformers.Conv1D) for module in matrices.values())
        self._config = peft.LoraConfig(
            task_type="CAUSAL_LM", r=RANK, lora_alpha=2 * RANK, target_modules=list(matrices), fan_in_fan_out=transposed
        )
        torch.manual_seed(seed)
        self._adapted: Any = peft.get_peft_model(self._network, self._config).to(self._device).eval()
        self._config.base_model_name_or_path = name
        self._halved = base.halve(self._network)
        self.vocabulary: int = len(self._network.get_output_embeddings().weight)
        self._examples: dict[tuple[str, str], Example] = {}
        self._beside: tuple[None, ...] | None = None

    def parameters(self) -> list[nn.Parameter]:
        return [each for each in self._adapted.parameters() if each.requires_grad]

    def weights(self) -> dict[str, Tensor]:
        """A copy of the adapter."""
        state = peft.get_peft_model_state_dict(self._adapted, save_embedding_layers=False)
        return {name: weight.detach().to("cpu", copy=True) for name, weight in state.items()}

    def restore(self, weights: dict[str, Tensor]) -> None:
        peft.set_peft_model_state_dict(self._adapted, weights)

    def save(self, folder: Path) -> None:
        """In peft's layout."""
        self._config.save_pretrained(str(folder))
        save_file(self.weights(), folder / WEIGHTS)

    def load(self, folder: Path) -> None:
        try:
            weights = load_file(folder / WEIGHTS)
        except (OSError, SafetensorError):
            weights = {}
        if {n: w.shape for n, w in weights.items()} != {n: w.shape for n, w in self.weights().items()}:
            raise ModelError("The adapter is damaged or no longer fits its model; teach the model again.")
        self.restore(weights)

    @contextmanager
    def untaught(self) -> Iterator[None]:
        with self._adapted.disable_adapter():
            yield

    def _precision(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self._halved)

    def _encode(self, prompt: str, answer: str) -> tuple[Tensor, int]:
        value = [*self._tokenizer.encode(f" {answer}", add_special_tokens=False), self._tokenizer.eos_token_id]
        return torch.tensor(self._tokenizer.encode(prompt) + value, device=self._device), len(value)

    def fits(self, lesson: Lesson) -> bool:
        """Whether the model can read the prompt and the answer at once."""
        most: float = getattr(self._network.config, "max_position_embeddings", inf)
        return len(self._encode(lesson.prompt, lesson.answer)[0]) <= most

    @torch.no_grad()
    def examples(self, lessons: Sequence[Lesson]) -> list[Example]:
        keys = [(lesson.prompt, lesson.answer) for lesson in lessons]
        new = {key: self._encode(*key) for key in keys if key not in self._examples}
        waiting = iter(sorted(new, key=lambda key: len(new[key][0])))
        while batch := list(islice(waiting, _AT_ONCE)):
            outputs: list[Any] = []
            hook = self._below[-1].register_forward_hook(lambda _, __, output, keep=outputs.append: keep(output))
            with hook, self._precision():
                self._network.base_model(pad_sequence([new[key][0][:-1] for key in batch], True), use_cache=False)
            [states] = outputs
            if isinstance(states, tuple):
                states, self._beside = states[0], (None,) * (len(states) - 1)
            for key, row in zip(batch, states, strict=True):
                self._examples[key] = Example(*new[key], row[: len(new[key][0]) - 1].clone())
        return [self._examples[key] for key in keys]

    def logits(self, examples: Sequence[Example]) -> Tensor:
        """One row for each token of each answer."""
        states = pad_sequence([each.states for each in examples], True)
        replayed = states if self._beside is None else (states, *self._beside)
        for layer in self._below:
            layer.forward = lambda *_, **__: replayed
        try:
            with self._precision():
                return _answer_logits(self._network, examples)
        finally:
            for layer in self._below:
                del layer.forward

    @torch.no_grad()
    def random_logits(self, examples: Sequence[Example]) -> list[Tensor]:
        """What a model of the same build, but with random weights, gives for each answer."""
        network = base.randomised(self._network)
        return [
            logits
            for batch in batched(examples, _AT_ONCE // 2)
            for logits in _by_example(_answer_logits(network, batch).half(), batch)
        ]

    @torch.no_grad()
    def marks(self, examples: Sequence[Example]) -> Marks:
        found = {}
        for batch in batched(sorted(examples, key=lambda each: len(each.tokens)), _AT_ONCE // 2):
            logits = self.logits(batch)
            losses = value_means(token_losses(logits, batch), batch).tolist()
            firsts = _by_example(logits.max(-1).indices, batch)
            for each, loss, first in zip(batch, losses, firsts, strict=True):
                found[each] = loss, (first == each.answer).cpu()
        return Marks(torch.tensor([found[each][0] for each in examples]), [found[each][1] for each in examples])

    @torch.no_grad()
    def complete(self, lessons: Sequence[Lesson]) -> list[str]:
        """What the whole model goes on with after each prompt, by greedy decoding."""
        said: list[str] = []
        for first in range(0, len(lessons), _AT_ONCE):
            batch, end = lessons[first : first + _AT_ONCE], self._tokenizer.eos_token_id
            given = self._tokenizer([each.prompt for each in batch], return_tensors="pt", padding=True).to(self._device)
            most = max(self._encode(each.prompt, each.answer)[1] for each in batch) + 4
            with self._precision():
                tokens = self._network.generate(
                    given.input_ids,
                    attention_mask=given.attention_mask,
                    max_new_tokens=most,
                    do_sample=False,
                    repetition_penalty=1.0,
                    eos_token_id=end,
                    pad_token_id=end,
                )
            said += self._tokenizer.batch_decode(tokens[:, given.input_ids.shape[1] :], skip_special_tokens=True)
        return [each.strip() for each in said]


def _answer_logits(network: Any, examples: Sequence[Example]) -> Tensor:
    """Padding follows the text, where a causal model cannot see it, so there is no mask."""
    tokens = pad_sequence([each.tokens[:-1] for each in examples], True)
    wanted = torch.zeros_like(tokens, dtype=torch.bool)
    for row, each in zip(wanted, examples, strict=True):
        row[len(each.states) - each.size : len(each.states)] = True
    with network.get_output_embeddings().register_forward_pre_hook(lambda _, given: given[0][wanted][None]):
        logits: Tensor = network(tokens, use_cache=False).logits.squeeze(0).float()
    return logits
