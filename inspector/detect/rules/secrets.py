"""Keys, tokens, cookies, PEM blocks and connection strings."""

from itertools import pairwise

from inspector.detect.rules.passwords import BOLD_CHECKS, BOLD_TOKEN, NO_PLACEHOLDER, SECRET_CHECKS, TOKEN, trim_token
from inspector.detect.rules.rule import Check, Hit, Named, Rule, Shape, Value, compiled
from inspector.detect.rules.values import UUID, not_after, unlike


def _is_random(hit: Hit) -> bool:
    """Random text changes between capitals, small letters and digits far more often than a camelCase name does."""
    kinds = [0 if char.isdigit() else 1 + char.isupper() for char in hit.value if char.isalnum()]
    changes = sum(a != b for a, b in pairwise(kinds))
    return (
        len(set(kinds)) == 3
        and changes > 0.42 * len(kinds)
        and not compiled(r"(?:[A-Z][a-z]{3,}){3}").search(hit.value)
    )


_UNWORDY = Check(
    "It has no digit, and too few capitals.", lambda hit: compiled(r"\d | (?:[A-Z][a-z]*){4}").search(hit.value)
)
_NO_EXAMPLE = unlike(r".*(?: [xX*]{8} | (?i:your[-_]) ).*", "It is a placeholder.")
_SECRET = Value(
    rf"\#? (?P<value> {TOKEN} )",
    BOLD_TOKEN,
    (*SECRET_CHECKS, Check("It reads as prose.", lambda hit: not hit.value.isalpha() or hit.before(3) != "is ")),
    (*BOLD_CHECKS, unlike(r"\d{1,7}", "It is a short number.")),
    quoted=True,
    trim=trim_token,
)
# "Key" and "token" are everyday words, in code too, so their value has to look the part.
_OPAQUE = r"(?<![\w.+/~-]) (?= [A-Za-z_.+/~-]{0,64}+ \d ) \w [\w.+/~-]{%d,2048}+ ={0,2} (?![(\[])"
_LOOKS_SECRET = Value(
    rf"\#? (?P<value> {_OPAQUE % 5} )",
    _OPAQUE % 15,
    (*SECRET_CHECKS, *BOLD_CHECKS, unlike(r"[a-z_]+\d{1,2} | [a-z]+_[a-z_]*\d+ | \d{1,5}", "It reads as a name.")),
    (unlike(UUID, "It is a UUID."),),
    reach=40,
    trim=trim_token,
)
_LONG_WORD = r"[\dA-Z_-] [\w+/-]{11}"
DATABASE = r"""\b (?: jdbc:[a-z]{2,12} | postgres(?:ql)? | mysql | mariadb | mongodb | rediss? | amqps? | mssql
    | sqlserver | oracle | clickhouse | cassandra | neo4j | snowflake | cockroachdb ) (?: \+\w{1,16} )? ://"""
_FIELD = (
    r"(?: [$\#]? \{{1,2} [\w.]* \}{1,2} | \$[A-Z_]+ | \$\(\w+\) | <[\w-]+> | \[[A-Z_-]+\] | %s | %\(\w+\)s | \*{3,} )"
)
_TEMPLATE = "It is a template, with a field in the secret's place."
_BASE64 = r"[A-Za-z0-9+/=]"
_BREAK = r"(?: [\s>] | \\[rn] ){1,16}+"
_PEM_LABEL = r"[A-Z0-9 ]{0,24} (?: PRIVATE | SECRET ) [ ]KEY (?:[ ]BLOCK)? [ ]? -{3,5}"

