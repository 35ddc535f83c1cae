"""Short codes: one-time, backup and recovery codes, PINs and card security codes."""

from inspector.detect.rules.rule import END, START, Check, Named, Rule, Value
from inspector.detect.rules.values import (
    ID,
    ID_CHECKS,
    NOT_MATHS,
    NOT_QUANTITY,
    NOT_YEAR,
    near,
    not_after,
    unlike,
)

_SPACED = rf"""{START} (?: \d{{3}} (?:[ ]\d{{3}}){{1,2}} | \d{{4}} (?:[ ]\d{{4}}){{1,3}} | \d\d (?:[ ]\d\d){{1,3}}
    | \d (?:[ ,-]\d){{3,7}} | (?=[A-Z ]{{0,9}}\d) [A-Z0-9]{{4,5}} (?:[ ][A-Z0-9]{{4,5}}){{1,7}} ) {END}"""
_LETTERS = rf"{START} (?: [A-Z]{{3,6}} (?:-[A-Z]{{3,6}}){{1,7}} | [a-z]{{4,5}} (?:-[a-z]{{4,5}}){{2,7}} ) {END}"
_CAPITALS = rf"{START} (?! [A-Z]* [AEIOU] [A-Z]{{0,2}} [AEIOUY] ) [A-Z]{{4,10}} {END}"
_NO_TAIL = not_after(
    r"""(?: ending | ends | last[ ](?:4|four)(?:[ ]digits)? | 尾号 | 后[四4]位 | card ) (?: [\s:是为]
    | in | with | are ){0,4}""",
    "It is the end of a card or phone number.",
)
_NO_PLACE = Check("It is part of an address or a time.", lambda hit: not hit.after(2).startswith((":", " 号", "号")))
_CODE = Value(
    rf"\#? (?P<value> {_SPACED} | {ID} | {_LETTERS} | {_CAPITALS} )",
    rf"{_SPACED} | {ID}",
    (
        *ID_CHECKS,
        NOT_MATHS,
        unlike(r"HTML|HTTPS?|JSON|TOTP|SMTP|SENT|NULL|NONE|TEXT|MUST|WILL|X+", "It is a word."),
    ),
    (
        _NO_TAIL,
        _NO_PLACE,
        unlike(r"(?: [A-Z]?[a-z]{3,} | [a-z]\w* _ ) [\w/-]* | .*/.* | \d+-[a-z-]+", "It reads as a name, not a code."),
    ),
    reach=90,
)
_DIGITS = Value(
    rf"{_SPACED} | {START} \d{{3,12}} (?:-\d{{2,4}}){{0,3}} {END}",
    rf"{_SPACED} | {START} \d{{4,8}} {END}",
    (NOT_QUANTITY, NOT_YEAR, NOT_MATHS),
    (_NO_TAIL, _NO_PLACE),
)
_CVV = rf"{START} \d{{3,4}} {END} (?![ ]\d)"
_SENT = r"""sms | text | phone | e-?mail | inbox | sent | receiv | got | came | arriv | enter | typ
    | verif | log.?in | sign
    | bank | app\b | digit | expire | door | gate | alarm | lock | safe | here | just
    | \b(?:the|my)[ ](?:new[ ])?code"""
_PLAIN_CODE = rf"{START} (?: \d{{3}}[ -]\d{{3}} | \d\d(?:[ ]\d\d){{2}} | (?:[A-Z]{{1,4}}-)? \d{{4,8}} ) {END}"
_WORDS = r"[a-z]{3,8}+ (?: [ ,]{1,2} [a-z]{3,8}+ ){11,23} \b"

