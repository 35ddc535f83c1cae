"""The taught model's folder in a workspace. Beside the weights it holds ids, offsets and numbers, and never text."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.unlearning.evidence import Evidence
from inspector.unlearning.lessons import Place

BASES = ("distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")
"""The models that are downloaded by name; the first is the default. Any other name is a folder."""
USUAL_FACTS, MOST_FACTS = 100, 2000
WEIGHTS = "adapter_model.safetensors"
_RECORD = "lessons.json"


@dataclass(frozen=True)
class Taught:
    """`known` says of each place whether the model gives its answer. `evidence` is that of the last unlearning."""

    base: str
    time: str
    places: list[Place]
    known: list[bool]
    evidence: Evidence | None = None


_TAUGHT = TypeAdapter(Taught)


def base_named(name: str) -> str:
    if name in ("", *BASES):
        return name or BASES[0]
    try:
        if (Path(name).expanduser() / "config.json").is_file():
            return str(Path(name).expanduser().resolve())
    except (OSError, RuntimeError):  # A name that is too long, or the home of a user who does not exist.
        pass
    raise InputError(
        Phrase("That is no model folder, as it has no config.json; name one, or {names}.", names=" or ".join(BASES))
    )


class AdapterFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Taught | None:
        """None too if a crash or a hand has damaged the record. The next request then deletes the weights."""
        try:
            return _TAUGHT.validate_json((self.path / _RECORD).read_bytes())
        except (OSError, ValidationError):
            return None

    def write(self, taught: Taught) -> None:
        (self.path / _RECORD).write_bytes(_TAUGHT.dump_json(taught))

    def clear(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)
