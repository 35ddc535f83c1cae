"""Passwords and security answers, and what tells any secret from the prose and code around it."""

from inspector.core.frequency import is_grammar
from inspector.detect.rules.rule import HAN, LETTER, UPPER, Check, Hit, Named, Rule, Shape, Value, compiled
from inspector.detect.rules.values import NOT_DATE, NOT_QUANTITY, NOT_STANDARD, NOT_YEAR, unlike

# A secret may hold any mark. It ends at a space, a quote, or the next field of a URL, an object or a connection string.
_CHAR = (
    rf"""(?: (?! [&;,][A-Za-z_ ]{{2,24}}[=:] | \\[n"] | </ | \.\.\. )"""
    rf""" [!\#-&(-_a-~€£¥§\ufffd{LETTER}] | ['"] (?=[\w{LETTER}]) (?<=\w.) )"""
)
_EDGE = rf"(?<![!\#-&+\-./0-9<?-Z\\^_a-z~{LETTER}]) (?<![^\s*]\*) (?![(\[*:=,])"
TOKEN = rf"{_CHAR}{{1,2048}}+"
BOLD_TOKEN = rf"{_EDGE} (?= [A-Za-z_.-]{{0,40}}+ [\d!-&*+?@^~] ) {_CHAR}{{6,256}}+"
_GIVEN = r"""(?: \b(?: is | was | be | to | just | still | ist | lautet | est | es ) | 's | [ ]é | это | [:是为成は는] )
    [ *了]{0,3} $"""
_DESCRIBES = r"[\w-]* (?: ed | ing | ly | [ai]ble | ive | ous | ful | less | proof | tion ) $"
_PLAIN_WORD = compiled(r"[ ]? (?P<word> [A-Za-zß-ÿ]{1,16}+ | \d{1,4}+ ) (?= [ \n,;)] | [.!?](?!\S) | $ )")
_ANSWERED = compiled(r"""\b (?: says | gives | shows | throws | returns | (?: fails | loops ) [ ]with ) [ :"]{1,3} $""")
_SPELLED_ODDLY = compiled(r"[ ] [A-Za-z]{1,12}+ [01345] [A-Za-z]{2,12}+ \d{0,4}+ !? (?= [.,\n] | $ )")
_LONGEST_PHRASE = 12
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_STATES = frozenset(
    "a about again also an and any at bad bcrypt blank bool broken but by bytes case change char complex correct due "
    "empty enough false few field fine for forgotten from gone good great hard hidden how if in incorrect input "
    "insecure int integer invalid kept key known lame leak long lost mine more my new nil no none not null number of "
    "off ok okay old on one only optional or out over password plain plaintext private prompt public ready right safe "
    "same secret secure sensitive sent set short shown simple so something stolen str string strong temporary terrible "
    "text the there token too true undefined unique unknown up useless valid varchar very visible weak what when where "
    "with written wrong yes you your yours bearer basic match login access easy important necessary different "
    "complete clear correct critical essential crucial active current default insufficient sufficient me help "
    "always apparently every however though although never already currently lol btw please pls thanks anymore maybe "
    "falsch richtig abgelaufen sicher korrekt ungültig weg gesperrt vergessen faux incorrecte expiré oublié invalide "
    "trop incorrecta correcta segura débil inválida caducada errada incorreta correta fraca forte muito muy".split()
)


def trim_token(hit: Hit) -> Hit:
    """Shed the sentence's punctuation. A last "!" or "?" stays unless it follows a number: it may be the secret's."""
    value = hit.value
    for _ in range(8):
        last = value[-1:]
        unopened = last in _CLOSERS and value.count(last) > value.count(_CLOSERS[last])
        if value.endswith("**") and "**" in hit.before(40):
            value = value[:-2]
        elif last and (last in ".,;:([\\" or unopened or (last in "!?" and value[:-1].isdigit())):
            value = value[:-1]
        else:
            break
    return hit._replace(end=hit.start + len(value))


def _trim_spaced(hit: Hit) -> Hit:
    """A last word with a digit for a letter, as in "P@ss w0rd", is the password's too."""
    more = None if hit.value[-1:] in ".,;:" else _SPELLED_ODDLY.match(hit.text, hit.end)
    return hit._replace(end=more.end()) if more else trim_token(hit)


