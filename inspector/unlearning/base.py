"""The pretrained language model that an adapter sits on."""

import logging
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from inspector.core.errors import ModelError
from inspector.core.hub import model_folder
from inspector.core.words import Phrase
from inspector.detect.tagger.cpu import has_bfloat16
from inspector.unlearning.adapter_files import BASES

_CAUSAL: Any = transformers.AutoModelForCausalLM


def load(base: str) -> tuple[Any, Any]:
    """The model and its tokenizer. Code that comes with a model is never run."""
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        folder = model_folder(base) if base in BASES else Path(base)
        options = {"local_files_only": True, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(folder, **options)
        if getattr(config, "activation_function", "") == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # The same function, in one operation for eight.
        network, notes = _CAUSAL.from_pretrained(
            folder, config=config, dtype=torch.float32, output_loading_info=True, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, padding_side="left", **options)
    except Exception as error:  # The hub's client and transformers raise errors of many kinds.
        if base in BASES:
            raise ModelError(
                Phrase(
                    "The language model {base} is not cached and could not be downloaded ({error}); connect to "
                    "huggingface.co once, or name a folder with a causal language model and its tokenizer.",
                    base=base,
                    error=type(error).__name__,
                )
            ) from error
        raise ModelError(
            Phrase(
                "The language model {base} could not be loaded ({error}); name a folder with a causal language "
                "model and its tokenizer.",
                base=base,
                error=type(error).__name__,
            )
        ) from error
    if notes["missing_keys"] or tokenizer.eos_token_id is None or not tokenizer.encode("a", add_special_tokens=False):
        raise ModelError(
            Phrase("{base} is not a whole causal language model with its tokenizer; name another folder.", base=base)
        )
    tokenizer.pad_token = tokenizer.eos_token
    return network, tokenizer


def randomised(network: Any) -> Any:
    """A model of the same build, with random weights."""
    return _CAUSAL.from_config(network.config, dtype=torch.float32).to(device()).eval()


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def halve(network: Any) -> bool:
    """Keep the frozen matrices in sixteen bits, on a processor that multiplies those three times as fast."""
    if device().type != "cpu" or not has_bfloat16():
        return False
    head = network.get_output_embeddings()
    # GPT-2's logits lie near -100, where sixteen bits step by 0.5. Moving them all alike changes no probability.
    centre = head.weight.mean(0) if network.config.model_type == "gpt2" else 0
    head.weight = nn.Parameter(head.weight - centre, requires_grad=False)
    for module in network.modules():
        if isinstance(module, nn.Linear | transformers.Conv1D) and not module.weight.requires_grad:
            module.to(torch.bfloat16)
    return True