RULES: tuple[Rule, ...] = (
    Shape(
        "private_key",
        "Key",
        0.99,
        "It is a private key in PEM form.",
        rf"""-{{3,5}} [ ]? BEGIN {_PEM_LABEL}
        (?: (?: (?!-{{3}}) [\s\S] )*+ -{{3,5}} [ ]? END {_PEM_LABEL}
          # Cut off before its last line.
          | (?: {_BREAK} [A-Z][\w-]{{3,12}} :[ ] [^\n\\]{{1,80}} ){{0,4}}
            (?: (?:{_BREAK})? {_BASE64}{{16,}}+ )++ (?: (?:\r?\n|\\n) {_BASE64}{{1,15}}+ (?= [\r\n"….] | $ ) )?
          | {_BREAK} (?=\w{{0,8}}[A-Z]{{2}}) {_BASE64}{{4,}}+ )""",
        gate="BEGIN",
    ),
    Shape(
        "private_key_tail",
        "Key",
        0.95,
        "It is the end of a private key in PEM form.",
        rf"""(?<!{_BASE64}) {_BASE64}{{16,80}}+ (?: {_BREAK} {_BASE64}{{1,80}}+ ){{0,60}}+
        {_BREAK} -{{3,5}} END {_PEM_LABEL}""",
        gate=rf"--END {_PEM_LABEL}",
    ),
    Shape(
        "provider_key",
        "Key",
        0.97,
        "It starts as a known provider's API keys do.",
        r"""(?<![\w-]) (?: sk-[\w-]{12,}+ | [sr]k_(?:live|test|prod)_\w{8,}+
        | (?:sk|whsec|gsk|r8|xai|pplx|tvly)[_-]\w{20,}+
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,}+ | LTAI\w{12,}+ | AKID\w{16,}+ | GOCSPX-[\w-]{20,}+
        | SG\.[\w-]{16,}+\.[\w-]{16,}+ | key-[0-9a-f]{32}\b | SK[0-9a-f]{32}\b | AGE-SECRET-KEY-\w{20,}+ )""",
        gate=_LONG_WORD,
        checks=(_UNWORDY, _NO_EXAMPLE),
    ),
    Shape(
        "provider_token",
        "Token",
        0.97,
        "It starts as a known provider's access tokens do.",
        r"""(?<![\w-]) (?: (?: gh[pousr] | github_pat | hf | npm | shp(?:at|ss|ca) | do[por]_v1
        | lin_api | ntn )_\w{16,}+
        | (?: glpat | xox[abeprs] | xapp | pypi | sq0atp )-[\w-]{12,}+ | (?: ya29
        | hvs )\.[\w-]{20,}+ (?:\.[\w-]{8,}+)*+
        | dapi[0-9a-f]{32}\b | \d{8,10}:AA[\w-]{30,}+ )""",
        gate=_LONG_WORD,
        checks=(_UNWORDY, _NO_EXAMPLE),
    ),
    Shape(
        "jwt",
        "Token",
        0.97,
        "It is a JSON Web Token.",
        r"(?<![\w-]) eyJ[\w-]{10,}+ =* (?: \.{1,2} [\w+/-]{4,}+ =* ){0,4}",
        gate="eyJ",
    ),
    Shape(
        "webhook",
        "Token",
        0.95,
        "It is a webhook address, which lets anybody post.",
        r"https:// (?: hooks\.slack\.com/services | discord(?:app)?\.com/api/webhooks ) / [\w/-]{16,}+",
        gate="hooks",
    ),
    Shape(
        "authorization",
        "Token",
        0.95,
        "It follows the scheme of an authorization header.",
        r"""\b (?: [Bb]earer | (?i: authorization ["']? : [ ]? ["']? (?: basic | token | bearer | apikey ) ) ) [ ]{1,4}
        (?P<value> [\w+/~-]{6,}+ (?: \.[\w+/~-]++ )*+ =* )""",
        gate="earer | ization | IZATION",
        checks=(_UNWORDY, NO_PLACEHOLDER),
    ),
    Shape(
        "cookie_header",
        "Session Token",
        0.9,
        "It is the content of a cookie header.",
        r"""\b (?i:cookie) ["']? : [ ]? ["']? (?P<value> [\w.-]{1,64}+ = [^\s;"']++
        (?: ;[ ]? (?!(?i: path | domain | expires | max-age | samesite )=) [\w.-]{1,64}+ = [^\s;"']++ )*+ )""",
        gate="(?i:ookie)",
        trim=trim_token,
    ),
    Shape(
        "database_url",
        "Database Connection String",
        0.97,
        "It is the address of a database.",
        # Without its options, which are often what the question is about. Other rules find a secret among them.
        rf"{DATABASE} (?: [^\s@\"'`]{{1,256}}+ @ )? [!\#-&(-:<->@-_a-~]++",
        gate="://",
        checks=(
            unlike(r"[\w:+]+://(?:localhost|127\.0\.0\.1)[\w:/]*", "It is local and holds no credentials."),
            unlike(rf"[\w:+]+:// (?: [^:@]* : {_FIELD} @ | {_FIELD} (?![^@]*@) ) .*", _TEMPLATE),
        ),
        trim=trim_token,
    ),
    Shape(
        "connection_settings",
        "Database Connection String",
        0.95,
        "It is a connection string with a password or key.",
        r"""(?i) \b (?: server | data[ ]source | host | driver | endpoint | defaultendpointsprotocol ) =
        (?: [^;\n"']{1,120}+ ; ){1,8}? [ ]? (?: password | pwd | accountkey | sharedaccesskey ) = [^;\s"']{1,256}+""",
        gate=r";[ \w]{3,16}=",
        checks=(unlike(rf".* = {_FIELD}", _TEMPLATE),),
        trim=trim_token,
    ),
    Shape(
        "url_password",
        "Password",
        0.95,
        "It is the password in a URL.",
        r":// [^\s:/@]{0,64}+ : (?P<value> [^\s/]{1,256} ) @ [\w\[]",
        gate="://",
        checks=(NO_PLACEHOLDER,),
    ),
    Shape(
        "url_secret",
        "Token",
        0.9,
        "It is a signature or a one-time value in a URL.",
        r"[?&] (?i: sig | signature | x-amz-signature | auth | code | ticket | sid ) = (?P<value> [\w%+/~=-]{10,}+ )",
        gate=r"[?&][\w-]{3,15}=",
        checks=(_UNWORDY,),
    ),
    Shape(
        "random_string",
        "Key",
        0.6,
        "It is a long random string, as keys are.",
        r"(?<![\w+/.%-]) [\w+/-]{24,}+ ={0,2} (?! \.\w | \( )",
        gate=_LONG_WORD,
        checks=(
            Check("It is not random enough, or is a hexadecimal hash.", _is_random),
            unlike(r"(?: sha\d+- | pk_ | // ).*", "It is a hash, a public key or a link."),
            not_after(
                r"base64, | ssh-\w+[ ] | sha\d+: | https?://\S* | (?:certificate|public[ ]key)-----\s*",
                "It is an image, a hash, a public key or part of a link.",
                120,
            ),
        ),
    ),
    Named(
        "named_key",
        "Key",
        "a key",
        r"""(?: api | access | secret | private | app | client | license | licence | product
        | encryption | signing | master
            | account | subscription | auth | service | ssh | deploy | activation | shared ) [ _-]? keys? (?:[ _]?id)?
        | (?: client | app | api | jwt | webhook | signing | consumer | shared | session | totp ) [ _-]? secret
        | secret (?= ["']?[ ]?= | ["']: ) | secret (?<=_secret) | 密钥 | 秘钥 | 私钥""",
        _SECRET,
    ),
    Named("plain_key", "Key", "a key", r"key | secret", _LOOKS_SECRET, score=0.8),
    Named(
        "named_token",
        "Token",
        "a token",
        r"""(?: access | auth | authentication | authorization | api | bearer | refresh | oauth | bot
        | security | csrf | reset
            | github | slack | verification ) [ _-]? token | token (?<=[a-z]_token) (?==) | 令牌""",
        _SECRET,
    ),
    Named("plain_token", "Token", "a token", r"tokens?", _LOOKS_SECRET, score=0.85),
    Named(
        "session",
        "Session Token",
        "a session id",
        r"""session [ _-]? (?: id | token | key | cookie ) | session (?= = | [ ]\(?\# )
        | jsessionid | phpsessid | sessid
        | connect\.sid | cookies? | 会话[ ]?(?: id | 令牌 | 编?号 | 标识符? )""",
        _LOOKS_SECRET,
        score=0.85,
    ),
)
