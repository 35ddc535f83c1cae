"""The English and Chinese wording that tells whom a clause is about and whether it holds.

The patterns read lower-case text whose labels are blanked. Those ending in `$` are given the text before a value.
"""

import re

from inspector.memory.excerpts import PERSON, VALUE
from inspector.memory.values import RELATION

_MY = r"(?:\b(?:my|your|our) (?:[\w-]{1,12} )??|[我你您]们?的?)"
_NAMED = (
    rf"(?:{_MY}|(?<![a-z] ))(?P<relation>{RELATION})(?:[ ,]{{0,2}}(?P<called>{PERSON}+))?"
    rf"|(?:{_MY}|dr\.? )?(?P<name>{PERSON}+)"
)
_SOMEBODY = rf"(?:{_NAMED}|(?P<unknown>\[forgotten]|\b(?:s?he|his|her)\b|(?<![其吉])[他她](?!们)))"
_LEAD = (
    r"[\W_]{0,6}?(?:(?:and|but|so|because|while|also|now|then|since|as|yes|actually|recently|today|yesterday|last \w+) "
    r"|但是?|而且?|因为|不过|虽然|毕竟|另外|现在|最近|其实|[今昨][天晚]|去年|上个?[月周]){0,3}"
)

NAMED = re.compile(_NAMED)
SUBJECT = re.compile(_LEAD + _SOMEBODY)
POSSESSIVE = re.compile(r"的|['’]s |\bh(?:is|er) ")  # a quick test that spares most values the next pattern
POSSESSOR = re.compile(
    rf"{_SOMEBODY}(?:(?:['’]s|(?<=his|her)) (?:(?!(?:to|for|with|and|at|in|on|my|your|the|an?|about) )[a-z]+ ){{0,4}}"
    r"|的[^\sa-z,，]{0,8})[ :：*]{0,3}$"
)
SPEAKER = re.compile(r"\b(?:i|me|my|we|our|you|your)\b|[我你您]")
# After one of these, a value is no longer the subject's: "Dr. Lee put me on ...", "Dr. Lee says the ...".
HANDOVER = re.compile(
    rf"{SPEAKER.pattern}|\b(?:(?<!was )(?<!been )prescribed|recommended"
    r"|(?:says|said|knows|found|asked|thinks)(?! (?:that )?s?he))\b"
    r"|开[了的]|把|建议|(?:说|知道|问)(?![他她自])"
)
OWNED = re.compile(r"(?:\b(?:your|my|our|his|her)|['’]s) (?:\S+ ){0,3}\W{0,3}$|[我你您][^，,]{0,5}的[^，,]{0,5}$")
INTRODUCTION = re.compile(
    rf"(?:{_MY}(?P<relation>{RELATION})(?:['’]s name is| is|,|叫|是)?"
    r"|(?P<self>\b(?:(?:my|your) (?:\w+ ){0,2}name is|i am|i['’]m)|我叫|我是"
    r"|[我你您]的\w{0,2}(?:名字|姓名|全名)[是叫]))[ *]{0,3}$"
)
SUPPOSED = re.compile(
    r"\b(?:should|can|could|might|may|would|try|consider|recommend|suggest|avoid|if|such as|for example)\b"
    r"|建议|可以|可能|能不能|应该|不妨|避免|如果|假如|例如|比如|一旦|以免|防止"
)
COURTESY = re.compile(r"\b(?:thanks?|hello|dear|regards|have a (?:good|great|nice|\w+ful)|good luck)\b|谢|祝|晚安")

