"""What a request puts on the blocklist, and lifting a block again."""

from collections.abc import Iterator, Mapping

from inspector.core.conversation import ConversationInfo, Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.forgetting.targets import Targets, is_distinctive
from inspector.store.blocks import Block
from inspector.workspace import Workspace

LIFT = "lift"
_UNLABELLED = (
    3  # A message that merely went with its conversation, and held nothing private, has to be this much longer.
)


def blocks_of(
    workspace: Workspace,
    found: Targets,
    messages: Mapping[int, Message],
    conversation_of: Mapping[int, ConversationInfo],
    scope: int,
) -> tuple[Block, ...]:
    """`messages` are those that change, as they are now. The blocks hold for the owner `scope`, or with 0 for all."""
    if found.expired:
        return ()
    blocklist = workspace.blocklist
    blocks = [block for value in sorted(found.values) for block in blocklist.value_blocks(value, scope)]
    people = {blocklist.family(name, scope): person for person in found.people for name in sorted(person.blocked)}
    blocks = [block._replace(means="full name") if block.family in people else block for block in blocks]
    for family, person in people.items():
        for owner_id, form in sorted(person.short_forms):
            blocks += blocklist.short_form_blocks(form, family, owner_id) if owner_id not in person.owners else []
    for id, digest in sorted(_digests(workspace, found, messages, conversation_of)):
        blocks.append(blocklist.message_block(digest, scope and conversation_of[id].owner_id))
    for owner_id in sorted({id for person in found.people for id in person.owners}):
        blocks += [blocklist.message_block(each, scope) for each in workspace.store.traffic.unrecorded(owner_id)]
    for id, ranges in sorted(found.statements.items()):
        content = messages[id].content
        owner_id = 0 if is_distinctive(content) and not scope else conversation_of[id].owner_id
        blocks += [blocklist.statement_block(content[start:end], content, owner_id) for start, end in sorted(ranges)]
    return tuple(dict.fromkeys(blocks))


def _digests(
    workspace: Workspace,
    found: Targets,
    messages: Mapping[int, Message],
    conversation_of: Mapping[int, ConversationInfo],
) -> Iterator[tuple[int, str]]:
    """What each deleted message is known by: its place in its conversation, and its text if that is distinctive."""
    stored, blocklist = workspace.store.conversations, workspace.blocklist
    yield from stored.digests(found.deleted).items()
    yield from stored.other_digests(found.deleted)
    # An export made since an earlier cut holds the same message in other words.
    for conversation_id in {conversation_of[id].id for id in found.deleted}:
        conversation = stored.read(conversation_id)
        as_exported = zip(
            conversation.messages, blocklist.message_digests(conversation.uuid, conversation.messages), strict=True
        )
        yield from ((message.id, digest) for message, digest in as_exported if message.id in found.deleted)
    texts = {id: messages[id].content for id in found.deleted if _is_telling(messages[id], id in found.chosen)}
    # What a surviving message says too, an assistant's stock phrase say, is nobody's own.
    survivors = stored.messages(set(stored.saying(texts.values())) - found.deleted) if texts else []
    common = {fold(message.content) for message in survivors}
    for id, text in texts.items():
        if id in found.chosen or fold(text) not in common:
            yield id, blocklist.content_digest(text)


def _is_telling(message: Message, chosen: bool) -> bool:
    is_private = any(span.level > Level.PL1 for span in message.in_force or ())
    return is_distinctive(message.content, 1 if chosen or is_private else _UNLABELLED)


def lift(workspace: Workspace, value: str, owner_id: int | None) -> int:
    """Let a forgotten value in again, for one owner or with None for anybody. Says how many blocks it had."""
    with workspace.lock:
        workspace.refuse_while_forgetting()
        families = sorted(workspace.blocklist.families_of(value.strip(), owner_id))
        if not families:
            if owner_id is not None and workspace.blocklist.families_of(value.strip(), None):
                raise InputError("That value has no block for that owner alone; leave out --owner to lift all it has.")
            raise InputError("That value is not blocked; give it as it was forgotten.")
        workspace.log.append(0, LIFT, families=families)
        remove(workspace, families)
    return len(families)


def remove(workspace: Workspace, families: list[str]) -> None:
    with workspace.writing():
        workspace.store.blocks.lift(families)
        workspace.blocklist.reload()
