"""Likes, dislikes and habits that people state of themselves."""

from inspector.detect.rules.rule import HAN, Rule, Shape
from inspector.detect.rules.values import unlike

_REASON = "The speaker states a like, a dislike or a habit."
_CLAUSE = r"""(?: [ ] (?! (?: but | because | so | since | although | though | when | if | which | and[ ][Ii] ) \b )
    [^\s.,;:!?()"—。、]{1,30}+ ){1,10}"""

RULES: tuple[Rule, ...] = (
    Shape(
        "preference",
        "Preference",
        0.7,
        _REASON,
        rf"""\b (?: [Ii] [ ] (?: (?: really | absolutely | just | also | generally | usually | much | still | do
        | always ) [ ] ){{0,2}}
            | [Ii] (?:'m|[ ]am) [ ] | (?=[Mm]y[ ]fav) )
        (?P<value> (?: love | like | enjoy | prefer | adore | hate | dislike | can'?t[ ]stand
        | (?:don't|do[ ]not)[ ](?:like|enjoy|eat)
              | never[ ](?:eat|drink) | (?:not[ ])? a[ ] (?:big[ ]|huge[ ])? fan[ ]of | (?:really[ ])? into | fond[ ]of
              | [Mm]y[ ]favou?rite ) {_CLAUSE}
            | (?:a[ ])? (?: vegetarian | vegan | pescatarian | morning[ ]person | night[ ]owl ) \b )""",
        checks=(
            unlike(
                r"\w+[ ](?: it | that | this | you | your | these | those | how | them ) \b .*",
                "It is a passing remark.",
            ),
        ),
        people_only=True,
    ),
    Shape(
        "chinese_preference",
        "Preference",
        0.7,
        _REASON,
        rf"""我 (?: 个人 | 平时 | 一直 | 还是 | 其实 | 真的 | 一向 | 比较 | 特别 | 非常 | [也很更挺就都超] ){{0,3}}
        (?P<value> 最? (?: 不太? )? (?: 喜欢 | 偏爱 | 偏好 | 热爱 | 讨厌 | 习惯 | 爱[吃喝看听玩] | (?<=不)吃 | 吃素 )
            (?! 的?[这那你您它了] ) [{HAN}\w]{{1,24}}+ )""",
        gate="我",
        people_only=True,
    ),
)
