"""Masking a request for the cloud. Every placeholder in it has been saved before it is given out."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from inspector.core.errors import InputError, NotAllowedError
from inspector.core.matcher import letters, telltales
from inspector.core.taxonomy import POLICY_FILE, Level, Policy
from inspector.core.text import well_formed
from inspector.core.words import Phrase
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.masking.mask import Mode
from inspector.masking.placeholders import LITERAL, Placeholder
from inspector.masking.wire.draft import Draft, draft, labelled_values
from inspector.masking.wire.reply import Reply, Sent
from inspector.masking.wire.request import Request
from inspector.masking.wire.texts import Text
from inspector.service.detectors import DetectorChoice
from inspector.service.lists import follow_policy
from inspector.service.traffic.exchange import Exchange, Sending
from inspector.service.traffic.reading import Reading
from inspector.workspace import Workspace
from inspector.workspace.traffic import Bodies, SeenText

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


def mask_request(
    workspace: Workspace, choice: DetectorChoice, request: Request, owner: str, policy: Policy
) -> Exchange:
    """Mask the request in place. If this raises, nothing of it may be sent."""
    owner, texts = well_formed(owner), request.texts.found
    _check(request, owner, policy)
    detector = choice.at_full_strength()
    while True:
        with workspace.lock:
            forgettings, reading = workspace.forgettings, Reading(workspace, detector, owner, texts)
        reading.detect()
        with workspace.lock:
            if forgettings != workspace.forgettings:
                continue
            line, seen = reading.line, reading.finish()
            vault, known = workspace.vault(line.owner_id), workspace.known(line.owner_id)
            with workspace.issuing(line.owner_id) as learn:
                for each in seen:
                    if each.is_new and each.drafted_for[:2] != (_rules_of(policy), known):
                        vault.reserve(each.message.content)
                        learn(labelled_values(each.message, policy))
                drafts = _drafts(workspace, line.owner_id, texts, seen, policy)
                results = [each.masked(vault, Mode.TYPED) for each in drafts]
            named = (line.note(workspace.blocklist.digest("handle", handle)) or () for handle in request.handles)
            kept = [Placeholder(*key) for keys in named for key in keys]
            kept += (p for text, each in zip(texts, drafts, strict=True) if not text.place.inert for p in each.kept)
            sent = Sent(
                vault.scanner, {entry.placeholder.key: entry for entry in filter(None, map(vault.lookup, kept))}
            )
            break
    hidden, sendings = Counter[Level](), []
    for text, each, drafted, digest, (masked, entries) in zip(
        texts, seen, drafts, reading.digests, results, strict=True
    ):
        text.set_content(masked.text())
        for span, entry in zip(masked.spans, entries, strict=True):
            key = entry.placeholder.key
            sent.entries[key] = entry
            sent.numbers.update([key] * (span.start in drafted.numbers))
            hidden[span.level] += span.type != LITERAL
        if text.place.kind == "turn":
            sendings.append(Sending("" if each.is_blocked else digest, masked))
    request.hash_ids(partial(workspace.blocklist.digest, "upstream"))
    if policy.proxy.instruction:
        request.add_instruction()
    body = json.dumps(request.body, ensure_ascii=False).encode(errors="backslashreplace")
    clear, reply = Counter(span.level for each in drafts for span in each.clear), Reply(request, sent)
    bodies = Bodies(body, bytearray())
    return Exchange(
        workspace,
        owner,
        line,
        policy,
        detector.name,
        reply,
        bodies,
        reading.turns,
        sendings,
        hidden,
        clear,
        forgettings,
    )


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
    workspace: Workspace, owner_id: int, texts: Sequence[Text], seen: Sequence[SeenText], policy: Policy
) -> list[Draft]:
    """A text is searched again only if the policy has changed, or if it may hold a value that has."""
    known, vault, drafts = workspace.known(owner_id), workspace.vault(owner_id), []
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
