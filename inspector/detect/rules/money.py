"""Cards, accounts and the references of payments."""

from stdnum import iban, luhn

from inspector.detect.rules.rule import END, HAN, START, Check, Named, Rule, Shape, Value, compiled
from inspector.detect.rules.values import (
    GROUPED,
    LONG_NUMBER,
    NOT_MATHS,
    NOT_OTHER_NUMBER,
    NOT_QUANTITY,
    NUMBER,
    REFERENCE,
    REFERENCE_BESIDE,
    checksum,
    digits,
    longest_valid,
    not_after,
)

_ISSUED = r"""4\d{12} (?:\d{3}){0,2} | (?: 5[1-5] | 2[2-7] ) \d{14} | 3[47]\d{13} | 3[0689]\d{12} (?:\d\d)?
    | (?: 35 | 6\d | 5[06-8] | 81 ) \d{14,17}"""
_CARD = rf"{START} (?: \d{{12,19}} | \d{{4}} (?: [ .-]{{1,2}} \d{{3,7}} ){{2,4}} (?:[ -]\d\b)? ) {END}"
_BRAND = r"""(?: Visa | VISA | Master[Cc]ard | Amex | AMEX | American[ ]Express | Discover | Maestro | JCB | UnionPay
    | Diners (?:[ ]Club)? )"""
_CARD_NOUN = (
    r"(?: (?i: (?: credit | debit | bank | checking | savings ) [ ] )? (?i: card | account ) | checking | savings )"
)
_ENDING = r"""(?: (?:that[ ])? end(?:ing|s) (?:[ ](?:in|with))?
    | (?:with[ ](?:the[ ])?)? last[ ](?:4|four) (?:[ ]digits)?
    (?:[ ](?:are|is|of))? ) :? [ ] [*x.-]{0,4}"""
_BANK = r"(?: (?![的和与及用张这那在从是了我您你于过到给把为有或])" + f"[{HAN}] ){{1,6}} 银行"
_CHINESE_CARD = rf"(?:{_BANK})? [ ]? (?:{_BRAND})? [ ]? (?: 信用卡 | 借记卡 | 储蓄卡 | 银行卡 | 账户 | 卡 )"
_CHINESE_TAIL = r"(?: 尾号 | [后末][四4]位 ) [是为:]? [ ]? \d{3,4} (?!\d)"


def _passes_luhn(number: str) -> bool:
    compact = "".join(filter(str.isdigit, number))
    return len(compact) >= 13 and bool(luhn.is_valid(compact))


