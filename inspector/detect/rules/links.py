"""How people and config files join a context word to its value. Words are matched in lower case."""

from collections.abc import Iterator

from inspector.detect.rules.languages import IS
from inspector.detect.rules.rule import HAN, Hit, compiled

# What follows a context word that is only part of a name in code.
IDENTIFIER = compiled(r"[_(\[=]\w | [.]\w | [A-Z][a-z]")

# From the delimiter before a table's last header to the same one in the row below.
_LAST_HEADER = compiled(r"""(?P<delimiter> [,;\t|] ) (?: (?<=\|)[ ] )? [^\W\d]{2,20} [ ]? \|? \r?\n [^\n]{0,200}?
    (?P=delimiter)""")

_VERB = r"""(?: is | are | was | were | be | reads? | says? | said | shows? | remains | equals )"""
_FILLER = rf"""
    (?: {_VERB} | 's | number | num | no | nr | id | code | value | it | its | that | which | this
    | they | should | will
      | would | has | been | now | still | just | actually | currently | simply | both | as | follows | here | to | set
      | changed | reset | updated | again | probably | literally | exactly | either | always | like | below )
    \b (?! ['"-] \w\w ) [.]??
"""
_MARK = (
    r"""(?: => | := | \*\* | -> | [-—](?=\s) | \\(?=["']) | [\s:=,、"'`“”‘’«»„「」『』【】〔〕()|>] | \](?=\s?=) )"""
)
_CHINESE_FILLER = r"""
    (?: 号码 | 编号 | 号 | 码 | 就是 | 是 | 为 | 设置 | 设定 | 设 | 修改 | 更改 | 重置 | 更新
    | 改 | 换 | 成 | 了 | 已经 | 已
      | 应该 | 好像 | 还 | 也 | 都 | 现在 | 目前 | 依然 | 仍然 | 一直 | 如下 | 分别 | 显示 | 叫做
      | 叫 | 填 | 用 | 的 | 我 )
"""
_LINK = compiled(rf"(?: (?:no|nr|num)[.] | \#(?=[:\s]) | {_FILLER} | {IS} | {_CHINESE_FILLER} | {_MARK} ){{0,24}}+")
_QUALIFIER = compiled(
    rf"""
      # API_KEY_PROD=, but not API_KEY_FILE=
      (?! \w{{0,24}}? (?: env | var | name | file | path | dir | ur[il] | len | length | size | count | type | ttl
          | hash | field | label | expiry | timeout | limit | policy | header | prefix | required ) \b )
      \w{{1,24}}+ (?= ["']? [ ]? [:=] )
    | [ ]? \( [^()\n]{{1,40}} \)
    | [ ] (?: for | to | of | on | at | from | in | i | we | you | they | he | she | that | sent | used ) \b
      (?: [ ] [^\s,;:!?]{{1,30}} (?<![.]) ){{1,7}}? (?= [ ] {_VERB} \b | : )
    | [{HAN}]{{1,10}}? (?= [是为:] )
    """
)
_BULLET = r"(?: [-*•] | \d{1,2}[.)、] ) [ ]{1,3}"
_FIRST_ITEM = compiled(_BULLET)

QUOTED = compiled(
    r"""
    (?<=["'`“‘「『【]) (?P<value>
        (?<=") [^\s"] (?: \\[^"\n] | \\"(?![,}\s]|$) | [^"\\\n] ){0,200}+ (?=\\?")
      | (?<=') [^\s'] [^'\n]{0,200}+ (?='(?![a-z]))
      | (?<=`) [^\s`] [^`\n]{0,200}+ (?=`)
      | (?<=[“‘「『【]) [^\s”」』】'] [^”」』】'\n]{0,200}+ (?=[”」』】']) )
    """
)
BACKWARD = compiled(
    rf"""
    ["'`”」)*]{{0,3}} [ ]?
    (?: (?: [,—-] [ ]? )? (?: (?:that|which|this|it) [ ]? )? (?: is | was | as | 's | for | are
    | should[ ]be | into | in )
        [ ] (?: my | the | your | our | his | her | their | a ) [ ] (?: [\w'-]{{1,16}} [ ] ){{0,3}}
      | \( (?: my[ ] | the[ ] )?
      | 、? (?: [这那] 个? )? (?: 就?是 | 作?为 | 当作? | 的 | 这个 | 这串 | 这组 ) [{HAN}\w]{{0,8}} )
    """
)
LIST = compiled(rf"""(?: [\s,;、/|"'`和或] | and\b | or\b ){{1,12}}+ (?: {_BULLET} )?""")
INTRODUCED = compiled(r"""(?: \b(?:is|was|use|try|says|reads|shows|got|entered|typed) | 's | [:是为] | 输入了? )
    [\s:"'`“‘「*]{0,4} $""")
