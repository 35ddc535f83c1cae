"""The statements in one message that are worth remembering, keyed so that those which say the same thing merge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inspector.conversation import Message, Span
from inspector.memory.clauses import PERSON, VALUE, Clause, clauses, excerpt, size
from inspector.memory.values import IDENTIFIERS, RELATION, RELATIONS, canonical, gist, person, plain, topic
from inspector.taxonomy import Level

_FORGOTTEN = "[forgotten]"
_PEOPLE = frozenset({"Real Name", "Relationship Info", "Third-Party Identifiable Info"})
_ONLY_ONE = frozenset({"mother", "father", "wife", "husband", "partner"})
_NEAR = 120  # how far from a value a cue is looked for, which keeps the time linear

_SELF = r"\b(?:i|me|my|we|our|you|your)\b|[我你您]"
_SOMEBODY = (
    rf"(?:(?:\b(?:my|your|our) (?:\w+ )?|[我你您]们?的?|(?<![a-z] ))(?P<relation>{RELATION})[ ,]{{0,2}}(?P<called>{PERSON}*)"
    rf"|(?:(?:my|your|dr\.?) |[我你您]的?)?(?P<name>{PERSON}+)|(?P<unknown>\[forgotten]|\bs?he\b|\bhis\b|\bher\b|[他她]))"
)
_LEAD = r"[\W_]{0,6}?(?:(?:and|but|so|because|while|also|now|then|since|yes|actually|recently) |但是?|而且?|因为|不过|另外|现在|最近|其实|今天|昨天)*"
_SUBJECT = re.compile(_LEAD + _SOMEBODY)
_POSSESSOR = re.compile(rf"{_SOMEBODY}(?:['’]s |的)(?:[a-z]+ ){{0,4}}[^\sa-z,，]{{0,8}}[ :*]{{0,3}}$")
_MINE = re.compile(_SELF)
_YOURS = re.compile(r"\byour (?:\S+ ){0,3}\W{0,3}$|[你您][^，,]{0,5}的[^，,]{0,5}$")
_SUPPOSED = re.compile(
    r"\b(?:should|could|might|may|would|try|consider|recommend|suggest|avoid|if|such as|for example)\b"
    r"|建议|可以|可能|应该|不妨|避免|如果|假如|例如|比如|一旦|以免|防止"
)
_COURTESY = re.compile(
    r"\b(?:thanks?|hi|hello|hey|dear|regards|sincerely|good (?:morning|evening|night))\b|谢|[你您]好|晚安"
)
_ENDED_BEFORE = re.compile(
    r"(?:\b(?:stopped|quit|discontinued|no longer|used to|gave up|came off|paid off|cancell?ed|closed|sold|left|old|former"
    r"|previous|moved out|recovered)(?: (?:tak|us|hav|liv|work|ow)(?:e|ing)?| (?:my|your|the|at|in|on|of|from|as|for))* "
    r"|(?:停用|停掉|停了|停止|不再|戒掉|戒了|还清|结清|注销|取消|卖掉|搬离|辞去)(?:[了掉我你的吃用住在]|服用|使用)* ?)$"
)
_ENDED_INSIDE = re.compile(r"(?:stopp|discontinu|paid off|no longer|former|已?(?:停用|停止|还清|结清|戒))")
_ENDED_AFTER = re.compile(
    r" (?:is|was|are|were|has been|have been) (?:now |fully )?(?:gone|paid off|cancell?ed|closed|revoked|discontinued|no longer)"
    r"| ?(?:我|已经?|也|都|彻底|终于)*(?:停了|停掉|停用|戒了|好了|痊愈|还清|结清|注销|作废|不吃了|不用了)"
)
_DENIED = re.compile(
    r"(?:(?:\bnot|n['’]t|\bnever)(?: (?:have|had|take|taken|taking|use|live|work|owe|got|been|diagnosed))?"
    r"(?: (?:an?|any|on|at|in|with|for))? |\b(?:no|without) |(?<!有)(?:没有?|不是|不|从未|并无)(?:得过?|患|吃过?|服用|住在)? ?)$"
)
_DISLIKE = re.compile(
    r"\b(?:hate|dislike|detest|avoid|never|not|no longer)|n['’]t\b|讨厌|不太?(?:喜欢|爱|吃|喝)|受不了"
)
# Plain statements about a life, by topic. They start a clause, after "I" or a relative.
_LIFE = {
    "work": r"work(?:s|ed|ing)? (?:at|for|as|in|from|nights?|part|full|remote)|teach(?:es)? |stud(?:y|ies|ied|ying) "
    r"|graduated|retired|(?:quit|lost|started|got) (?:my|a|h\w\w) (?:new )?job|在\w{2,14}(?:工作|上班|任教|读书|上学)|毕业|退休|辞职|上夜班",
    "places": r"(?:live[sd]?|living|grew up|born) (?:in|at|with|near|alone)|mov(?:ed|ing) (?:to|in)|住在|搬[到去来]|来自|老家",
    "health": r"allergic|pregnant|diagnosed|suffers? from|对\w{1,8}过敏|怀孕|确诊|患有|住院",
    "preferences": r"(?:love|enjoy|prefer|hate|dislike)s? (?!you|it\b|th[aie]\w|how|to hear)|vegetarian|vegan|不?喜欢(?![你这那])|讨厌|吃素",
    "people": r"(?:got )?(?:married|divorced|engaged to)|passed away|ha(?:ve|s) \w+ (?:kids|child|son|daughter|brother|sister)"
    r"|结婚|离婚|去世|有[一两三]?个(?:孩子|儿子|女儿)",
    "other": r"(?:own|drive|play|speak|volunteer|practi[sc]e|coach)s? |bought|adopted|ha(?:ve|s) \w+ (?:dog|cat)"
    r"|(?<=m )an? (?!bit|little|lot)|是一[名位]|养了|买了|每(?:天|周|晚)",
}
_LIFE_FACT = re.compile(
    rf"{_LEAD}(?:{_SOMEBODY}|\b(?:i|we)\b|我们?)(?:['’](?:m|ve))? ?"
    r"(?:(?:am|is|was|have|has|been|just|also|still|now|recently|currently|usually|really|no longer|don['’]t|not|used to) "
    r"|[也还都刚很就]|已经|现在|目前|最近|一直|平时|去年|今年|上个?[月周]|不再)*"
    f"(?:{'|'.join(f'(?P<{name}>{cue})' for name, cue in _LIFE.items())})"
)
_NO_LONGER = re.compile(r"no longer|n['’]t|\bnot\b|used to|不再")


@dataclass(frozen=True, slots=True)
class Mention:
    """A label in a statement. `entity` is a key that the spellings of one person, place or value share."""

    start: int
    end: int
    type: str
    level: Level
    entity: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A clause and the labels in it, the main one first. Statements with one `fact` key say the same thing."""

    start: int
    end: int
    fact: str
    topic: str
    mentions: tuple[Mention, ...]


