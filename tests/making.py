"""Short ways to make conversations in tests."""

import json
import re
import time

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import TYPES
from inspector.forgetting.audit import audit
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.masking.mask import Mode
from inspector.service.ingest import store


def said(marked, role="user", **fields):
    """A labelled message, from text such as "Call {Phone Number|555 0100}"."""
    text, spans = "", []
    for plain, type, value in re.findall(r"([^{]*)(?:\{([^|}]+)\|([^}]*)\})?", marked):
        text += plain
        if type:
            spans.append(Span(len(text), len(text) + len(value), type, TYPES[type].level))
            text += value
    return Message(role, text, labels=tuple(spans), **fields)


def keep(workspace, *messages, owner="Ana Ruiz", uuid=""):
    """Store a conversation of messages or marked texts, and give it back as stored."""
    made = tuple(said(each) if isinstance(each, str) else each for each in messages)
    [id] = store(workspace, [Conversation(made, owner, "Chat", uuid)], "tester").ids
    return workspace.store.conversations.read(id)


def cloud(workspace, conversation_id):
    stored = workspace.store.conversations
    owner_id, messages = stored.info(conversation_id).owner_id, stored.read(conversation_id).messages
    return [each.text() for each in workspace.mask(owner_id, messages, workspace.policy, Mode.TYPED)]


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def until(condition):
    """Wait for background work."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def forgotten(workspace, **request):
    """Apply a request, see that neither its receipt nor the audit has a failed check, and give its plan."""
    plan = plan_forgetting(workspace, Request(**request))
    receipt = forget(workspace, plan.request, plan.digest)
    assert [check for check in (*receipt.checks, *audit(workspace)) if check.passed is False] == []
    return plan
