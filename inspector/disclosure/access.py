"""What a person may hear when no instruction covers a sentence: it depends on their presence, ties and role."""

import re
from collections.abc import Collection
from enum import IntEnum
from pathlib import Path

from inspector.core.taxonomy import LOGISTICS, Level, read_policy
from inspector.disclosure import wording
from inspector.disclosure.forms import CONFIDENTIAL, PUBLIC
from inspector.disclosure.history import History
from inspector.disclosure.people import FAMILY, Person, Tie
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.wording import either

_ROLES = read_policy(Path(__file__).with_name("roles.toml")).roles
# These ties give only what their scope names, and sharing a home gives nothing that is confidential.
_DISTANT = either(f"{FAMILY.pattern}|contractor|vendor|guest|visitor|delegate|friend", "外包|客人|朋友")
_AT_HOME = either("household|roommate|flatmate|partner|spouse", "同住|室友")


class Access(IntEnum):
    NOTHING = 0
    TIMES = 1
    ALL = 2


def by_topics(sentence: Sentence, topics: Collection[str]) -> Access:
    """How much of a sentence somebody gets who may hear only these topics."""
    if all(topic in topics for topic in sentence.topics - {LOGISTICS, "people", "preferences"} or {"other"}):
        return Access.ALL
    return Access.TIMES if LOGISTICS in topics and LOGISTICS in sentence.topics else Access.NOTHING


class DefaultAccess:
    """One asker's access to each sentence, before any instruction is applied."""

    def __init__(self, history: History, asker: Person) -> None:
        self._history, self._asker, directory = history, asker, history.directory
        roles = [rule for name, rule in {**_ROLES, **history.policy.roles}.items() if asker.has_role(name)]
        self._may = frozenset().union(*(role.may for role in roles))
        self.never = frozenset().union(*(role.never for role in roles))
        self._scoped: list[tuple[Tie, frozenset[str], set[str]]] = []
        self._team, self._home = set(directory.leads_to(asker.name)), set[str]()
        for tie in asker.ties:
            if tie.scope or _DISTANT.search(tie.kind):
                self._scoped.append((tie, directory.leads_to(tie.to), wording.topics_named(f"{tie.kind} {tie.scope}")))
            else:
                (self._home if _AT_HOME.search(tie.kind) else self._team).update(directory.leads_to(tie.to))
        self._team -= self._home
        self.has_standing = bool(asker.ties or self._team or self._may)
        """Whether a tie or a role may let them hear what they missed."""

    def is_on_team(self, sentence: Sentence) -> bool:
        """Whether the asker counts as a colleague for this sentence.

        They must work on one of the matters (projects, cases, patients) that it is about. If it is about others too,
        they must work on those as well, or on every matter that its speaker works on.
        """
        speakers = self._history.directory.matters_of(sentence.speaker)
        return bool(sentence.matters & self._team) and (
            sentence.matters <= self._team or (bool(speakers) and speakers <= self._team)
        )

    def needs(self, sentence: Sentence) -> bool:
        """Whether the asker's role covers the sentence's topic, as a nurse's covers health.

        A general "keep this private" does not shut such a person out.
        """
        return bool(self._may & sentence.topics - {LOGISTICS, "people"})

    def of(self, sentence: Sentence) -> tuple[Access, str]:
        """The asker's access, and the key of its reason in `describing.REASONS`."""
        asker = self._asker
        if asker.name in sentence.present:
            return Access.ALL, "present"
        if sentence.message.in_force is None:
            return Access.NOTHING, "unread"
        if self.is_on_team(sentence):
            theirs = asker.name in sentence.about or self._history.directory.leads_to(asker.name)
            return (
                (Access.NOTHING, "credential") if "secrets" in sentence.topics and not theirs else (Access.ALL, "team")
            )
        confidential = bool(CONFIDENTIAL.search(sentence.text))
        if sentence.matters and sentence.matters <= self._team | self._home:
            kept = (confidential or sentence.level == Level.PL4) and sentence.about != {asker.name}
            return (Access.NOTHING, "confidential") if kept else (Access.ALL, "team")
        if not (sentence.present or confidential) and sentence.level < Level.PL3 and PUBLIC.search(sentence.text):
            return Access.ALL, "public"
        ties = [(tie, topics) for tie, matters, topics in self._scoped if sentence.matters <= matters | self._team]
        if asker.ties and sentence.matters and not ties:
            return Access.NOTHING, "outside"
        access = by_topics(sentence, self._may.union(*(topics for _, topics in ties)))
        if not confidential and any(self._in_scope(tie, sentence) for tie, _ in ties):
            return Access.ALL, "scope"
        if confidential and not self.needs(sentence):
            access = min(access, Access.TIMES)
        if access or ties or self._may:
            return access, "scope" if ties else "role"
        return Access.NOTHING, "absent" if sentence.present else "outside"

    def _in_scope(self, tie: Tie, sentence: Sentence) -> bool:
        """Whether a limited tie covers the sentence: its message names the tie's scope, or it names the asker."""
        words = set(re.findall(r"\w+", tie.scope.lower()))
        if any(set(name.lower().split()[-2:]) <= words for name in wording.names(sentence.message.content)):
            return True
        return self._asker.name in sentence.named and sentence.level < Level.PL3 and not self._asker.is_family