def _trim_password(hit: Hit) -> Hit:
    """A password that is given as several plain words goes on until the sentence takes over."""
    if hit.after(2) == "\\n" and not compiled(r""" " | (?<!\w)' """).search(hit.before(400)):
        # Outside a string, that is no line break.
        hit = hit._replace(end=hit.end + len(hit.after(200).split()[0]))
    words: list[str] = []
    end = hit.start
    while len(words) < _LONGEST_PHRASE and (match := _PLAIN_WORD.match(hit.text, end)):
        word = match["word"].lower()
        is_sentence = (is_grammar(word) and word not in ("one", "two")) or word in _STATES
        if is_sentence and (is_grammar(word) or words) and not (len(word) == 1 and words[-1:] == ["capital"]):
            break
        words.append(word)
        end = match.end()
    if len(words) < 2 or not compiled(_GIVEN).search(hit.before(10)) or compiled(_DESCRIBES).match(words[0]):
        return _trim_spaced(hit)
    # "correct horse battery staple", but not "correct according to them" or "case sensitive".
    return hit._replace(end=end) if len(words) >= (4 if words[0] in _STATES else 3) else trim_token(hit)


def _is_quoted(hit: Hit) -> bool:
    return hit.before(1) in tuple("\"'`“‘「『【") and hit.after(1) in tuple("\"'`”」』】\\")


def _is_literal(hit: Hit) -> bool:
    code = r"""(?: self | this | os | process | request | req | config | settings | env | args
    | user | data | form )\..*
        | [A-Za-z_][A-Za-z_.]* [(\[] (?: [A-Za-z_.,=]* | \d{1,3} ) [)\]]? | [A-Za-z_][A-Za-z_.]* [(\[]
        | [a-z-]{2,14}= | (?: Get | Read | New | Import | Convert(?:To|From) ) - [A-Z][A-Za-z]+"""
    called = hit.after(2) in ('("', "('", '["', "['")
    assigned = hit.before(3) == " = " and compiled(r"[A-Za-z_.]+").fullmatch(hit.value)
    return _is_quoted(hit) or not (called or assigned or compiled(code).fullmatch(hit.value))


def _is_stated(hit: Hit) -> bool:
    """A plain word is a secret only where given as one: "is sunshine.", but not "is wrong" or "is saved there"."""
    word = hit.value.rstrip("!?")
    given = compiled(_GIVEN).search(hit.before(10))
    if compiled(r"[A-Za-z]{6,} | [A-Za-z]+ (?:-[a-z]+){2,}").fullmatch(word) and (
        "-" in word or not word[1:].islower()
    ):
        return bool(given or _is_quoted(hit) or hit.before(1) == "=" or "--" in hit.before(14))
    if not compiled(
        rf"[{HAN}]+ | [A-Z]?[a-z']+ (?: [-/_][a-z]+ )? | [A-Z]{{1,5}} | [A-Za-z]{{1,3}} | [\W\d]{{1,3}} | \W+"
    ).fullmatch(word):
        return bool(word)
    if word.lower() in _STATES or len(word) < 4 - 2 * (not word.isascii()) or not any(map(str.isalpha, word)):
        return False
    if _is_quoted(hit) or hit.before(1) == "=" or compiled(r"--[\w-]+[ ]$").search(hit.before(24)):
        return True
    ends = compiled(rf"[ ]? (?: $ | [\n.,;)*、。{HAN}] | (?:and|but|if|so|lol|btw|all|with|for)\b | [-—(] )").match(
        hit.after(8)
    )
    return bool(given and ends and not compiled(_DESCRIBES).match(word))


def _is_mixed(hit: Hit) -> bool:
    return all(compiled(kind).search(hit.value) for kind in ("[a-z]", "[A-Z]", r"\d", r"[!@#$%&*^] ."))


