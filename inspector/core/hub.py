"""Pretrained models' files: from the local cache if they are there, else downloaded once."""

import sys
from pathlib import Path

import huggingface_hub as hub

from inspector.core.errors import ModelError
from inspector.core.words import Phrase

GRANITE = "ibm-granite/granite-embedding-107m-multilingual"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISIONS = {
    GRANITE: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "openai/privacy-filter": "7ffa9a043d54d1be65afb281eddf0ffbe629385b",
}
"""Taggers, adapters and stored vectors fit only the weights that they were made with."""


def base_file(base: str, name: str) -> Path:
    """One file of the hub model `base`. A cached file costs no network request."""
    try:
        if cached := _cached(base, name):
            return cached
        _announce(f"{name} of {base}")
        return Path(hub.hf_hub_download(base, name, revision=REVISIONS.get(base)))
    except Exception as error:  # The hub's client raises the errors of its transport as well as its own.
        raise ModelError(
            Phrase(
                "The base model {base} is not cached and could not be downloaded ({error}); connect to "
                "huggingface.co once, or ask for the rules detector.",
                base=base,
                error=type(error).__name__,
            )
        ) from error


def model_folder(model: str) -> Path:
    """A hub model's settings, tokenizer and weights, without code or pickles. Raises what the hub's client does."""
    config, weights = _cached(model, "config.json"), _cached(model, "model.safetensors")
    if config and weights and (_cached(model, "tokenizer.json") or _cached(model, "vocab.txt")):
        return config.parent
    _announce(model)
    files = ["*.json", "*.txt", "*.safetensors"]
    return Path(
        hub.snapshot_download(model, revision=REVISIONS.get(model), allow_patterns=files, ignore_patterns="*/*")
    )


def _cached(model: str, name: str) -> Path | None:
    found = hub.try_to_load_from_cache(model, name, revision=REVISIONS.get(model))
    return Path(found) if isinstance(found, str) else None


def _announce(what: str) -> None:
    hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    print(f"Downloading {what}; this happens once.", file=sys.stderr)
