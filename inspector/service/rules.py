"""Reviewers' corrections of the disclosure rules that are read from a message."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from inspector.core.errors import InputError
from inspector.core.taxonomy import topics_of
from inspector.disclosure.rules import Rule
from inspector.service.session import Session
from inspector.workspace import Workspace


def correct_rules(workspace: Workspace, message_id: int, rules: Sequence[Rule], author: str) -> None:
    """From now on, these are the rules that the message gives."""
    stored = workspace.store.conversations
    cut = partial(workspace.blocklist.cut_name, owner_id=stored.message(message_id)[1].owner_id)
    tidy = []
    for rule in rules:
        who, words = (tuple(cut(text.strip()) for text in each if text.strip()) for each in (rule.who, rule.words))
        if set(rule.topics).difference(topics_of(workspace.policy.types)) or rule.sentence < 0:
            raise InputError("The rule names an unknown topic or sentence; reload the page.")
        if any(len(word) < 2 for word in words):
            raise InputError("A single character would match everywhere; give whole words.")
        if rule.extent == "named" and not (rule.topics or words):
            raise InputError("The rule is about nothing; tick a topic, give words, or choose what was just said.")
        if rule.kind == "only" and not who:
            raise InputError("The rule limits nobody; name a person or a role.")
        if rule.kind == "delete" and rule.extent == "all":
            raise InputError("A rule cannot delete everything; forget the conversation on the Memory tab.")
        tidy.append(replace(rule, who=who, words=words))
    with workspace.writing():
        if not stored.messages([message_id]):
            raise InputError("That message is not in the workspace; choose another.")
        workspace.store.corrections.put(message_id, tidy, author, stored.holding)


def correct(session: Session, message: int, rules: Annotated[list[Rule], Field(max_length=50)]) -> None:
    session.refuse_blind()
    correct_rules(session.workspace, message, rules, session.annotator.name)


def restore(session: Session, message: int) -> None:
    """Go back to the rules that are read from the message."""
    session.workspace.store.corrections.remove(message)


def remove_kept(session: Session, id: int) -> None:
    """End a rule of the open memory whose sentence was forgotten."""
    session.refuse_blind()
    table, info = session.workspace.store.kept_rules, session.conversation
    with session.workspace.writing():
        if id not in (rule.id for rule in table.of(info.owner_id, info.sample).rules):
            raise InputError("That rule is no longer in this memory; reload the page.")
        table.remove([id])


def corrected_messages(workspace: Workspace) -> set[int]:
    return set(workspace.store.corrections.all())