def statements(message: Message, spans: Sequence[Span], owner: str) -> list[Statement]:
    """What a message says about whom, at most once for each fact. It depends on no other message."""
    if message.role == "system":
        return []
    found: dict[str, Statement] = {}
    for statement in _Reading(message, spans, owner).statements():
        found.setdefault(statement.fact, statement)
    return list(found.values())


class _Reading:
    """One message, with its labels blanked so that cues are read only around them."""

    def __init__(self, message: Message, spans: Sequence[Span], owner: str) -> None:
        self.content, self.role = message.content, message.role
        self.known = [person(plain(name))[1] for name in (message.role == "user" and message.speaker, owner) if name]
        self.speaker = "".join(self.known[0]) if self.known else ""
        labels = sorted({span.label for span in spans}, key=lambda label: (label[0], -label[1], label[2:]))
        self.mentions = [
            Mention(start, end, type, level, self.entity(type, text))
            for start, end, type, level in labels
            if (text := plain(self.content[start : min(end, start + 4000)]).strip())
        ]
        self.starts = [mention.start for mention in self.mentions]
        # Labels that overlap are one block, for which the first and outermost speaks.
        self.blocks: list[tuple[Mention, int]] = []
        for mention in self.mentions:
            if self.blocks and mention.start < self.blocks[-1][1]:
                self.blocks[-1] = self.blocks[-1][0], max(mention.end, self.blocks[-1][1])
            else:
                self.blocks.append((mention, mention.end))
        pieces, at = [], 0
        for main, end in self.blocks:
            pieces += self.content[at : main.start], (PERSON if main.type in _PEOPLE else VALUE) * (end - main.start)
            at = end
        self.blanked = "".join([*pieces, self.content[at:]])
        self.lower = self.blanked.replace("İ", "i").lower()  # the one letter whose lower case is longer

    def entity(self, type: str, text: str) -> str:
        if type not in _PEOPLE:
            return ":".join(canonical(type, text))
        relation, name = person(text)
        if name and not relation:
            name = next((known for known in self.known if set(name) <= set(known)), name)
        return f"person:{''.join(name) or f'{self.speaker}/{relation}'}"

    def statements(self) -> Iterator[Statement]:
        if not self.blocks and self.role != "user":
            return
        parts = list(clauses(self.blanked))
        places = [main.start for main, _ in self.blocks]
        for index, part in enumerate(parts):
            blocks = self.blocks[bisect_left(places, part.start) : bisect_left(places, part.end)]
            said = False
            for main, end in blocks:
                if main.type not in _PEOPLE and (fact := self.about_value(part, main, end)):
                    said = True
                    yield self.statement(*excerpt(self.blanked, parts, index, main.start, end), fact, main)
                elif main.type in _PEOPLE:
                    yield from self.about_person(part, main, end)
            if not said and self.role == "user" and (told := self.about_life(part)):
                start, end = excerpt(self.blanked, [part], 0, part.end - 1, part.end)
                yield Statement(start, end, *told, self.inside(start, end))

    def inside(self, start: int, end: int) -> tuple[Mention, ...]:
        return tuple(self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)])

    def statement(self, start: int, end: int, fact: str, main: Mention) -> Statement:
        others = (mention for mention in self.inside(start, end) if mention is not main)
        return Statement(start, end, fact, topic(main.type), (main, *others))

    def about_value(self, part: Clause, main: Mention, end: int) -> str:
        """The key of what a clause says of a value, or nothing if it is advice or a general question."""
        kind = main.entity.partition(":")[0]
        start = max(part.start, main.start - _NEAR)
        before, text = self.lower[start : main.start], plain(self.content[main.start : main.end])
        if not gist(text.replace(_FORGOTTEN, "")) and _FORGOTTEN in text:
            return ""
        subject = self.subject(start, main.start)
        if kind not in IDENTIFIERS and subject == self.speaker:
            sentence = self.lower[max(part.sentence, main.start - _NEAR) : min(part.end, end + _NEAR)]
            if part.asks and not _MINE.search(sentence + text):
                return ""
            if self.role == "assistant" and _SUPPOSED.search(before) and not _YOURS.search(before):
                return ""
        if kind == "preferences":
            stance = "dislikes" if _DISLIKE.search(before[-24:] + text) else ""
        elif _ENDED_BEFORE.search(before[-40:]) or _ENDED_INSIDE.match(text) or _ENDED_AFTER.match(self.lower, end):
            stance = "ended"
        else:
            stance = "denied" if _DENIED.search(before[-24:]) else ""
        return f"{subject}|{main.entity}|{stance}"

    def about_person(self, part: Clause, main: Mention, end: int) -> Iterator[Statement]:
        """Who somebody is: a name beside a relation, or the speaker's own."""
        start = max(part.start, main.start - 30)
        before = self.lower[start : main.start]
        relation, name = person(plain(self.content[main.start : main.end]))
        found = _INTRODUCTION.search(before)
        if found:
            relation = relation or RELATIONS.get(found["relation"], "")
        if name and (relation or (found and found["self"])):
            left = start + found.start() if found else main.start
            yield self.statement(left, end, f"{self.speaker}|{relation or 'name'}|{main.entity}", main)

    def about_life(self, part: Clause) -> tuple[str, str] | None:
        """The key and topic of a clause that tells of somebody's life without a labelled value."""
        if part.asks or part.end - part.start > _NEAR:
            return None
        found = _LIFE_FACT.match(self.lower, part.start, part.end)
        text = self.lower[part.start : part.end]
        if not found or _FORGOTTEN in text or _COURTESY.search(text) or size(text) < 9:
            return None
        about = found.lastgroup or "other"
        words = gist(plain(self.content[found.start(about) : part.end]))
        if about == "preferences":
            stance = "dislikes" if _DISLIKE.search(text) else ""
        else:
            stance = "ended" if _NO_LONGER.search(found[0]) else ""
        return (f"{self.who(found)}|{about}:{words}|{stance}", about) if words else None

    def subject(self, start: int, end: int) -> str:
        """Whose the value at `end` is: its possessor's, else the clause's subject's, else the speaker's."""
        found = _SUBJECT.match(self.lower, start, end)
        if "的" in self.lower[start:end] or "s " in self.lower[start:end]:
            found = _POSSESSOR.search(self.lower, max(start, end - 50), end) or found
        return self.who(found) if found and not _MINE.search(self.lower, found.end(), end) else self.speaker

    def who(self, found: re.Match[str]) -> str:
        relation, name = RELATIONS.get(found["relation"], ""), ""
        group = "name" if found["name"] else "called"
        if found[group] and (index := bisect_right(self.starts, found.start(group))):
            mention = self.mentions[bisect_left(self.starts, self.starts[index - 1])]
            relation = relation or person(plain(self.content[mention.start : mention.end][:_NEAR]))[0]
            name = mention.entity.removeprefix("person:")
        if relation in _ONLY_ONE or (relation and not name):
            return f"{self.speaker}/{relation}"
        return name or ("somebody" if found["unknown"] else self.speaker)


_INTRODUCTION = re.compile(
    rf"(?:(?:\b(?:my|your|our) (?:\w+ )?|[我你您]的?)(?P<relation>{RELATION})(?:['’]s name is| is|,|叫|是)?"
    r"|(?P<self>\b(?:(?:my|your) (?:\w+ )?name is|i am|i['’]m)|我叫|我是|[我你您]的(?:名字|姓名|全名)[是叫]))[ *]{0,3}$"
)
