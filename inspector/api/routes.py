"""The API's routes. Each parses, calls a service, and gives the result."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response, Security
from fastapi.security import APIKeyHeader

from inspector.api import shapes
from inspector.core.errors import InputError
from inspector.core.progress import silent
from inspector.forgetting import execution, targets
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.receipts import Receipt
from inspector.masking.mask import Mode
from inspector.masking.restore import pieces, restore
from inspector.masking.restore_json import restore_json
from inspector.masking.wire.request import copied_messages
from inspector.service import access, export, uploads
from inspector.service.forget import audit_of, forget_now, quoted_matches, systems_preview, with_ticks
from inspector.service.masking import TextMasker
from inspector.service.owners import owner_named, vault_of
from inspector.service.session import Right, Session
from inspector.service.traffic.outbound import policy_for

TOKEN = APIKeyHeader(
    name="X-Inspector-Token", auto_error=False, description="On a team's server, one from `inspector user token`."
)
router = APIRouter(responses={"default": {"model": shapes.Refused, "description": "The cause and the remedy."}})


def _with(right: Right, traffic: bool = True) -> Callable[..., Session]:
    def session(request: Request, _: Annotated[str | None, Security(TOKEN)]) -> Session:
        found: Session = request.state.session
        found.require(right)
        if traffic:  # The caller sees all that the proxy has been sent so far.
            found.runtime.recorder.flush()
        return found

    return session


Caller = Annotated[Session, Depends(_with("label", traffic=False))]
Reader = Annotated[Session, Depends(_with("label"))]
Admin = Annotated[Session, Depends(_with("manage"))]


@router.get("/health")
async def health(request: Request, _: Annotated[str | None, Security(TOKEN)]) -> shapes.Health:
    """It answers also while the workspace is busy."""
    runtime = request.state.session.runtime
    problem = runtime.detector.warning or runtime.recorder.problem
    return shapes.Health(
        ready=runtime.detector.ready and not problem,
        detector=runtime.detector.in_use,
        problem=problem,
        recording=runtime.workspace.policy.proxy.record and not runtime.recorder.problem,
        upstreams=sorted(runtime.upstreams),
        messages_to_analyse=runtime.waiting,
    )


@router.post("/mask", response_model_exclude_unset=True)
def mask(session: Caller, given: shapes.ToMask) -> shapes.MaskedText:
    """Mask with the owner's vault. The placeholders are saved; the text is not."""
    if (given.text is None) == (given.messages is None):
        raise InputError('There is nothing to mask, or two things; give either "text" or "messages".')
    policy, owner = policy_for(session.workspace, given.level), given.owner.strip()
    masker = TextMasker(session.detector.at_full_strength(), policy, given.mode, owner, session.workspace)
    if given.text is not None:
        return shapes.MaskedText(text=masker.mask(given.text))
    messages, texts = copied_messages(given.messages or (), policy)
    masker.mask_texts(texts)
    return shapes.MaskedText(messages=messages)


@router.post("/restore")
def restore_text(session: Caller, given: shapes.ToRestore) -> shapes.RestoredText:
    """Put the owner's values back. Unlike the proxy, this restores any placeholder that the vault has issued."""
    vault = vault_of(session.workspace, given.owner.strip())
    text = (restore_json if given.is_json else restore)(given.text, vault)
    return shapes.RestoredText(text=text, unrestored=[each.text for each in pieces(given.text, vault) if each.lost])


async def _file(request: Request) -> bytes:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("A form is not taken; send the file itself as the body, as curl's --data-binary does.")
    return await request.body()


_BINARY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@router.post("/import", openapi_extra={"requestBody": _BINARY})
def import_file(
    session: Caller,
    file: Annotated[bytes, Depends(_file)],
    name: Annotated[str, Query(max_length=200, description="The file's name.")] = "upload",
    owner: Annotated[str, Query(max_length=200, description="Whose it is, if the file does not say.")] = "",
    dates: Annotated[str, Query(description="day-first or month-first, if the file does not show it.")] = "",
) -> uploads.Uploaded:
    """Store a file of any known format. The detector then reads it in the background, which /health shows."""
    uploaded = uploads.upload(session, [(name, file)], owner, dates=dates)
    session.runtime.arrived()
    return uploaded


def _request(session: Session, given: shapes.ToForget) -> targets.Request:
    named = given.values, given.messages, given.nodes, given.conversations, given.people
    if not any(named):
        raise InputError('There is nothing to forget; give "values", "people", "messages", "conversations" or "nodes".')
    owner_id = owner_named(session.workspace, given.owner) if given.owner else 0
    request = targets.Request(*named, ticked=None if given.unlabelled else frozenset(), owner_id=owner_id)
    return with_ticks(session.workspace, request, given.tick, given.untick)


@router.post("/forgetting/plan")
def plan(session: Admin, given: shapes.ToForget) -> shapes.Planned:
    """What forgetting would delete and rebuild, here and in each memory system. It needs an admin's token."""
    found = plan_forgetting(session.workspace, _request(session, given))
    matches = [
        shapes.PlannedMatch(
            match=each.match.place,
            owner=each.conversation.owner,
            ticked=each.match.ticked,
            doubt=each.match.doubt,
            text="".join([each.before, each.lead, each.text, each.trail, each.after]),
        )
        for each in quoted_matches(session.workspace, found)
        if each.match.doubt != "owner" or each.match.ticked
    ]
    rows, systems = list(found.rows), systems_preview(session.workspace, found)
    return shapes.Planned(
        digest=found.digest,
        counts=found.counts(),
        rows=rows,
        matches=matches,
        vault_values=found.vault_values,
        systems=[each.record() for each in systems],
    )


@router.post("/forgetting/apply", responses={200: {"model": Receipt}})
def apply(session: Admin, given: Annotated[shapes.ToApply, Body()]) -> dict[str, Any]:
    """Do exactly what the plan with that digest showed, and give the receipt. It needs an admin's token."""
    _, receipt = forget_now(session.workspace, _request(session, given), session.annotator.name, silent, given.digest)
    session.runtime.arrived()
    return receipt.record()


@router.get("/export", response_class=Response, responses={200: _BINARY})
def export_owner(
    session: Admin,
    owner: Annotated[shapes.Owner, Query()],
    format: Annotated[str, Query(description=", ".join([access.ACCESS, *export.EXPORT_FORMATS]))] = access.ACCESS,
) -> Response:
    """All that is held on one owner, as JSON, or their conversations in another format. It needs an admin's token."""
    workspace, owner_id = session.workspace, owner_named(session.workspace, owner)
    if format == access.ACCESS:
        return Response(access.access_file(workspace, owner_id, as_page=False), media_type="application/json")
    data = export.export(workspace, format, workspace.policy, Mode.TYPED, owner_id)
    return Response(data, media_type="application/octet-stream")


@router.get("/receipts", responses={200: {"model": list[Receipt]}})
def receipts(session: Caller) -> list[dict[str, Any]]:
    """Oldest first."""
    return [each.record() for _, each in execution.receipts(session.workspace)]


@router.get("/receipts/{request}", responses={200: {"model": Receipt}})
def receipt(session: Caller, request: int) -> dict[str, Any]:
    return execution.receipt(session.workspace, request).record()


@router.get("/audit")
def audit(session: Reader) -> shapes.Audited:
    """Check the audit log, the memory's references and the blocklist."""
    found = audit_of(session.workspace, silent)
    return shapes.Audited(passed=all(check.passed is not False for check in found.checks), **asdict(found))
