"""The base encoder's files: from the local cache if they are there, else downloaded once."""

import sys
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer

from inspector.core.errors import ModelError
from inspector.core.words import Phrase


def base_file(base: str, name: str) -> Path:
    """One file of the hub model `base`. A cached file costs no network request."""
    try:
        if isinstance(cached := try_to_load_from_cache(base, name), str):
            return Path(cached)
        constants.HF_HUB_DISABLE_TELEMETRY = True
        print(f"Downloading {name} of {base}; this happens once.", file=sys.stderr)
        return Path(hf_hub_download(base, name))
    except Exception as error:  # The hub's client raises the errors of its transport as well as its own.
        raise ModelError(
            Phrase(
                "The base model {base} is not cached and could not be downloaded ({error}); connect to "
                "huggingface.co once, or ask for the rules detector.",
                base=base,
                error=type(error).__name__,
            )
        ) from error


def base_tokenizer(base: str) -> Tokenizer:
    """It neither pads nor cuts, and reads a special token's name in the text as ordinary words."""
    path = base_file(base, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(Phrase("{path} is damaged; delete it so that it is downloaded again.", path=path)) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