NO_PLACEHOLDER = unlike(
    r"""[A-Z]{2,} \d? (?: _[A-Z]+\d{0,2} )+ | \$[A-Z_]+ | \$[a-z_]+ | \$?\{.*\}? | \$\(.* | %\w+%
        | %s | %\(.* | <[\w -]+>
        | \[[A-Za-z_ ]+\] | (?:[\w-]{0,8}[-_])? [*•xX.]{3,} | (?i: (?:your|insert|enter) [-_ ][a-z_ -]*
        | [a-z_-]+[-_]here )""",
    "It is the name of a variable, or a placeholder.",
)
SECRET_CHECKS = (
    NO_PLACEHOLDER,
    Check("It is code that fetches the secret.", _is_literal),
    unlike(r"https?://.* | [~.]{0,2}/[a-z.]+/.* | [\w.+-]+@[\w.-]+\.[a-z]{2,6}", "It is a link, a path or an email."),
    NOT_STANDARD,
    NOT_QUANTITY,
    NOT_DATE,
    Check("It reads as an ordinary word.", _is_stated),
)
BOLD_CHECKS = (
    NOT_YEAR,
    unlike(
        r"""[A-Za-z'*_./-]+ [!?:*]* | [\d.,:%$€£+-]* [.,:%$€£] [\d.,:%+-]* | [\w/-]+ (?:\.[a-z]{2,4})+ | \d+-[a-z-]+
        | \d+(?:-\d+){2,} | .*\{\w+\}.* | \W+""",
        "It has too little of a secret's look to be taken from a distance.",
    ),
    Check("It is code.", lambda hit: not compiled(r"&? [A-Za-z_]\w+ (?: [(\[{] | =. | \.[a-z_]{3} )").match(hit.value)),
    Check("It is code.", lambda hit: hit.after(2) != '":'),
    Check(
        "It is the name of a standard, a version or an error.",
        lambda hit: not (compiled(r"[A-Z]{2,6} -? \d{3,8}").fullmatch(hit.value) and _ANSWERED.search(hit.before(24))),
    ),
)
_BOLD_SECRET = SECRET_CHECKS + BOLD_CHECKS
_PASSWORD = Value(TOKEN, BOLD_TOKEN, SECRET_CHECKS, BOLD_CHECKS, reach=80, quoted=True, trim=_trim_password)
_PHRASE = Value(
    rf"[a-z]{{2,16}}+ (?: [ ][a-z]{{2,16}}+ ){{2,7}}+ (?= [.,\n] | $ ) | {TOKEN}",
    BOLD_TOKEN,
    (*SECRET_CHECKS, Check("It is a sentence.", lambda hit: _is_quoted(hit) or hit.value.split()[0] not in _STATES)),
    BOLD_CHECKS,
    quoted=True,
    trim=trim_token,
)
_PROPER = rf"(?<![\w{LETTER}]) [{UPPER}][\w{LETTER}'-]{{1,24}}+ (?: \.?[ ][{UPPER}][\w{LETTER}'-]{{1,24}}+ ){{0,3}}"
_ANSWER = Value(
    rf"""{_PROPER} | (?<=[是为:]) [{HAN}·]{{2,12}}+ (?= [、。\s] | $ )
    | (?<=is[ ]|..:|.:[ ]) [a-z\d]{{2,24}}+ (?: [ ][a-z]{{2,24}}+ )? (?= [.,!\n] | $ )""",
    checks=(
        Check("It reads as an ordinary word.", lambda hit: hit.value.split()[0].lower() not in _STATES),
        unlike(r".*(?: 什么 | 多少 | 哪 | 谁 | 的 | 正确 | 错 ).* | What.* | I'\w+", "It is a question or a remark."),
        Check(
            "It is not given as the answer.",
            lambda hit: (
                hit.start < 12 or compiled(r"(?:\bis|\bwas|be|[:=是为叫(]) [\s*\"'`“‘「]* $").search(hit.before(9))
            ),
        ),
    ),
    quoted=True,
)
_GUARDED = Check(
    "No word nearby speaks of a security question.",
    lambda hit: compiled(
        r"(?:security|secret|recovery|challenge|verification)[ ]question | 密保 | (?:安全|验证)提?问"
    ).search(hit.before(240) + hit.after(80)),
)

