"""The Chinese keeps step with the English. inspector/core/words.py says what a key can hold."""

import ast
import copy
import json
import re
from pathlib import Path

import pytest

from inspector.core.errors import InputError
from inspector.core.resources import ASSETS
from inspector.core.taxonomy import Policy
from inspector.core.words import FIELD, Phrase, joined, reread, translated, type_name
from inspector.detect import DETECTORS, rules
from inspector.detect.rules.rule import Named
from inspector.forgetting.external import EXTERNAL_STORES
from inspector.formats import read_text
from inspector.formats.content import FORMATS
from inspector.masking.mask import Mode
from inspector.systems.registry import SYSTEMS
from inspector.ui import server
from inspector.ui.panel import keyed

PACKAGE = Path(server.__file__).parents[1]
CHINESE = json.loads((ASSETS / "js" / "zh.json").read_text("utf-8"))
SCRIPTS = "\n".join(path.read_text("utf-8") for path in [*(ASSETS / "js").glob("*.js"), ASSETS / "report.html"])
STRING = r'"(?:[^"\\\n]|\\.)*"'
LITERALS = {json.loads(literal) for literal in re.findall(rf"\bt\(({STRING})", SCRIPTS)}
TYPE_NAMES = {f"type:{name}" for name in Policy().types}

NEVER_IN_THE_PAGE = re.compile(
    r"""cli/ | shield\.py | masking/restore_json | detect/expectations | service/(batch|checking|cluster)
    | api/ | proxy/ | masking/wire/ | service/(detecting|traffic/outbound)
    | ui/(server|guard)\.py | bench/(?!costs|masking|unlearning_run|backflow)
    | labels/card\.py | disclosure/prompt\.py  # The data card is an export, and the prompt is for a model.""",
    re.VERBOSE,
)
NOT_FOR_THE_PAGE = (
    "Mem0",
    "Downloading ",
    "The reply trickles.",
    "Words such as <",
    "Load the tokenizer",
    "{}\nThe user's",
)
PROMPTS = "detect/llm.py"
SENTENCE = re.compile(r"(?s)([A-Z]|\{\}).* [a-z]+ .*\.|[^;]* [a-z]+; [a-z]+ .*")
TAKES_WORDS = {
    *("InputError", "ModelError", "WorkspaceError", "StalePlanError", "Unreadable", "Unrecognised"),
    *("Phrase", "tally", "note", "Check", "counted_check", "watch_forgetting", "report", "counting"),
}
"""Callables whose string arguments are shown."""
STARTS_A_JOB = {"start", "ensure"}


def tab_names():
    pages = "\n".join(path.read_text("utf-8") for path in (PACKAGE / "ui").glob("*.py"))
    outer = {tab.__name__.rpartition(".")[2].capitalize() for tab in server._TABS}
    return outer | set(re.findall(r'gr\.Tab\("([^"]+)"', pages))


def strings_in(node, constants):
    """The strings that an expression can be, with {} for each gap of an f-string, which no key has."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(values):
            yield "".join(each.value if isinstance(each, ast.Constant) else "{}" for each in values)
        case ast.IfExp(_, one, other) | ast.BinOp(one, _, other):
            yield from (*strings_in(one, constants), *strings_in(other, constants))
        case ast.Name(name) if name in constants:
            yield from strings_in(constants[name], {})


def shown_strings(source, *, by_shape=True):
    """What a module hands to an error, a note or a check, and whatever else has the shape of a sentence."""
    tree = ast.parse(source)
    constants = {ast.unparse(each.targets[0]): each.value for each in tree.body if isinstance(each, ast.Assign)}
    skipped = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    skipped |= {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func).rpartition(".")[2]
            shown = node.args if called in TAKES_WORDS else node.args[1:2] if called in STARTS_A_JOB else []
            yield from (text for argument in shown for text in strings_in(argument, constants) if text)
        elif by_shape and isinstance(node, ast.Constant | ast.JoinedStr) and node not in skipped:
            yield from filter(SENTENCE.fullmatch, strings_in(node, {}))


def test_every_error_and_notice_that_can_reach_the_page_has_chinese():
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    missing = {
        (name, text)
        for name, path in modules.items()
        if not NEVER_IN_THE_PAGE.match(name)
        for text in shown_strings(path.read_text("utf-8"), by_shape=name != PROMPTS)
        if text not in CHINESE and not text.startswith(NOT_FOR_THE_PAGE)
    }
    assert sorted(missing) == []


def test_the_walk_sees_constants_choices_and_sentences_made_without_a_key():
    source = """
