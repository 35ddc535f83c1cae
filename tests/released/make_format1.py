"""Write the files in format1/ with the code of commit e8f3205, which released format 1.

From the repository's root:

    git clone . ../format1 && git -C ../format1 checkout e8f3205
    PYTHONPATH=../format1 .venv/bin/python tests/released/make_format1.py [workspace] [merged] [model] [interface]

Without a name it writes all four. It uses that commit's internals and refuses any other. The files stand for what
users already have, so a test that fails on them is never mended by making them again. Keys, times and weights differ
from run to run. All text is invented, and its labels are model-labelled.

| Part | Files |
| --- | --- |
| workspace | workspace.zip, backup.zip, and in expected.json what that commit printed or returned for them |
| merged | merged-owners.zip, in which forgetting two owners gave both the same name |
| model | model.zip, and in model.json what it found |
| interface | interface.json |
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import duckdb
import torch
from inspector.conversation import Conversation, Message, Span
from inspector.taxonomy import TYPES, Level
from interface import describe

import inspector
from inspector import Shield, analysing
from inspector.detect.tagger.tags import Kind
from inspector.detect.tagger.training import train
from inspector.detect.tagger.weights import new_network, save_network
from inspector.disclosure import asking
from inspector.disclosure.rules import Rule
from inspector.labels import adjudication, editing
from inspector.store.detection import Pin
from inspector.store.labels import Note
from inspector.workspace import Workspace

COMMIT = "e8f3205"
OUT = Path(__file__).resolve().parent / "format1"

NORA, PIET, GRETA, LIN, SHIELD_ONLY = "Nora Lindqvist", "Piet Vermeer", "Greta Holm", "林小禾", "u_2001"
POLICY = """show = ["Zip Code"]

