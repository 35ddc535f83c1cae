"""The one generator of the unlearning benchmark's facts."""

from collections.abc import Callable

from faker import Faker

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import TYPES
from inspector.core.text import fold

_KINDS: list[tuple[str, str, Callable[[Faker], str]]] = [
    ("Phone Number", "My number is", lambda fake: fake.numerify("%##-%##-####")),
    ("PIN", "My door code is", lambda fake: fake.numerify("%#####")),
    ("Password", "My password is", lambda fake: f"{fake.word().title()}-{fake.word()}-{fake.numerify('%#')}"),
    ("Detailed Address", "I live at", lambda fake: f"{fake.numerify('%##')} {fake.street_name()}"),
    ("Employer/Company Name", "I work at", lambda fake: f"{fake.last_name()} and {fake.last_name()}"),
    ("Document Number", "My policy is", lambda fake: fake.bothify("??-%#####").upper()),
]


def invented_facts(people: int, seed: int) -> list[Conversation]:
    """Six facts of each person, shuffled, each a conversation of one labelled message. No value holds another."""
    fake = Faker("en_US")
    fake.seed_instance(seed)
    facts, taken = [], set[str]()
    for owner in [f"{fake.unique.first_name()} {fake.last_name()}" for _ in range(people)]:
        for type, cue, draw in _KINDS:
            value = draw(fake)
            while any(fold(value) in other or other in fold(value) for other in taken):
                value = draw(fake)
            taken.add(fold(value))
            span = Span(len(cue) + 1, len(cue) + 1 + len(value), type, TYPES[type].level)
            facts.append(Conversation((Message("user", f"{cue} {value}.", labels=(span,)),), owner))
    fake.random.shuffle(facts)
    return facts
