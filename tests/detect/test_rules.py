"""Each example marks its spans as «type|text»; whatever is unmarked must be left alone."""

import re
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.core.conversation import Conversation, Message
from inspector.detect.rules import RuleDetector, candidates, near_misses

MARK = re.compile(r"«([^|]+)\|([^»]+)»")
TYPE = {
    "otp": "Verification Code",
    "pw": "Password",
    "cvv": "Payment Security Code",
    "answer": "Security Question Answer",
    "phone": "Phone Number",
    "user": "Account ID/Username",
    "addr": "Detailed Address",
    "card": "Bank/Payment Card Number",
    "account": "Financial Account",
    "db": "Database Connection String",
    "name": "Real Name",
    "dob": "Specific Date of Birth",
    "other": "Third-Party Identifiable Info",
}
BODY = "bm90IGEgcmVhbCBrZXksIGp1c3QgdGVzdCB0ZXh0IDEyMzQ1Njc4OTA"
EXAMPLES = rf"""
写信给«Email|mei.o'hara+tax@example.org»吧
Write to «Email|ro{chr(0x200B)}sa@example.net», or «Email|rosa [at] example [dot] net».
Ring «phone|+44 20 7946 0958» 24 hours a day, or «phone|(415) 555-0132», or «phone|+99-123-4567890».
打«phone|１３７　０１２３　４５６７»或«phone|021-62345678»找他
my cell is «phone|555 0199» and hers «phone|06 12 34 56 78»
PS C:\Users\«user|t.pike»> $pw = ConvertTo-SecureString $text; cd C:\Users\«user|Tom Pike»\Music
My username is «user|pike_77», see /home/«user|tpike»/notes
I live at «addr|82 Alder Creek Road, Apt 4C, Salem, OR 97301, USA». Thanks
Send it to «addr|Flat 2, 19 Marsh Lane, Leeds LS9 8AB», Tuesday if you can
i moved to «addr|12 birch street» last week
Either «addr|Lindenstraße 14, 10969 Berlin» or «addr|8 rue des Lilas, 69003 Lyon».
我住在«addr|杭州市西湖区文三路88号5栋2单元301室»，邮编«Zip Code|310012»
I'm at «Precise Location|47.60621, -122.33207» now
Use «card|4111 1111 1111 1111» 12/29, cvv «cvv|318»
卡号«card|6222 0000 1111 2223»，背面三位是«cvv|904»
Try «card|3714 496353 98431» or my «account|Visa card ending in 7720»
从«account|尾号7720的招商银行储蓄卡»扣款
Pay «account|DE89 3704 0044 0532 0130 00» EUR 50, account number «account|00427719»
Order #«Transaction Record|KD-20417» is late, ticket number «Project/Task ID|88213»
核对«ID Number|11010519491231002X»和护照号«Passport Number|E12345678»
车是«License Plate|浙A·7K219»
SSN «ID Number|000 12 3456», driver's licence no. «Driver's License Number|D4471920»
It has the plate «License Plate|KT19 XRB».
I was born on «dob|3 March 1988», 她的生日是«dob|1990年7月2日»
From «IP Address|203.0.113.9»:443 and «IP Address|2001:db8::7:1» to «Internal IP|10.2.0.14».
MAC «Network Identifier|3C:22:FB:01:9A:7E», serial number «Device ID|C02XK1ABJG5»
The host is «Intranet Entry Point|git.acme.corp»
export KEY=«Key|sk-test0123456789abcdEFGH»
It printed «Token|ghp_0123456789abcdefghijABCDEFGHIJ»
Authorization: Bearer «Token|abc123.def456»
Cookie: «Session Token|sid=91f2ab; theme=dark»
See «Key|-----BEGIN PRIVATE KEY-----⏎{BODY}⏎-----END PRIVATE KEY-----» here
«Key|-----BEGIN RSA PRIVATE KEY-----⏎{BODY}⏎QUJD»⏎Why is it cut off?
连不上«db|postgres://app:h0rse@db.example.com/shop»，为什么
Use «db|Server=db1;Database=shop;User Id=sa;Password=h0rse»;Encrypt=true then
Why does «db|postgres://app:h0?rse@db.example.com/shop»?sslmode=disable&connect_timeout=5 warn?
Open ftp://bob:«pw|p@ss1»@example.com/a?access_token=«Token|9f8e7d6c5b»&page=2
{{"dbPassword": "«pw|two words»", "client_secret": "«Key|plum»", "n": 1}}
DB_PASSWORD_PROD=«pw|hunter»⏎api_key: «Key|0a1b2c3d4e5f»
run --password «pw|letmein» or mysql -u root -p«pw|t0ps3cret» shop
My password is «pw|sunflower».
the wifi password for the guest room is «pw|bluebird», thanks
I changed my password from «pw|Otter2019» to «pw|Otter2024!» yesterday
I forgot my password again. I think it was «pw|maple#42».
«pw|tiger88lily» is my new password
My password (the one for work) is '«pw|red fox 9»'
password: «pw|Winter"24x» and my old password is «pw|it's4me2» ok
Mon mot de passe est «pw|l'été2024», or the password is «pw|C:\new\north9!» maybe
मेरा ओटीपी «otp|४८२९१३» है
name,phone,ssn⏎«other|Li Wei»,«phone|608-555-0111»,«ID Number|433-21-9087»
The password is **«pw|Kelp_901»**.
我把密码改成了«pw|Qing2024»，IP没变！
无线密码是«pw|小猫吃鱼88»，连一下
网盘密码是 «pw|Lu@77#春眠不觉晓» 记好了
密码是默认的«pw|123456»
my login is tpike / «pw|Gr33n#Tea t1me»
邮箱密码是«pw|ａｂｃ１２３４５»。
The passphrase is «pw|purple cactus rides north».
Maybe «pw|V3lvet!Moth» would do
The verification code they sent to my old phone is «otp|481 207».
«otp|905112» is your Acme login code
I got the code, hang on. It says «otp|330-918».
验证码刚收到，我看看……是«otp|662091»
【某银行】«otp|774102»（验证码），5分钟内有效
They texted me «otp|210394» just now
Backup codes:⏎1. «Backup Code|8841-2290»⏎2. «Backup Code|1173-9046»
my recovery key is «Recovery Code|ABCD-EFGH-JKLM-NPQR»
The PIN for my card is «PIN|2019», and the security code is «cvv|771»
支付密码«cvv|660218»别外传
My security question is my first pet, and the answer is «answer|Biscuit».
密保答案是«answer|青岛一中»。
The wifi password is «pw|correct horse battery staple»
the password is «pw|capital r river seven lamp» but it says no, and the pin is «PIN|double four one nine»
smtp.login("«Email|al@example.com»", "«pw|abcd efgh ijkl mnop»")
ring me on «phone|oh seven seven double oh, nine hundred, four sixty one» after two
my social is «ID Number|one two three four five six seven eight nine» thanks
我的号码是«phone|幺三八零零幺三八零零零»，meine ist «phone|null eins fünf eins zwo drei vier neun acht»
send it to «Email|jo k eighty two at example dot co dot uk» or «Email|ana dot silva at gmail dot com» please
my username is «user|moss underscore and underscore fern» and thats «name|o k o y e»
{{"to": "Hi,\n«Email|ola@example.com»", "first_name": "«other|\u738b\u5c0f\u660e»", "plan": "Team"}}
/signup?email=«Email|ana%40example.org»&phone=«phone|%2B44%2020%207946%200958»&lang=en
{{name: "«other|Ida Roos»", diagnosis: "«Medical Health|gout»", "salary": «Assets/Income|61000», "seats": 4}}
<surname>«other|ROOS»</surname><seat>23C</seat><passport>«Passport Number|X1234567»</passport>
site,username,password⏎mail,«user|idar»,"«pw|a,b-word»"⏎bank,«user|ida.roos»,«pw|tulips»
| Name | Team | Salary |⏎|---|---|---|⏎| «other|Ida Roos» | Ops | «Assets/Income|71,500» |
INSERT INTO staff (id, last_name, pin, at) VALUES (1, '«other|O''Hara»', «PIN|4821», now()), (2, '«other|Wu»', NULL, 5);
Mein Passwort ist «pw|Sonnenblume77», und die TAN «otp|418903»
la contraseña del wifi es «pw|Girasol77» y mi móvil «phone|612 34 56 78»
мой пароль «pw|Zima2031», звоните «phone|8 (912) 345-67-89»
パスワードは«pw|sakura7788»です。暗証番号は«PIN|5512»
비밀번호는 «pw|haneul1234»이고 인증번호는 «otp|551209»입니다
मेरा आधार नंबर «ID Number|2341 2341 2346» है, كلمة المرور هي «pw|Qamar2031»
Here: «ID Number|36 574 261 809», «ID Number|971013-9019902» e «phone|(11) 91234-5678»
I really «Preference|prefer aisle seats» because I fidget. 我平时«Preference|喜欢喝乌龙茶»。
"""
LOOK_ALIKES = """
created 1712345678901, or 1712345678 in seconds, on 2024-03-09 at 10:22:31
job 41111111-1111-1111-9abc-0123456789ab and commit 9fceb02d0ae598e95dc970b74767f19372d61af8
Firmware 2.4.10.3 replaced v1.2.3.4; libfoo==3.1.0.2; 固件版本是7.1.2.9
Bind to 127.0.0.1 or ::1 with mask 255.255.255.0, then std::abs(a[1::2])
api_key = os.environ["PAYMENTS_API_KEY"]; password_env: DB_PASS; token=${TOKEN}
def login(password: str): return check(password=password)
password = input("Password: ")
API_KEY=your_api_key_here and PASSWORD_FILE=/run/secrets/db
My password is wrong, and the password is stored with AES-256. A password should be 12 characters.
I last changed my password in 2021. The password is case-sensitive.
密码是错误的，密码至少要8位，验证码是什么？
ISBN 978-0-306-40615-7 costs $1,299.00, and 2147483647 + 4155550132 = x
The error code is 40123, and this code handles 100000 rows
Enable 2FA before 2027; it costs 1200 dollars. The lease ends in 2028.
Set max_tokens=4096; the key is practice; connect pin 13
Clone git@github.com:acme/app.git and open logo@2x.png
Call AbstractSingletonProxyFactoryBean2 with weights [0.12345, 0.54321]
In case 3 fails, order 1000 units. The answer is Paris.
postgresql://{user}:{password}@{host}/{db} or mysql://app:${DB_PASS}@db.example.com/shop
Server=db1;User Id=sa;Password={password};
The password is correct according to them, or the password is expiring next week; my password is really hard to type
count one two three four five six seven eight, set a timer for forty five minutes, it was nineteen ninety eight
have a look at example dot com
{"name": "Desk Lamp", "condition": "scratched", "price": 24}
drug,dose⏎metformin,500⏎lisinopril,10
interface User { firstName: string; }⏎last_name: str⏎first_name = form["first_name"]⏎User(last_name=last, age=age)
<input type="password" autocomplete="off"> with username = var.db_user
Route 10.0.0.0/16 through the gateway
Das Passwort ist falsch, la contraseña es incorrecta, и кодекс 2031 года
My password is right but the login gives ORA-01017
I like that idea. 我知道3号线很挤。
"""


