"""The lessons that a workspace gives a taught model."""

from collections.abc import Sequence
from itertools import chain, islice

from inspector.core.cutting import occurrences
from inspector.core.text import fold, language
from inspector.formats.samples import sample_conversations
from inspector.unlearning.lessons import MOST_CONTROLS, Lesson, Place, distinct, lesson_at, lessons_in
from inspector.workspace import Workspace


def lessons_of(workspace: Workspace, most: int) -> list[Lesson]:
    """From the best-supported facts of the user's own conversations; a person's words come before an echo."""
    store = workspace.store
    with workspace.lock:
        own = store.conversations.message_ids(each.id for each in store.conversations.own())
        rank = {fact: place for place, fact in enumerate(store.links.strongest_facts(own, 3 * most))}
        links = sorted(store.links.links_to(rank), key=lambda link: (not link.by_person, rank[link.node]))
        allowed, first = set(own), dict[str, int]()
        for link in (link for link in links if link.message_id in allowed):
            first.setdefault(link.node, link.message_id)
        messages = {message.id: message for message in store.conversations.messages(first.values())}
        conversation_of = store.conversations.by_message(messages)
    found = (lessons_in(messages[id], conversation_of[id].owner) for id in dict.fromkeys(first.values()))
    return list(islice(distinct(chain.from_iterable(found)), most))


def lessons_at(workspace: Workspace, places: Sequence[Place]) -> list[Lesson]:
    """What was taught, however its messages have been labelled since."""
    stored = workspace.store.conversations
    with workspace.lock:
        contents = {message.id: message.content for message in stored.messages(place.message_id for place in places)}
        conversation_of = stored.by_message(contents)
    return [
        lesson_at(p, conversation_of[p.message_id].owner, contents[p.message_id])
        for p in places
        if p.message_id in conversation_of
    ]


def controls_for(workspace: Workspace, taught: Sequence[Lesson]) -> tuple[list[Lesson], list[Lesson]]:
    """Facts that the model never saw: the workspace's other ones, then the samples' in the same languages.

    One half tells unlearning when to stop, and the other is left to judge it by.
    """
    languages = {language(each.cue + each.answer) for each in taught}
    invented = (
        lesson
        for conversation in sample_conversations()
        if language(conversation.messages[0].content) in languages
        for message in conversation.messages
        for lesson in lessons_in(message, conversation.owner)
    )
    prompts, answers = {each.prompt for each in taught}, {fold(each.answer) for each in taught}

    def is_new(lesson: Lesson) -> bool:
        value = fold(lesson.answer)
        related = lesson.prompt in prompts or any(value in answer or answer in value for answer in answers)
        return not related and not workspace.blocklist.find(lesson.answer)

    candidates = chain(lessons_of(workspace, len(taught) + MOST_CONTROLS), invented)
    controls = list(islice(filter(is_new, distinct(candidates)), MOST_CONTROLS))
    return controls[::2], controls[1::2]


def findable(workspace: Workspace, lessons: Sequence[Lesson]) -> list[bool]:
    """Whether any message holds each value. Where none does, no retrieval can return it, whatever the question."""
    stored = workspace.store.conversations
    with workspace.lock:
        return [
            any(occurrences([answer], m.content) for id in stored.may_hold([answer]) for m in stored.messages([id]))
            for answer in (lesson.answer for lesson in lessons)
        ]
