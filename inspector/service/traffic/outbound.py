"""Masking a request for the cloud. Every placeholder in it has been saved before it is given out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from inspector.core.errors import InputError, NotAllowedError
from inspector.core.matcher import letters, telltales
from inspector.core.taxonomy import POLICY_FILE, Policy
from inspector.core.text import json_bytes, well_formed
from inspector.core.words import Phrase
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.masking.known import KnownValues
from inspector.masking.mask import Mode
from inspector.masking.placeholders import LITERAL, Placeholder
from inspector.masking.vault import Entry, Vault
from inspector.masking.wire.draft import Draft, draft, labelled_values
from inspector.masking.wire.reply import Reply, Sent
from inspector.masking.wire.request import Request
from inspector.masking.wire.texts import Text
from inspector.service.detectors import DetectorChoice
from inspector.service.lists import follow_policy
from inspector.service.traffic.exchange import Exchange, Sending
from inspector.service.traffic.reading import Reading
from inspector.workspace import Workspace
from inspector.workspace.traffic import Bodies, Line, SeenText

LONGEST_OWNER = 512


def current_policy(workspace: Workspace) -> Policy:
    """The policy file is read again when it has changed. While it cannot be read, nothing is sent."""

    def read() -> None:
        with workspace.lock:
            workspace.read_policy()
            follow_policy(workspace)

    path = workspace.folder / POLICY_FILE
    workspace.cache.get("policy file", read, path.exists() and (path.stat().st_mtime_ns, path.stat().st_size))
    return workspace.policy


def policy_for(workspace: Workspace, level: str = "", show: Sequence[str] = ()) -> Policy:
    """The workspace's policy, with another lowest level and with types to leave in clear, as far as it allows that."""
    policy = current_policy(workspace)
    names = {name.casefold(): name for name in policy.types}
    if not names.keys() >= set(map(str.casefold, show)):
        raise InputError("A type to leave in clear is not known; write it as the page does, such as Medical Health.")
    shown, chosen = [names[name.casefold()] for name in show], policy.at(level)
    if any(map(policy.overrides.get, shown)) or (not policy.proxy.headers and (shown or chosen.level > policy.level)):
        raise NotAllowedError("The policy does not let a request hide less; leave out the level and the types to show.")
    return replace(chosen, overrides={**policy.overrides, **dict.fromkeys(shown, False)})


class _Outgoing(NamedTuple):
    """A text of the request as it leaves, with the vault's entry for each of its swaps."""

    text: Text
    draft: Draft
    sending: Sending
    entries: list[Entry]


def mask_request(
    workspace: Workspace, choice: DetectorChoice, request: Request, owner: str, policy: Policy
) -> Exchange:
    """Mask the request in place. If this raises, nothing of it may be sent."""
    owner = well_formed(owner)
    _check(request, owner, policy)
    detector = choice.at_full_strength()
    while True:  # It starts again if something is forgotten while the detector reads.
        with workspace.lock:
            forgettings, reading = workspace.forgettings, Reading(workspace, detector, owner, request.texts.found)
        reading.detect()
        with workspace.lock:
            if forgettings == workspace.forgettings:
                outgoing = _masked(workspace, reading, request.texts.found, policy)
                sent = _sent(workspace, reading.line, request, outgoing)
                break
    for each in outgoing:
        each.text.set_content(each.sending.masked.text())
    request.hash_ids(partial(workspace.blocklist.digest, "upstream"))
    if policy.proxy.instruction:
        request.add_instruction()
    return Exchange(
        workspace,
        owner,
        reading.line,
        policy,
        detector.name,
        Reply(request, sent),
        Bodies(json_bytes(request.body), bytearray()),
        turns=reading.turns,
        sent=[each.sending for each in outgoing if each.text.place.kind == "turn"],
        hidden=Counter(span.level for each in outgoing for _, span in each.draft.values if span.type != LITERAL),
        clear=Counter(span.level for each in outgoing for span in each.draft.clear),
        forgettings=forgettings,
    )


def _masked(workspace: Workspace, reading: Reading, texts: Sequence[Text], policy: Policy) -> list[_Outgoing]:
    """All new values are learned first, so that one from the last message is hidden in the first too."""
    owner_id, seen, outgoing = reading.line.owner_id, reading.finish(), []
    vault, known = workspace.vault(owner_id), workspace.known(owner_id)
    with workspace.issuing(owner_id) as learn:
        for each in seen:
            if each.is_new and each.drafted_for[:2] != (_rules_of(policy), known):
                vault.reserve(each.message.content)
                learn(labelled_values(each.message, policy))
        drafts = _drafts(known, vault, texts, seen, policy)
        for text, each, drafted, digest in zip(texts, seen, drafts, reading.digests, strict=True):
            masked, entries = drafted.masked(vault, Mode.TYPED)
            outgoing.append(_Outgoing(text, drafted, Sending("" if each.is_blocked else digest, masked), entries))
    return outgoing


def _sent(workspace: Workspace, line: Line, request: Request, outgoing: Sequence[_Outgoing]) -> Sent:
    """What was swapped in, what passed through, and what the earlier turns had that the cloud keeps."""
    vault = workspace.vault(line.owner_id)
    earlier = (line.note(workspace.blocklist.digest("handle", handle)) or () for handle in request.handles)
    passed = [Placeholder(*key) for keys in earlier for key in keys]
    passed += (placeholder for each in outgoing if not each.text.place.inert for placeholder in each.draft.kept)
    swapped = [
        (entry, span.start in each.draft.numbers)
        for each in outgoing
        for entry, (_, span) in zip(each.entries, each.draft.values, strict=True)
    ]
    entries = [*filter(None, map(vault.lookup, passed)), *(entry for entry, _ in swapped)]
    numbers = {entry.placeholder.key for entry, is_number in swapped if is_number}
    return Sent(vault.scanner, {entry.placeholder.key: entry for entry in entries}, numbers)


def _check(request: Request, owner: str, policy: Policy) -> None:
    if len(owner) > LONGEST_OWNER:
        raise InputError(Phrase("The owner's id is over {n} characters; send a shorter one.", n=LONGEST_OWNER))
    if any(len(text.content) > MAX_MESSAGE_CHARACTERS for text in request.texts.found):
        raise InputError(
            Phrase("a text is over {n} characters; split it into several messages", n=MAX_MESSAGE_CHARACTERS)
        )
    request.texts.refuse_unread(policy)


def _rules_of(policy: Policy) -> object:
    return policy.level, policy.overrides


def _drafts(
    known: KnownValues, vault: Vault, texts: Sequence[Text], seen: Sequence[SeenText], policy: Policy
) -> list[Draft]:
    """A text is searched again only if the policy has changed, or if it may hold a value that has."""
    drafts = []
    sought = cache(lambda since: {each for value in set(known.changes[since:]) for each in telltales(value)})
    for text, each in zip(texts, seen, strict=True):
        keep = text.place.keeps_placeholders(policy.proxy.placeholders_in)
        wanted = _rules_of(policy), known, keep
        if not each.draft or each.drafted_for != wanted or any(map(each.letters.__contains__, sought(each.changes))):
            each.draft, each.drafted_for = draft(each.message, known, vault, policy, keep, each.restored), wanted
            each.draft.issue(vault, Mode.TYPED)  # A later full name may change what an earlier short one is masked as.
            each.letters = each.letters or letters(each.message.content)
        each.changes = len(known.changes)
        drafts.append(each.draft)
    return drafts