NEW = "too new"
def check(n):
    "A docstring is no notice."
    notice = f"Only {n} are left."
    raise InputError(NEW if n else f"{n} pets")
"""
    assert set(shown_strings(source)) == {"too new", "Only {} are left.", "{} pets"}


def test_the_scripts_and_the_reports_words_the_tabs_and_the_types_are_translated():
    assert {"Load pasted text", "{n} source|{n} sources", "Privacy review"} < LITERALS
    assert {"Inspect", "Receipts and audit"} < tab_names()
    of_types = {words for type in Policy().types.values() for words in (type.guideline, type.topic)}
    assert (LITERALS | tab_names() | of_types | TYPE_NAMES) - CHINESE.keys() == set()
    assert len({CHINESE[name] for name in TYPE_NAMES}) == len(TYPE_NAMES)


def test_the_names_that_fill_a_field_are_translated():
    kinds = {registry.kind for registry in (DETECTORS, FORMATS, SYSTEMS)}
    tables = (getattr(module, "RULES", ()) for module in vars(rules).values())
    nouns = {rule.noun for table in tables for rule in table if isinstance(rule, Named)}
    assert "a password" in nouns
    assert {*kinds, *nouns, *EXTERNAL_STORES, *Mode} - CHINESE.keys() == set()


def test_a_translation_has_one_form_and_the_fields_of_its_key():
    for english, chinese in CHINESE.items():
        assert chinese.strip() and "|" not in chinese, english
        assert set(FIELD.findall(chinese)) == set(FIELD.findall(english)), english


def test_no_key_is_unused():
    trees = (ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py"))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    strings = {value for value in constants if isinstance(value, str)} | LITERALS | tab_names() | TYPE_NAMES
    for text in SCRIPTS, *(path.read_text("utf-8") for path in PACKAGE.rglob("*.toml")):
        strings |= {literal[1:-1] for literal in re.findall(STRING, text)}
    assert [key for key in CHINESE if key not in strings] == []


def test_a_phrase_is_its_english_and_is_sent_as_its_key_and_fields():
    phrase = joined(", ", ["a|{n}.zip", Phrase("{n} conversation|{n} conversations", n=1200)])
    assert phrase == "a|{n}.zip, 1,200 conversations" == json.loads(json.dumps(phrase))
    inner = {"key": "{n} conversation|{n} conversations", "fields": {"n": 1200}}
    sent = {"key": "{first}, {rest}", "fields": {"first": "a|{n}.zip", "rest": inner}}
    assert keyed({"said": [copy.deepcopy(phrase), Phrase("Memory")]}) == {"said": [sent, "Memory"]}


def test_an_error_keeps_its_place_and_leaves_the_users_words_alone():
    with pytest.raises(InputError) as caught:
        read_text('{"messages": [{"role": "robot", "content": "Hi"}]}', "Memory")
    english = 'Memory, line 1, message 1: the "role" is missing or unknown; use user, assistant, tool or system.'
    assert caught.value.sentence == english
    assert translated(caught.value.sentence, "zh") == (
        'Memory，第 1 行，第 1 条消息："role" 缺失或未知；请使用 user、assistant、tool 或 system。'
    )


def test_only_built_in_types_are_translated():
    assert [type_name(name, "zh") for name in ("Real Name", "Memory", "Pet")] == ["真实姓名", "Memory", "Pet"]


@pytest.mark.parametrize(
    ("stored", "chinese"),
    [
        ("Nothing of it is in Mem0's history", "Mem0 的历史记录中没有残留"),
        ("Memories removed: 1,200. Still there: 1.", "已移除的记忆：1,200。仍然存在：1。"),
        (
            "Messages written again: 1 of 2. The endpoint answered with error 500; its log may say why. "
            "Then send the rest again.",
            "已重新写入的消息：1/2。端点返回错误 500；原因可查看其日志。之后请重新发送其余消息。",
        ),
        (
            "The words beside it name a password. A span of a higher level covers the rest of it.",
            "紧邻的文字提到了密码。其余部分由更高级别的片段覆盖。",
        ),
        (
            "The tagger reads this as Real Name, from its words and those around it.",
            "识别模型根据这些文字及上下文，将其判为“真实姓名”。",
        ),
        ("The words beside it name a pet.", "The words beside it name a pet."),
        ("", ""),
    ],
)
def test_stored_english_is_read_back_into_its_keys(stored, chinese):
    assert reread(stored) == stored
    assert translated(reread(stored), "zh") == chinese