REQUEST = compiled(
    r"""\? | \b(?: please | enter | provide | send | share | tell | give | confirm | type | paste | read | need | what
                 | reply | sent | texted ) \b
    | 请 | 告诉 | 提供 | 输入 | 发给 | 发送 | 多少 | 什么 | 吗 | 麻烦"""
)
_SENTENCE_END = compiled(r"[.!?](?:\s) | 。 | \n\n")
_OTHER_FIELD = compiled(r""" " (?! (?: value | code | number | new | old ) " ) \w+ ": [ ]? $""")
_TAKEN_UP = compiled(
    r"""(?: \b (?: it | that | they | one | here | digits | number | which ) (?: [ ]it | [ ]they )?
            (?: 's | [ ](?:is|was|are|says|reads|shows) | [ ]should[ ]be ) | \b (?: entered | typed | to | try | use )
        | [:是为] | 输入了? | [改换设]成了? | [.!?。] | \n )
    [\s:"'`“‘「*]{0,4} $"""
)
_OPENING = compiled(
    r"""(?: \b(?: ok | okay | sure | yes | yeah | here | it | that | is | 's | its )\b | 好的? | 嗯
    | 是的? | [\s,.、。:"“] )
    {0,12}+"""
)
_NO_ANSWER = compiled(
    r"""(?i: no | nope | not | never | thanks? | done | wait | why | what | how | which | where | hello | hi | hey | hm+
      | later | cancel | stop | sorry | help | skip | please | got | sent | one | hold | hang | just | i | you | can
      | continue | great | cool | fine | nothing | none | forgot ) \b
    | [不没别我你等稍谢收算忘] | 为什么 | 什么 | 怎么 | 可以 | 知道 | 明白 | 继续 | 取消"""
)


def ends_header(lower: str, cue_start: int) -> bool:
    """Whether a context word names a table's last column, so that what follows it is another column's."""
    return any(_LAST_HEADER.match(lower, at) for at in (cue_start - 1, cue_start - 2) if at > 0)


def value_starts(lower: str, cue_end: int) -> Iterator[int]:
    """Where the value of a context word may start: after its link, or after a qualifier such as "for my laptop"."""
    qualifier = _QUALIFIER.match(lower, cue_end)
    for at in (qualifier.end(), cue_end) if qualifier else (cue_end,):
        link = _LINK.match(lower, at)
        if link and (link[0] or not lower[at - 1].isascii() or lower[at : at + 1] in "#0123456789"):
            item = _FIRST_ITEM.match(lower, link.end()) if "\n" in link[0] else None
            yield (item or link).end()


def reaches(lower: str, cue_end: int, start: int) -> bool:
    """Whether a context word still applies: in its sentence, or in a later one that takes it up ("It says ...")."""
    if _OTHER_FIELD.search(lower, max(cue_end, start - 50), start):
        return False
    return not _SENTENCE_END.search(lower, cue_end, start) or bool(
        _TAKEN_UP.search(lower, max(cue_end, start - 30), start)
    )


def reply_start(lower: str) -> int:
    """Where a reply begins, after words such as "sure, it's"."""
    opening = _OPENING.match(lower)
    return opening.end() if opening else 0


def is_whole_reply(hit: Hit) -> bool:
    """Whether the hit is all that a reply says, and is no refusal or small talk."""
    return not hit.text[hit.end :].strip(' \n.。!"”') and not _NO_ANSWER.match(hit.value)