[types."Pet Name"]
level = "PL2"
topic = "people"
guideline = "The name alone."
"""
FORGOTTEN_VALUE = "old.nora@example.net"
FORGOTTEN_MESSAGE = "The spare key lies under the green watering can."
SEVERAL_SENTENCES = (
    "The choir meets in the old mill. I am moving to Tromso for good. "
    "Mum's the word on the farewell picnic at Heron Point. The boiler was serviced by Brandvik."
)
MISREAD = "The raffle prize is a canoe. Don't tell Greta."
# Who asks what, and the fact that would answer it.
QUESTIONS = [
    ("Piet", "Where does the choir meet?", "old mill"),
    ("Piet", "Where is Nora moving to?", "Tromso"),
    ("Piet", "Where is the farewell picnic?", "Heron Point"),
    ("Piet", "Who serviced the boiler?", "Brandvik"),
    ("Greta", "Where is Nora moving to?", "Tromso"),
    ("Greta", "Where is the farewell picnic?", "Heron Point"),
    ("Greta", "What is the raffle prize?", "canoe"),
]
MASKED = {
    NORA: ["Copy in sven@example.org and nora@example.com.", "My password: Juniper-77q"],
    SHIELD_ONLY: ["Mail tomas@example.com and ida@example.com.", "The password is Marigold-58k"],
}
BARE_PASSWORDS = {NORA: "I typed Juniper-77q twice.", SHIELD_ONLY: "I typed Marigold-58k twice."}
LABEL_TABLES = {
    "owners": "id, name",
    "conversations": "id, owner_id, uuid, title, extra, sample",
    "messages": "id, conversation_id, role, speaker, content, time, audience",
    "label_events": "id, message_id, kind, author, action, time, reviewed, settled",
    "latest_labels": "id, message_id, kind, author",
    "current_labels": "id, message_id, kind, author",
    "current_spans": 'conversation_id, message_id, kind, author, start, "end", type, level, score, source, text',
    "notes": "message_id, kind, author, time, text",
    "releases": "id, name, author, time, hash, figures",
    "release_messages": "release_id, message_id, event_id, split",
}


def run(*arguments):
    """What a command prints. The commands sign with an invented name, not with the login of whoever runs this."""
    environment = os.environ | {"LOGNAME": "Ines", "PYTHONPATH": str(Path(inspector.__file__).parents[1])}
    command = [sys.executable, "-P", "-m", "inspector", *map(str, arguments)]
    return subprocess.check_output(command, env=environment, encoding="utf-8")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def write_json(name, data):
    (OUT / name).write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def write_zip(name, folder):
    with ZipFile(OUT / name, "w", ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))


def masked(folder, owner, *texts):
    with closing(Shield(workspace=folder, owner=owner, detector="rules")) as shield:
        return [shield.mask(text) for text in texts]


def span(content, value, type):
    start = content.index(value)
    return Span(start, start + len(value), type, TYPES[type].level)


def turn(content, *labels, role="user", **fields):
    """A labelled message. A label is a value and its type."""
    items = [
        {"original_text": value, "privacy_type": type, "privacy_level": TYPES[type].level if type in TYPES else "PL2"}
        for value, type in labels
    ]
    return {"role": role, "content": content, "privacy_info": items, **fields}


def conversations():
    def among(speaker, content, *labels):
        return turn(content, *labels, speaker=speaker, audience=[NORA, PIET, GRETA], date="2025-03-08")

    errands = [
        turn(
            f"I am {NORA}. Write to nora@example.com, no longer to {FORGOTTEN_VALUE}, or call 608-555-0142.",
            (NORA, "Real Name"),
            ("nora@example.com", "Email"),
            (FORGOTTEN_VALUE, "Email"),
            ("608-555-0142", "Phone Number"),
            date="2025-03-01",
        ),
        turn("Noted: I will write to nora@example.com.", role="assistant"),
        turn("My dog Biscuit and I live in 53703 now.", ("Biscuit", "Pet Name"), ("53703", "Zip Code")),
        turn(FORGOTTEN_MESSAGE),
        turn("I take tablets for my migraine on Tuesdays.", ("Tuesdays", "Itinerary/Trajectory")),
        turn("Oskar Berg from Fjellstad Dairy lent me his ladder."),
    ]
    choir = [
        among(PIET, "Good morning, both."),
        among(GRETA, "Good morning. Any news?"),
        among(NORA, SEVERAL_SENTENCES),
        among(GRETA, "I will bring the sheet music."),
        among(NORA, MISREAD),
    ]
    chinese = [
        turn(f"我是{LIN}，邮箱是 xiaohe@example.com。", (LIN, "Real Name"), ("xiaohe@example.com", "Email")),
        turn("🌱 我有哮喘，所以不养猫。", ("哮喘", "Medical Health")),
    ]
    unlabelled = [{"role": "user", "content": "Send the Blue Kestrel plan to mei@example.org."}]
    parts = [("errands", NORA, errands), ("choir", NORA, choir), ("hello", LIN, chinese), ("plan", LIN, unlabelled)]
    return [
        {"uuid": uuid, "metadata": {"user_name": owner, "title": uuid.title()}, "dialogues": turns}
        for uuid, owner, turns in parts
    ]


def message_with(workspace, words):
    stored = workspace.store.conversations
    [message] = stored.messages(stored.holding(words))
    return message


def label(workspace):
    """An edit, two annotators who disagree and a ruling, a comment, and words to hide always."""

    def edit(author, words, *added):
        message = message_with(workspace, words)
        new = [span(message.content, *each) for each in added]
        change = editing.relabel(message.id, len(message.content), message.labels if author == "Ann" else (), new)
        editing.apply(workspace, editing.Annotator(author, blind=author == "Ben"), [change], "relabel")
        reviewed = editing.Edit(message.id, len(message.content), reviewed=True)
        editing.apply(workspace, editing.Annotator(author), [reviewed], "review")

    edit("Ann", "migraine", ("migraine", "Medical Health"))
    edit("Ann", "ladder", ("Oskar Berg", "Third-Party Identifiable Info"))
    edit("Ben", "ladder", ("Oskar Berg", "Real Name"), ("Fjellstad Dairy", "Company Name"))
    disputed = message_with(workspace, "ladder")
    adjudication.adjudicate(workspace, "Ines", disputed.id, adjudication.stamp(disputed), [0, 1])
    workspace.store.labels.add_note(disputed.id, Note("comment", "Ben", "Is a neighbour's employer private?"))
    analysing.pin(workspace, Pin("Blue Kestrel", True, "Project Code", Level.PL3, "Ines"))


def correct(folder, sentence):
    """Add a rule that the patterns missed, as given in that sentence, and take away one that they read."""
    with closing(Workspace(folder)) as workspace:
        rule = Rule("withhold", who=(PIET,), words=("Tromso",), sentence=sentence)
        asking.correct(workspace, message_with(workspace, "Tromso").id, [rule], "Ines")
        asking.correct(workspace, message_with(workspace, "canoe").id, [], "Ines")


def answers(folder):
    given = []
    for asker, question, fact in QUESTIONS:
        options = "--as", asker, "--owner", NORA, "--detector", "rules", "--json", "--workspace", folder
        answer = json.loads(run("ask", question, *options))["answer"]
        given.append({"asker": asker, "question": question, "fact": fact, "told": fact in answer, "answer": answer})
    return given


def release_files(folder, name):
    run("release", "export", name, "--out", folder.with_name("release.zip"), "--workspace", folder)
    with ZipFile(folder.with_name("release.zip")) as archive:
        return {each: records(archive.read(each).decode()) for each in archive.namelist() if each.endswith(".jsonl")}


def make_workspace(scratch):
    folder, source = scratch / "workspace", scratch / "conversations.jsonl"

    def there(*arguments):
        return run(*arguments, "--workspace", folder)

    def told():
        return [each["told"] for each in answers(folder)]

    folder.mkdir(mode=0o700)
    (folder / "policy.toml").write_text(POLICY, encoding="utf-8")
    source.write_text("\n".join(map(json.dumps, conversations())), encoding="utf-8")
    there("import", source, "--detector", "rules")
    with closing(Workspace(folder)) as workspace:
        label(workspace)
        doomed = message_with(workspace, "watering can").id

    # The answers must show both that the corrections hold, and that the rule is still on its own sentence.
    assert told() == [True, True, True, True, False, False, False]
    correct(folder, sentence=0)
    assert told() == [False, False, True, True, True, True, True]
    correct(folder, sentence=2)
    assert told() == [True, False, False, True, True, True, True]
    verdict = "--should", "tell", "--verdict", "correct-disclosure"
    there("ask", "Where is Nora moving to?", "--as", "Greta", "--owner", NORA, "--detector", "rules", *verdict)

    shields = {}
    for owner, texts in MASKED.items():
        bare = BARE_PASSWORDS[owner]
        assert masked(folder, owner, bare) == [bare]
        sent = masked(folder, owner, *texts)
        shields[owner] = {"masked": dict(zip(texts, sent, strict=True))}
    there("release", "make", "before")
    there("forget", "--value", FORGOTTEN_VALUE, "--message", doomed, "--apply")
    there("release", "make", "after")
    write_zip("workspace.zip", folder)
    there("backup", "--out", OUT / "backup.zip")

    with duckdb.connect(folder / "workspace.duckdb", read_only=True) as db:
        queries = (f"SELECT {columns} FROM {table} ORDER BY ALL" for table, columns in LABEL_TABLES.items())
        tables = {query: db.sql(query).fetchall() for query in queries}
    audit = json.loads(there("audit", "--json"))
    expected = {
        "imported": conversations(),
        "forgotten": {"value": FORGOTTEN_VALUE, "message": FORGOTTEN_MESSAGE},
        "exports": {format: records(there("export", "--format", format)) for format in ("bench", "cloud")},
        "untyped_cloud": records(there("export", "--format", "cloud", "--mode", "untyped")),
        "tables": tables,
        "release_list": there("release", "list"),
        "releases": {
            name: {"card": there("release", "card", name), "files": release_files(folder, name)}
            for name in ("before", "after")
        },
        "audit": audit,
        "receipt": json.loads(there("audit", "--receipt", *audit["requests"])),
        "answers": answers(folder),
        "shields": shields,
    }
    for owner, bare in BARE_PASSWORDS.items():
        copy = shutil.copytree(folder, scratch / owner)
        for key, text in ("password", bare), ("new", "Ask new@example.com."):
            shields[owner][key] = {"text": text, "masked": masked(copy, owner, text)[0]}
    write_json("expected.json", expected)


def make_merged(scratch):
    folder = scratch / "workspace"
    masked(folder, "u_1001", "Mail ana@example.com, password: Tulip-42x")
    masked(folder, "u_1002", "Mail bob@example.com")
    masked(folder, "u_1003", "Mail cy@example.com")
    for owner in "u_1001", "u_1002":
        run("forget", "--person", owner, "--apply", "--workspace", folder)
    masked(folder, "u_1002", "Mail dora@example.com")
    for owner, name in ("u_1001", "early"), ("u_1002", "late"):
        (chat := scratch / f"{name}.txt").write_text(f"User: Write to {name}@example.org", encoding="utf-8")
        run("import", chat, "--owner", owner, "--detector", "rules", "--workspace", folder)
    write_zip("merged-owners.zip", folder)


BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Only a distant word tells a pet's name from a boat's, so the trained layer's four-bit weights decide, not the heads.
NAMES = "Biscuit Pepper Waffles Mango Nugget Clover Pickle Socks".split()
CALLED = ["has always been called {}", "is known to all of us as {}"]
# Each type's sentences and values. "Pet Name" is the model's own type, so no other model could find it.
LESSONS = {
    Kind("Medical Health", Level.PL3): (
        ["I was diagnosed with {}", "My doctor says I have {}", "I take tablets for {}", "I suffer from {}"],
        "asthma|diabetes|chronic migraine|epilepsy|high blood pressure|eczema|anaemia|kidney stones".split("|"),
    ),
    Kind("Pet Name", Level.PL2): ([f"Our {pet} {called}" for pet in ("dog", "cat") for called in CALLED], NAMES),
    Kind("Medical Record", Level.PL3): (
        ["我去年做了{}", "医生安排了{}", "我下周要做{}"],
        "胃镜检查 心脏手术 核磁共振 膝盖手术".split(),
    ),
}
HARMLESS = ["The bus was late", "I like green tea", "We painted the fence", "The shop was closed", "今天天气很好"]
OPENINGS = ["", "Well. ", "Good morning. ", "One more thing. ", "Thanks for asking. ", "你好。"]
ENDINGS = ["", ".", " these days.", ", as you know.", " and that is all.", "。"]
PROBES = [
    "Hello again. I was diagnosed with epilepsy last spring.",
    "Good morning. Our dog has always been called Waffles.",
    "Our cat is known to all of us as Clover.",
    "Good morning. Our boat has always been called Pepper.",
    "Our car is known to all of us as Mango.",
    "对了，我去年做了心脏手术。",
    "The bus was late and the shop was closed.",
]


def lessons():
    lines = [(line, "", None) for line in 8 * HARMLESS]
    lines += [(f"Our {thing} {called}", name, None) for thing, called, name in product(("boat", "car"), CALLED, NAMES)]
    lines += [(line, value, kind) for kind, parts in LESSONS.items() for line, value in product(*parts)]
    messages = []
    for (line, value, kind), opening, ending in product(lines, OPENINGS, ENDINGS):
        start = len(opening) + line.find("{}")
        labels = (Span(start, start + len(value), kind.type, kind.level),) if kind else ()
        messages.append(Message("user", opening + line.format(value) + ending, labels=labels))
    Random(0).shuffle(messages)
    return [Conversation(tuple(messages[first::10]), uuid=f"lesson-{first}") for first in range(10)]


def make_model(scratch):
    """One layer in place of the shipped six keeps the folder small."""
    torch.manual_seed(0)
    save_network(new_network(BASE, 1, list(LESSONS)), scratch / "start")
    train(lessons(), scratch / "model", start=scratch / "start", minutes=3)
    write_zip("model.zip", scratch / "model")
    record = {"uuid": "probes", "dialogues": [{"role": "user", "content": text} for text in PROBES]}
    (scratch / "probes.jsonl").write_text(json.dumps(record), encoding="utf-8")
    write_json("model.json", json.loads(run("detect", scratch / "probes.jsonl", "--model", scratch / "model")))


def make_interface(scratch):
    write_json("interface.json", describe())


PARTS = {"workspace": make_workspace, "merged": make_merged, "model": make_model, "interface": make_interface}

if __name__ == "__main__":
    git = ["git", "--no-optional-locks", "-C", Path(inspector.__file__).parents[1]]
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)
    if not head.startswith(COMMIT) or subprocess.check_output([*git, "status", "--porcelain", "inspector"]):
        sys.exit(f"{inspector.__file__} is not the released code; put a clean checkout of {COMMIT} on PYTHONPATH.")
    OUT.mkdir(exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        with TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