def check(*turns, owner="me"):
    messages = tuple(Message(role, MARK.sub(r"\2", marked), *speaker) for role, marked, *speaker in turns)
    found = RuleDetector()(Conversation(messages, owner))
    for (_, marked, *_), spans in zip(turns, found, strict=True):
        expected = []
        for mark in MARK.finditer(marked):
            start = len(MARK.sub(r"\2", marked[: mark.start()]))
            expected.append((start, start + len(mark[2]), TYPE.get(mark[1], mark[1]), mark[2]))
        content = MARK.sub(r"\2", marked)
        assert [(span.start, span.end, span.type, span.text(content)) for span in spans] == expected


@pytest.mark.parametrize("marked", EXAMPLES.strip().splitlines())
def test_finds_exact_spans(marked):
    check(("user", marked.replace("⏎", "\n")))


@pytest.mark.parametrize("text", LOOK_ALIKES.strip().splitlines())
def test_leaves_look_alikes_alone(text):
    check(("user", text.replace("⏎", "\n")))


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Please enter the 6-digit code we sent.", "«otp|204817»"),
        ("请告诉我短信验证码。", "好的，«otp|204817»"),
        ("What is your password?", "it's «pw|marigold»"),
        ("What is your password?", "Nope"),
        ("How many did you sell?", "204817"),
    ],
)
def test_a_bare_reply_is_what_was_asked_for(question, reply):
    check(("assistant", question), ("user", reply))