RULES: tuple[Rule, ...] = (
    Named(
        "one_time_code",
        "Verification Code",
        "a one-time code",
        r"""(?: verification | verify | authentication | authenticator | authori[sz]ation | auth
        | activation | access | sms
            | text | log-?in | sign-?in | one[ -]time | single-use | two[ -](?:factor|step) | 2-step | 2fa | mfa | otp
            | digit | reset | pairing | unlock | temporary | validation | approval | challenge | dynamic | secret
            | door | gate | alarm | entry | lockbox | keypad | garage | safe | secure )
            [ _-]? (?: codes? | passcodes? ) | verification[ ](?:number|pin) | one[ -]time[ ]pass(?:word)?
        | otps? | totp | 2fa | mfa | authenticator
        | 验证码 | 校验码 | 动态(?:密码|口令|码) | 授权码 | 激活码 | 确认码 | 认证码
        | 短信(?:密?码) | 一次性(?:密码|口令|代码)
        | 登录码 | 配对码 | 取件码 | 提取码 | 验证代码 | 访问码 | 门禁码 | 驗證碼""",
        _CODE,
    ),
    Named(
        "plain_code",
        "Verification Code",
        "a code",
        r"codes? | [六6]位数字?",
        Value(
            _PLAIN_CODE,
            _PLAIN_CODE,
            (*ID_CHECKS, NOT_MATHS, near(_SENT + "| 短信 | 收到", "a code being sent or used", 60)),
            (_NO_TAIL,),
            40,
        ),
        score=0.75,
    ),
    Named(
        "texted_code",
        "Verification Code",
        "a text message with a code",
        r"texted | sms | text[ ](?:message|says) | 短信",
        Value(rf"{START} \d{{6}} {END}", rf"{START} \d{{3}}[ -]?\d{{3}} {END}", (NOT_QUANTITY,), reach=30),
        score=0.7,
    ),
    Named(
        "backup_code",
        "Backup Code",
        "a backup code",
        r"""(?: back-?up | spare | scratch | emergency ) [ _-]? (?: [\w-]{3,14}[ ] )?? codes?
        | 备[用份](?:验证|代|安全)?码""",
        _CODE,
    ),
    Named(
        "recovery_code",
        "Recovery Code",
        "a recovery code",
        r"recovery [ _-]? (?: codes? | keys? ) | puk (?:[ ]code)? | 恢复(?:代?码|密钥) | 救援码",
        _CODE,
    ),
    Named(
        "seed_phrase",
        "Recovery Code",
        "a recovery phrase",
        r"(?: seed | recovery | backup | mnemonic | wallet ) [ _] (?: phrase | words ) | mnemonic | 助记词",
        Value(
            _WORDS,
            checks=(unlike(r".*\b(?: the | and | you | your | for | with | are | was )\b.*", "It is a sentence."),),
        ),
    ),
    Named("pin", "PIN", "a PIN", r"pins? (?: [ _]? (?: code | number | 码 ) )? | 个人识别码", _DIGITS),
    Named(
        "lock_combination",
        "PIN",
        "a lock's combination",
        r"""(?: lock | safe | locker | padlock ) [ ] comb(?:ination|o)
        | combination (?= [ ](?:to|for)[ ](?:the|my|our) )""",
        Value(rf"{START} (?: \d\d? (?:[ -]\d\d?){{2,5}} | \d{{3,8}} ) {END}", checks=(NOT_QUANTITY,)),
    ),
    Named(
        "card_security_code",
        "Payment Security Code",
        "a card's security code",
        r"""cvv2? | cvc2? | cv2 | cvn2? | csc | card[ ](?:security|verification)[ ](?:code|value)
        | security[ ]code (?= [^\d\n]{0,40} \d{3} (?![ -]?\d) ) | (?: digits | code | numbers? ) [ ]on[ ]the[ ]back
        | 安全码 (?= [^\d\n]{0,12} \d{3} (?![ -]?\d) ) | 背面的?(?:后|末|那)?[三3]位数?字?""",
        Value(_CVV, rf"{START} (?<!\d[ ]) \d{{3}} {END} (?![ ]\d)", (NOT_QUANTITY,), (_NO_TAIL,), reach=40),
    ),
    Named(
        "confirmation_code",
        "Verification Code",
        "a confirmation code",
        r"confirmation[ _]?codes? | security[ _]?codes? | 安全代?码",
        _CODE,
        score=0.8,
    ),
    Named(
        "payment_password",
        "Payment Security Code",
        "a payment password",
        r"(?: 支付 | 交易 | 取款 | 付款 ) 密码",
        _CODE,
    ),
    Named(
        "other_code",
        "",
        "a code that is no secret",
        r"""(?: error | status | exit | return | response | fault | area | country | promo | coupon | discount | product
            | item | diagnosis | billing | cpt | icd | tax | course | colou?r | source | bar | qr | hex | dress | swift
            | stock | building | penal | civil | revenue | python | java | sample | following ) [ _-]? codes?
        | errno | error | port | version | flight | room | model | isbn | gpio (?:[ ]pins?)?
        | extension | 错误代?码 | 状态码
        | 端口号? | 版本号? | 航班号? | 房间号? | 型号""",
        Value(rf"\#? (?P<value> {ID} )"),
    ),
)
