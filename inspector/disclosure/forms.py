"""The ways to say who may be told, in English and Chinese. A new way is a new row of `_FORMS`.

Capitals, and the single characters of `_PARTS`, stand for those parts. The groups are `who`, `what` and `more` (both
say what is meant), and `all`, which is there when everything is.
"""

import re

from inspector.disclosure.rules import RuleKind
from inspector.disclosure.wording import either

_ENDS = r" ?(?:[,;:.!?]|$)| (?:yet|please|because|until|unless|if|any ?more|after|now|either|but|though)\b"
_PARTS = {
    "WHO": r"(?P<who>[^,;:.!?]{1,60}?)",
    "WHAT": r"(?P<what>[^;:!?]{1,160}?)",
    "MORE": r"(?P<more>[^;:!?]{1,160}?)",
    "ALL": "(?P<all>)",
    "START ": r"(?:^|(?<=[,;:] )|(?<= and )|(?<= but ))",
    " END": f"(?={_ENDS})",
    "NOT": r"\b(?:(?<!\bi )(?<!they )do(?: not|n'?t)(?: ever)?|(?<!\bi )never|(?:must|should|ca)n'?t"
    r"|(?:must|should) not|not to|please not|you not|stop|no longer|rather you didn'?t)",
    "BARRED": r"(?:(?:must|should|may|can) ?(?:not|never|no longer)|(?:must|should|ca)n'?t"
    r"|(?:is|are) not (?:allowed )?to|(?:does|do)(?: not|n'?t) (?:need|get) to)",
    "MAY": r"\b(?:you (?:can|may|are free to)|(?:it'?s|it is) (?:fine|ok|okay|alright) (?:to|if you)|feel free to"
    r"|go ahead and|i don'?t mind if you)(?: (?:now|also))?",
    "TELL": r"(?:tell(?:ing)?|inform(?:ing)?|let(?:ting)?|giv(?:e|ing)|show(?:ing)?|updat(?:e|ing))",
    "SHARE": r"(?:shar(?:e|ing)|mention(?:ing)?|disclos(?:e|ing)|reveal(?:ing)?|discuss(?:ing)?|say|pass|forward|give"
    r"|send(?:ing)?|repeat|show|breathe)",
    "SENT": "be (?:shared|disclosed|given) (?:with|to)",
    "KNOW": r"(?:know|find out|hear|see|receive|get|be told|learn)(?: (?:about|of))?",
    "谁": r"(?P<who>[^，。；！？,]{1,16}?)",
    "啥": r"(?P<what>[^，。；！？,]{0,40}?)",
    "余": r"(?P<more>[^，。；！？,]{0,30}?)",
    "勿": r"(?:(?<![特分区告识级类性个差])别|不要|不许|不准|不能|不可以|不得|不必|不用|切勿|请勿|停止)再?",
    "传": "(?:告诉|透露给|发给|分享给|说给)",
    "始": r"(?:^|(?<=[，；,：]))",
    "终": r"(?=[了啊呀哦吧哈听]?(?:[，。；！？,.!]|$))",
}
_FORMS: list[tuple[RuleKind, str]] = [
    ("only", r"\bonly (?:tell|give|let) WHO (?:know |about |(?=the |my |when ))WHAT END"),
    ("only", r"START (?:only share|share only) WHAT with WHO END"),
    ("only", r"START (?:tell|give) WHO (?:only|just|nothing but) WHAT END"),
    ("only", r"START WHAT[ -]only (?:for|to|with) WHO END"),
    ("only", r"START WHO (?:(?:may|can|should) (?:only KNOW|KNOW only)|only gets|gets only) WHAT END"),
    ("only", r"START WHO (?:gets?|has|(?:may|can|should) KNOW) WHAT[ -]only\b"),
    ("only", r"START WHO (?:is|are|stays?|remains?) (?:limited|restricted) to WHAT END"),
    ("only", r"始只(?:能|可以?)?(?:告诉|跟|给|对)谁[说讲]?(?P<more>(?:预约|时间|日期|日程|接送)[^，。；]{0,12})终"),
    ("only", r"始谁(?:那边)?只(?:能|可以|需要?)(?:知道|了解|看到?)啥终"),
    ("only", r"始[对跟给]谁只(?:能|可以)?[说讲提]啥终"),
    ("withhold", r"NOT TELL WHO(?: KNOW(?: WHAT)?| (?:about|of|that) MORE)? END"),
    ("withhold", r"NOT SHARE WHAT (?:with|to|in front of) WHO END"),
    ("withhold", r"\b(?:i|we) (?:cannot|can'?t|may not) SHARE WHAT (?:with|to) (?P<who>you) END"),
    ("withhold", r"\b(?:keep|hide|kept) (?:WHAT )??(?<!separate )(?<!distinct )(?<!apart )from WHO END"),
    ("withhold", r"\b(?:do not|don'?t) want WHO (?:to KNOW|knowing|finding out)(?: WHAT)? END"),
    ("withhold", r"START WHO BARRED KNOW(?: WHAT)? END"),
    ("withhold", r"START (?:no WHAT (?:may|can|should)|MORE (?:must|should|may) not) SENT WHO END"),
    ("withhold", r"\bnot a word (?:(?:of|about) WHAT )?to WHO END"),
    ("withhold", r"\b(?:revoke|cut off) ALL(?:(?:all )?access (?:for|from) )?WHO(?:'s .{0,30}| from .{1,60})? END"),
    ("withhold", r"START ALLWHO(?:'s)? (?:\w+ )?access (?:(?:is|was|has been|now|fully) )*(?:revoked|withdrawn)"),
    ("withhold", r"\b(?:remove|take) ALLWHO (?:from|off) (?:\w+ ){0,3}(?:updates|access|sharing|notifications)\b"),
    ("withhold", r"始啥勿把余传谁终"),
    ("withhold", r"始啥勿传谁终"),
    ("withhold", r"始啥勿[跟和对向让给]谁(?:说|讲|提起?|透露|知道|发现|看到?)余终"),
    ("withhold", r"始啥(?:[对向跟](?=.{1,16}保密)|瞒着|不想让(?=.{1,16}知道))谁(?:保密|知道余)?终"),
    ("withhold", r"(?:撤销|取消|收回)ALL谁的.{0,6}(?:权限|授权)"),
    ("allow", r"MAY SHARE WHAT (?:with|to) WHO END"),
    ("allow", r"MAY TELL WHO(?: KNOW(?: WHAT)?| (?:about|of|that) MORE)? END"),
    ("allow", r"START WHO (?:may|can|(?:is|are) allowed to)(?: now| also)? (?:know|be told|hear)(?: WHAT)? END"),
    ("allow", r"START WHAT (?:may|can) SENT WHO END"),
    ("allow", r"始啥(?<!不)可以把余传谁终"),
    ("allow", r"始啥(?<!不)(?:可以|只能?)传谁终"),
    ("allow", r"始啥(?<!不)可以[跟和对让]谁(?:说|讲|提|知道|分享)余终"),
    ("allow", r"始谁(?<!不)可以知道啥终"),
]
FORMS = [
    (kind, re.compile(re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], form), re.IGNORECASE))
    for kind, form in _FORMS
]
# Every form, and every way to ask for a deletion, holds one of these stems. It spares most messages all the rest.
GATE = re.compile(
    "only|tell|told|inform|let|giv|show|updat|shar|mention|disclos|reveal|discuss|say|pass|forward|send|repeat|spread"
    "|breathe|kn[eo]w|find|hear|see|receiv|get|learn|limit|restrict|ke[e]?p|hide|word|revok|withdraw|cut off|remov|take"
    "|between|record|secret|private|confiden|delet|eras|forg|purg|wipe|scrub|discard|clear|redact|expunge|retain|strike|drop"
    "|remember|stor|save|recall|[别不勿只瞒权密删忘可]|停止|清除|抹掉|你知"
)
# Most sentences hold none of these, and are spared the forms.
CUE = either(
    r"only|just|\w+n'?t|\w*not|never|stop|no|keep|kept|hide|revoked?|withdrawn|cut off|remove|take|can|may|fine|ok"
    r"|okay|free|alright|ahead|allowed|limited|restricted|nothing",
    "[别不勿只瞒权]|保密|可以|停止",
)
ONLY_THEY = either(r"only (.{1,40}?) (?:may|can|should) (?:know|see|hear)", "只有(.{1,12}?)(?:可以|能)知道")
SECRET = either(
    r"(?:just|strictly|stays?|this|it|that) between (?:us|you and me|ourselves|the \w+ of us)|off the record"
    rf"|keep .{{1,60}}? (?:private|confidential|secret|quiet|(?<!true )to yourself)(?={_ENDS}| and | for )"
    r"|(?:this|that|it)(?: is|'s| stays| remains) (?:a secret|private|confidential|restricted|\w+-only)"
    rf"|{_PARTS['NOT']} (?:share|repeat|spread|mention) (?:this|that|it)(?= ?[,.!]|$)"
    r"|in confidence|(?:nobody|no one)(?: else)? (?:can|should|must|may) know",
    f"保密|[别要]说出去|[别要]外传|是个?秘密|你知我知|{ONLY_THEY.pattern}",
)
"""Asking for secrecy without saying from whom."""

CONFIDENTIAL = either(
    r"(?:private|confidential|restricted)(?! (?:school|key|jet|equity|sector|method|tutor|lesson|company|repo|network"
    r"|beach|diet|insurance|call|zone|area)s?\b)|(?:family|staff|team|internal)[- ]only",
    "机密(?![码钥])|私密|仅限内部",
)
PUBLIC = either("public(?! (?:hospital|school|transit|transport|health|key))", "(?<!不)公开")