def test_speakers_names():
    check(
        ("user", "I am «name|ＷＩＬＬ ＯＫＯＹＥ». Will you tell «name|Okoye»'s user?", "user"),
        ("user", "我是«name|林晓月»，叫我«name|晓月»", "林晓月"),
        ("assistant", "Dr. «name|Will Okoye», Echo here; I love tea.", "Echo"),
        owner="Dr. Will Okoye",
    )


def test_a_found_value_is_found_without_its_context():
    check(("user", "was it «PIN|7731»?"), ("user", "my PIN is «PIN|7731»"))


@pytest.mark.parametrize(
    ("text", "value", "rule", "failed"),
    [
        ("try 4111 1111 1111 1112", "1112", "card", "checksum"),
        ("version 8.2.3.1", "8.2.3.1", "public_ip", "version"),
        ("see 4155550132", "4155550132", "bare_phone", "No word nearby"),
        ("㎏，my PIN is blue", "blue", "pin", "no value"),
    ],
)
def test_near_misses_name_the_check(text, value, rule, failed):
    start = text.index(value)
    assert any(miss.rule == rule and failed in miss.failed for miss in near_misses(text, start, start + len(value)))


def test_a_rule_that_fired_or_is_far_away_is_no_near_miss():
    assert near_misses("my PIN is 7731", 10, 14) == []
    assert near_misses("hello, version 8.2.3.1", 0, 5) == []