_LISTED = f"(?:{VALUE}+ ?(?:and |or |[和与或、]))?$"  # "stopped A and B" is also about B
ENDED_BEFORE = re.compile(
    r"(?:\b(?:stopped|quit|discontinued|no longer|used to|gave up|came off|paid off|cancell?ed|closed|sold|(?<!-)old"
    r"|former|previous|moved out|recovered)"
    r"(?: (?:(?:tak|us|hav|liv|ow)(?:e|ing)|work(?:ing)?|my|your|his|her|the|at|in|on|of|from|as|for|address|number"
    r"|is))* "
    r"|(?:停用|停掉|停了|停止|不再|戒掉|戒了|还清|结清|注销|取消|卖掉|搬离|辞去)(?:[了掉我你的吃用住在]|服用|使用)* ?)"
    + _LISTED
)
ENDED_INSIDE = re.compile(r"stopp|quit |discontinu|paid off|no longer|former|已?(?:停用|停止|还清|结清|戒)")
ENDED_AFTER = re.compile(
    r" (?:is|was|are|were|has|have) (?:now |fully |finally |been ){0,3}"
    r"(?:gone|paid off|cancell?ed|closed|revoked|stopped|discontinued|no longer)| any ?more"
    r"| ?(?:我|已经?|也|都|彻底|终于){0,3}(?:停了|停掉|停用|戒了|痊愈|还清|结清|注销|作废|不吃了|不用了)"
)
DENIED = re.compile(
    r"(?:(?:\bnot|n['’]t|\bnever)(?: (?:have|had|take|taken|taking|use|live|work|owe|got|been|diagnosed)){0,2}"
    r"(?: (?:an?|any|on|at|in|with|for))? |\bno |(?:(?<!有)没有?|(?<!是)不是|不|从未|并无)(?:得过?|患|吃过?|服用"
    r"|住在)? ?)" + _LISTED
)
DISLIKE = re.compile(
    r"\b(?:hate|dislike|detest|avoid|never|not\b|no longer)|n['’]t\b|讨厌|不[太再]?(?:喜欢|爱|吃|喝)|受不了"
)
NO_LONGER = re.compile(r"no longer|n['’]t|\bnot\b|used to|stopped|不再")

# What follows "I" or a relative in a plain statement about a life, by topic.
_LIFE = {
    "work": r"work(?:s|ed|ing)? (?:at|for|as|in|from|with|night|day|week|part|full|remote|two)|teach(?:es)? |graduated"
    r"|retired"
    r"|stud(?:y|ies|ied|ying) |(?:quit|lost|started|got) (?:my|a|his|her) (?:new )?job|(?:got )?(?:promoted|laid off)"
    r"|在\w{2,14}(?:工作|上班|任教|读书|上学)|从?\w{0,10}毕业|退休|辞职|升职|失业|上夜班",
    "places": r"(?:live[sd]?|living|grew up|born|raised) (?:in|at|on|with|near|alone)"
    r"|(?:mov|relocat)(?:ed|ing) (?:to|in)"
    r"|住在|搬[到去来进]|来自|老家|在\w{2,8}(?:长大|出生)",
    "health": r"allergic|pregnant|diagnosed|suffer(?:s|ing)? from|recovering from|had (?:\w+ )?surgery|对\w{1,8}过敏"
    r"|怀孕|确诊|患有|住院",
    "travel": r"(?:fly|flying|flew|travell?ing|travell?ed) to|booked|visited|[要会]?去\w{2,8}(?:出差|旅[行游])|预?订了",
    "preferences": r"(?:love|enjoy|prefer|hate|dislike|(?<!d )like)s? (?!you|it\b|th[aeio]|how|what|to (?:hear|know)"
    r"|knowing)"
    r"|(?:an? )?(?:vegetarian|vegan)|(?:不?喜欢|讨厌|热爱)(?![你您这那它])|吃素",
    "people": r"(?:got |getting )?(?:married|divorced)|engaged to|passed away|结婚|离婚|去世"
    r"|有[一两三]?个(?:孩子|儿子|女儿)"
    r"|ha(?:ve|s) \w+ (?:kid|child|son|daughter|brother|sister)",
    "other": r"(?:own|drive|play|speak|volunteer|practi[sc]e|coach|collect)s? |bought (?!it|th)|adopted|joined"
    r"|signed up|learning (?!that)"
    r"|training for|started \w+ing|ha(?:ve|s) \w+ (?:dog|cat)|(?:(?<=m )|(?<=is ))an? (?!bit|little|lot)"
    r"|(?:(?<=usually )|(?<=often )|(?<=always ))(?!wonder|f[io]u?nd|fe[el]|th[io]|remind|been)\w|是一[名位]|养了|买了"
    r"|报名|在学|每[天周晚年]|经常|习惯",
}
LIFE = re.compile(
    rf"{_LEAD}(?:{_SOMEBODY}|\b(?:i|we)\b|我们?)(?:['’](?:m|ve))? ?"
    r"(?:(?:am|is|are|was|have|has|been|just|also|still|now|finally|recently|currently|usually|often|always|really"
    r"|no longer|do(?:es)?n['’]t|do not|not|used to|stopped) |[也还都刚很就才]|已经|现在|目前|最近|一直|平时|特别|非常"
    r"|[去今]年|[上下]个?[月周]|不再){0,4}"
    f"(?:{'|'.join(f'(?P<{name}>{cue})' for name, cue in _LIFE.items())})"
)
# After a comma, these open a new thought; anything else goes on with a list or with adjectives.
NEW_THOUGHT = re.compile(r" (?:and|but|so|though|i|my|we|it|s?he|they|you|please|which|what|how|can|could|is|do|if)\b")
