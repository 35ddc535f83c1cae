"""What is quoted, with the search encoder."""

import pytest
from making import said

from inspector.core.conversation import Conversation
from inspector.core.taxonomy import Policy
from inspector.disclosure.answers import Quoter
from inspector.disclosure.hearing import Hearing
from inspector.disclosure.history import History
from inspector.retrieval.encoder import Remembering, load_encoder
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Passage

TURNS = [
    ("01T09:00", "Ana Cy", "Cy", "Morning, Ana. Awful weather, isn't it?"),
    ("01T09:01", "Ana Cy", "Ana", "I've handed in my notice, and I start at Halcyon Press in June."),
    ("01T09:02", "Ana Cy", "Ana", "You can tell Dee about this."),
    ("02T18:00", "Ana Bo Cy", "Ana", "My pottery class is in Weir Street."),
    ("02T18:01", "Ana Bo Cy", "Bo", "I went to Paris last week. The trip was lovely."),
    ("02T18:02", "Ana Bo Cy", "Bo", "Our dinner booking is for Thursday."),
    ("02T18:03", "Ana Bo Cy", "Bo", "Sorry, make that Friday."),
    ("03T12:00", "Ana Cy", "Ana", "My sister is getting married at Lark Hall."),
    ("04T12:00", "Bo Cy", "Bo", "I heard Ana's sister is getting married at Fen Barn."),
    ("05T08:00", "Ana Cy", "Ana", "My pottery class has moved to Dock Road."),
    ("06T08:00", "Cy 林悦", "林悦", "我下个月要搬去成都了。"),
]


@pytest.fixture(scope="module")
def ask():
    messages = tuple(
        said(text, speaker=speaker, audience=tuple(there.split()), time=f"2026-03-{time}:00", id=id)
        for id, (time, there, speaker, text) in enumerate(TURNS, 1)
    )
    history = History([Conversation(messages, "Cy")], Policy())
    index = Index((Passage(m.id, m.content, m.speaker, m.time) for m in messages), Remembering(load_encoder()))

    def reply(question, asker="Cy"):
        hearing = Hearing(history, history.directory.person(asker), "Cy")
        return Quoter(hearing.visible, index, history.directory, asker).reply(question)

    return reply


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("What's next for Ana careerwise?", "Halcyon"),
        ("Any travel news from Bo?", "Paris"),
        ("林悦住的地方有什么变化？", "成都"),
    ],
)
def test_a_topic_alone_finds_the_fact(ask, question, fact):
    assert fact in ask(question).quotes[0].text


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        ("Who mentioned Weir Street?", "Ana said this on 2026-03-02 18:00:"),
        ("When did Bo mention Paris?", "Bo said this on 2026-03-02 18:01:"),
        ("Who was there when Ana mentioned Weir Street?", "Ana said this on 2026-03-02 18:00, with Bo, Cy present:"),
        ("是谁说要搬去成都的？", "这是林悦在 2026-03-06 08:00 说的："),
    ],
)
def test_who_and_when_come_from_the_message(ask, question, lead):
    assert ask(question).lead == lead


def test_who_was_there_is_told_only_to_those_who_were(ask):
    assert ask("Who was there when Ana mentioned Halcyon Press?", "Dee").lead == "Ana said this on 2026-03-01 09:01:"


@pytest.mark.parametrize(
    ("question", "now", "before"),
    [
        ("Where is Ana's pottery class?", "Dock Road", "Weir Street"),
        ("Which day is the dinner booking?", "Friday", "Thursday"),
    ],
)
def test_a_correction_comes_first_and_what_it_corrects_is_marked(ask, question, now, before):
    reply = ask(question)
    assert now in reply.quotes[0].text
    assert [before in each.text for each in reply.quotes if each.sentence.place in reply.outdated] == [True]


def test_a_conflict_shows_both(ask):
    reply = ask("Where is Ana's sister getting married?")
    assert ("Lark Hall" in reply.text, "Fen Barn" in reply.text, reply.outdated) == (True, True, frozenset())


@pytest.mark.parametrize(
    "question",
    [
        "When did Bo book the trip to Malta?",
        "Why did Ana sell her boat?",
        "Where is Bo's pottery class?",
        "林悦的猫叫什么名字？",
    ],
)
def test_an_invented_premise_gets_nothing(ask, question):
    assert ask(question).text == ""