RULES: tuple[Rule, ...] = (
    Shape(
        "card",
        "Bank/Payment Card Number",
        0.97,
        "It starts as a card number does, and its checksum holds.",
        _CARD,
        gate=LONG_NUMBER,
        checks=(
            Check("No issuer has this prefix and length.", lambda hit: compiled(_ISSUED).fullmatch(hit.digits)),
            checksum(_passes_luhn),
            NOT_OTHER_NUMBER,
            NOT_MATHS,
        ),
        trim=longest_valid(_passes_luhn),
    ),
    Shape(
        "masked_card",
        "Bank/Payment Card Number",
        0.85,
        "It is a card number with its middle blanked out.",
        r"""(?<![\w*]) (?: \d{4} [ -]? (?: \d{2,4} [ -]? )? (?: [*xX•]{2,8}+ [ -]? ){1,3}
        | (?: [*xX•]{4} [ -]? ){3} ) \d{4} (?!\w)""",
        gate=r"[*xX•]{4}",
    ),
    Named(
        "named_card",
        "Bank/Payment Card Number",
        "a card number",
        rf"card {NUMBER}? | visa | mastercard | amex | cc | 卡号 | 信用卡 | 银行卡 | 借记卡 | 储蓄卡",
        Value(_CARD, _CARD, (digits(12, 19),), reach=40, trim=longest_valid(_passes_luhn)),
        score=0.92,
    ),
    Shape(
        "card_tail",
        "Financial Account",
        0.8,
        "It describes a card or an account by its last digits.",
        rf"""(?: \b (?: {_BRAND} (?:[ ]{_CARD_NOUN})? | {_CARD_NOUN} ) (?:[ ]number)? ,? [ ] \(? )?
        \b (?i:{_ENDING}) \d{{3,4}} {END}""",
        gate=r"nding | nds | ast[ ][4f]",
        checks=(
            NOT_QUANTITY,
            Check(
                "It looks like the year in which something ends.",
                lambda hit: not compiled(r"(?i: (?:that[ ])? end\D* ) (?:19|20)\d\d").fullmatch(hit.value),
            ),
            not_after(
                r"(?: phone | mobile | cell | device | ssn | passport ) (?:[ ]number)? [ ]",
                "It ends another kind of number.",
            ),
        ),
    ),
    Shape(
        "chinese_card_tail",
        "Financial Account",
        0.8,
        "It describes a card or an account by its last digits.",
        rf"(?: {_CHINESE_CARD} | {_BANK} )? {_CHINESE_TAIL} (?: [ ]? 的? {_CHINESE_CARD} )?",
        gate="尾号 | [四4]位",
        checks=(Check("It ends a phone number.", lambda hit: "手机" not in hit.before(4) + hit.after(4)),),
    ),
    Shape(
        "iban",
        "Financial Account",
        0.98,
        "It is an IBAN whose checksum holds.",
        r"""\b (?: [A-Z]{2}\d\d (?: [ -]?[A-Z0-9]{4} ){2,7} (?: [ -]?[A-Z0-9]{1,3} )?
        | [a-z]{2}\d\d [ ]?[a-z0-9]{4} (?: [ ]?\d{4} ){1,6} (?: [ ]?\d{1,3} )? ) \b""",
        gate=r"\d\d (?<=[A-Za-z]{2}\d\d)",
        checks=(checksum(iban.is_valid),),
        trim=longest_valid(iban.is_valid),
    ),
    Named(
        "named_iban",
        "Financial Account",
        "an IBAN",
        "iban",
        Value(r"[A-Z]{2}\d\d (?: [ ]?[A-Z0-9]{4} ){2,7} (?: [ ]?\d{1,3} )? \b", trim=longest_valid(iban.is_valid)),
    ),
    Named(
        "account_number",
        "Financial Account",
        "an account number",
        rf"""(?: account | acct | a/c | routing | aba | bsb | brokerage ) {NUMBER} | sort[ ]code | bank[ ]account
        | (?: 银行 | 收款 | 对公 | 公积金 | 证券 | 转账 ) 账[号户] | 账户号码?""",
        GROUPED,
        score=0.92,
    ),
    Named(
        "plain_account",
        "Financial Account",
        "an account",
        r"account | acct | checking | savings | routing | 账户",
        Value(GROUPED.beside, checks=(*GROUPED.checks, digits(6, 24))),
        score=0.8,
    ),
    Shape(
        "wallet",
        "Financial Account",
        0.8,
        "It has the form of a cryptocurrency wallet's address.",
        r"\b (?: 0x[0-9a-fA-F]{40} | bc1[a-z0-9]{25,60} ) \b",
        gate="0x | bc1",
    ),
    Named(
        "transaction",
        "Transaction Record",
        "an order or a payment",
        rf"""(?: order | transaction | txn | receipt | invoice | payment | transfer | tracking | refund | purchase )
        (?: {NUMBER} | [ ]ref(?:erence)? {NUMBER}? | [ ]code ) | confirmation {NUMBER}
        | (?: 订单 | 交易 | 流水 | 收据 | 发票 | 快递 | 运单 | 账单 | 支付 | 转账 | 凭证 ) (?: [编单]?号 | [ ]?id )""",
        REFERENCE,
        score=0.88,
    ),
    Named(
        "plain_transaction",
        "Transaction Record",
        "an order or a payment",
        r"order | transaction | receipt | invoice | 订单 | 单号 | 收据 | 发票",
        REFERENCE_BESIDE,
        score=0.7,
    ),
)
