"""What the API takes and gives. Its OpenAPI description is made of these."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from inspector.core.conversation import DEFAULT_OWNER
from inspector.forgetting.plan import Fate, NodeChange
from inspector.forgetting.receipts import Check
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.masking.mask import Mode
from inspector.service.traffic.outbound import LONGEST_OWNER

Owner = Annotated[str, Field(min_length=1, max_length=LONGEST_OWNER)]
Words = Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]
Id = Annotated[int, Field(ge=1, lt=2**62)]


class Given(BaseModel):
    """A misspelled field is refused: "ownr" must not mean everybody."""

    model_config = ConfigDict(extra="forbid")


class ToMask(Given):
    """One of `text` and OpenAI-style `messages`. Without a `level`, the policy's holds."""

    text: Words | None = None
    messages: list[dict[str, Any]] | None = None
    owner: Owner = DEFAULT_OWNER
    level: str = ""
    mode: Mode = Mode.TYPED


class MaskedText(BaseModel):
    text: str | None = None
    messages: list[dict[str, Any]] | None = None


class ToRestore(Given):
    """With `is_json`, values are escaped so that the text stays valid JSON."""

    text: Words
    owner: Owner = DEFAULT_OWNER
    is_json: bool = False


class RestoredText(BaseModel):
    text: str
    unrestored: list[str]


class ToForget(Given):
    """As `inspector forget` takes it. To erase an end user, give their id as the `owner` and among the `people`."""

    values: tuple[Words, ...] = ()
    people: tuple[Owner, ...] = ()
    messages: tuple[Id, ...] = ()
    conversations: tuple[Id, ...] = ()
    nodes: tuple[str, ...] = ()
    owner: Owner | None = Field(None, description="Only in this owner's memory and blocklist.")
    unlabelled: bool = Field(False, description="Take the doubtful matches too.")
    tick: tuple[str, ...] = Field((), description="Matches and stores' items to take, as the plan names them.")
    untick: tuple[str, ...] = Field((), description="Matches to leave.")


class ToApply(ToForget):
    digest: str = Field(description="The plan's. If the plan would now do anything else, the answer is 409.")


class PlannedMatch(BaseModel):
    match: str
    owner: str
    ticked: bool
    doubt: str
    text: str


class Planned(BaseModel):
    """`vault_values` counts what the vaults of the forgotten owners hold."""

    digest: str
    counts: dict[Fate, int]
    rows: list[NodeChange]
    matches: list[PlannedMatch]
    vault_values: int
    systems: list[dict[str, Any]]


class Audited(BaseModel):
    passed: bool
    checks: list[Check]
    requests: list[int]
    entries: int
    head: str


class Health(BaseModel):
    """`ready` is false while the detector loads, or while there is a `problem`."""

    ready: bool
    detector: str
    problem: str
    recording: bool
    upstreams: list[str]
    messages_to_analyse: int


class Refused(BaseModel):
    detail: str