PIECES = [
    *MARK.sub(r" \2 ", EXAMPLES).split(),
    *" \n\"'=:.，！İ㎏…🙂\u200b",
    "password is ",
    "passphrase: ",
    "answer is ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25), st.sampled_from(["", " "]))
def test_spans_are_ordered_explained_and_cover_every_candidate(pieces, gap):
    text = gap.join(pieces)
    conversation = Conversation((Message("assistant", "Your password or PIN, please?"), Message("user", text)))
    spans = RuleDetector()(conversation)[1]
    assert all(0 <= span.start < span.end <= len(text) and span.source and span.reason for span in spans)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    level = {at: span.level for span in spans for at in range(span.start, span.end)}
    for candidate in candidates(conversation)[1]:
        assert all(
            text[at] in "()（）" or text[at].isspace() or level[at] >= candidate.level
            for at in range(candidate.start, candidate.end)
        )
    assert all(0 <= miss.start <= miss.end <= len(text) for miss in near_misses(text, 0, len(text)))


def test_reports_progress():
    steps = []
    RuleDetector()(Conversation((Message("user", ""), Message("tool", "ok"))), steps.append)
    assert sum(steps) == 2


def test_imports_no_model_library():
    code = "import sys, inspector.detect.rules; sys.exit(bool({'torch', 'spacy'} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", code], check=True)