RULES: tuple[Rule, ...] = (
    Named(
        "password",
        "Password",
        "a password",
        r"""pass[ _-]?(?:words?|codes?) | passwd | pgpassword | pwd | pw | psk | requirepass
        | pass (?= ["']?[:=] | [ ]is[ ] ) | (?: wi-?fi | network | wpa2? ) [ ]key
        | identified[ ]by | (?: log(?:ged)?[ ]?in | sign(?:ed)?[ ]in ) [ ]with | 密码(?![学子]) | 密碼 | 口令""",
        _PASSWORD,
    ),
    Named(
        "credentials",
        "Password",
        "a login",
        "credentials | creds",
        Value(rf"(?: [\w.@-]{{2,64}}+ [ ]? [/:] [ ]? )? (?P<value> {TOKEN} )", checks=_BOLD_SECRET, trim=trim_token),
        score=0.75,
    ),
    Named("passphrase", "Password", "a passphrase", r"pass[ _-]?phrase | 密码短语", _PHRASE),
    Shape(
        "chinese_password",
        "Password",
        0.95,
        "It follows the word for a password, and mixes Chinese characters with digits or symbols.",
        rf"""密[码碼] [ ]? (?: [是为] :? | : ) [ ]?
        (?P<value> [{HAN}]{{2,8}}+ [A-Za-z]{{0,20}}+ \d [!-+\--~]{{0,40}}+ | [!-~]{{2,40}} [\#@_&$%^] [{HAN}]{{1,8}}+ )
        (?= [\s,。、] | $ )""",
        gate="密[码碼]",
        checks=(
            unlike(
                r"(?: 不是 | 还是 | 不要 | 至少 | 默认 | 初始 | 什么 | 多少 | .{0,6}[的是] ) .*",
                "It is a question or a remark.",
            ),
        ),
        trim=trim_token,
    ),
    Shape(
        "command_password",
        "Password",
        0.9,
        "It stands where a command takes a password.",
        r"""\b (?: mysql\w{0,5} [^\n]{0,120}? [ ]-p | (?: sshpass | docker[ ]login
        | mongo\w{0,7} ) [^\n]{0,120}? [ ]-p[ ]?
            | redis-cli [^\n]{0,120}? [ ]-a[ ] | curl [^\n]{0,200}? [ ](?:-u|--user)[ ] ["']? [^\s:]{1,64} : )
        ["']? (?P<value> [^\s"'`]{3,256}+ )""",
        gate=r"[ ]-(?:[pau]|-user)",
        checks=(NO_PLACEHOLDER,),
    ),
    Shape(
        "login_call",
        "Password",
        0.8,
        "It follows a login, as a password does.",
        r"""(?i: login | auth\w{0,9} | credentials? ) [ =:]{0,3} [(\[] [ ]? (["']) [^"'\n]{1,80} \1 ,[ ]?
        (["']) (?P<value> [^"'\n]{4,80} ) \2""",
        gate=r"""["'],[ ]?["']""",
        checks=(NO_PLACEHOLDER, unlike(r"(?i: pass(?:word|wd)? )", "It reads as an ordinary word.")),
    ),
    Shape(
        "login_pair",
        "Password",
        0.75,
        "It follows a login, as a password does.",
        rf"""(?: \b(?i: login | account | user(?:name)? ) | [账帐]号 ) [^\n/]{{0,24}}? [\w.@-]{{3,64}}+ [ ]/[ ]
        (?P<value> {BOLD_TOKEN} )""",
        gate="[ ]/[ ]",
        checks=_BOLD_SECRET,
        trim=_trim_spaced,
    ),
    Shape(
        "password_look",
        "Password",
        0.6,
        "It mixes capitals, small letters, digits and symbols, as a password does.",
        r"(?<![!\#-&+\-./0-9<=?-Z\\^_a-z~]) (?!\*) [\w!@\#$%&*^?+~-]{8,40}+ (?! [(\[{=/\\] | \.\w )",
        gate=r"[!@\#$%&*^] \w",
        checks=(
            Check("It does not mix capitals, small letters, digits and symbols.", _is_mixed),
            unlike(
                r"[^!@\#%&]* | .*%[0-9A-F]{2}.* | [@\#$][\w-]+\** | [A-Z]+&[A-Z]+-?\w* | [\w%-]+\*\*",
                "It looks like a formula, a tag or part of a link.",
            ),
        ),
        trim=trim_token,
    ),
    Named(
        "security_answer",
        "Security Question Answer",
        "the answer to a security question",
        r"""(?: security | secret | recovery | challenge ) [ _] (?: question[ _] )? answers?
        | memorable[ ](?:word|place|name)
        | answer[ ](?:to|for)[ ](?:\w{2,5}[ ])?(?:security|secret)[ ]question | mother'?s[ _]maiden[ _]name
        | (?: 密保 | 安全 ) (?:问题)? 的? 答案 | (?: 母亲 | 妈妈 ) 的? (?: 娘家姓氏? | 婚前姓氏? )""",
        _ANSWER,
    ),
    Named(
        "answer_to_question",
        "Security Question Answer",
        "the answer to a security question",
        r"""answer(?:ed)? | first[ ](?:pet|school|car|teacher) (?:'s[ ]name)? | maiden[ ]name | security[ ]question
        | 答案 | 回答 | 宠物的?名字""",
        Value(_ANSWER.beside, checks=(*_ANSWER.checks, _GUARDED), quoted=True),
        score=0.8,
    ),
)
