"""The page's Chinese keeps step with its English. assets/js/words.js says what a key can hold."""

import ast
import json
import re
from pathlib import Path

from inspector.core.resources import ASSETS
from inspector.core.taxonomy import Policy
from inspector.ui import server

PACKAGE = Path(server.__file__).parents[1]
CHINESE = json.loads((ASSETS / "js" / "zh.json").read_text("utf-8"))
SCRIPTS = "\n".join(path.read_text("utf-8") for path in (ASSETS / "js").glob("*.js"))
STRING = r'"(?:[^"\\\n]|\\.)*"'
LITERALS = {json.loads(literal) for literal in re.findall(rf"\bt\(({STRING})", SCRIPTS)}
GAP = re.compile(r"\{[#*+]\}")
FIELD = re.compile(r"\{\w+\}")


def tab_names():
    pages = "\n".join(path.read_text("utf-8") for path in (PACKAGE / "ui").glob("*.py"))
    outer = {tab.__name__.rpartition(".")[2].capitalize() for tab in server._TABS}
    return outer | set(re.findall(r'gr\.Tab\("([^"]+)"', pages))


def test_the_scripts_words_the_tabs_and_the_types_guidelines_and_topics_are_translated():
    assert {"Load pasted text", "{n} source|{n} sources"} < LITERALS
    assert {"Inspect", "Receipts and audit"} < tab_names()
    of_types = {words for type in Policy().types.values() for words in (type.guideline, type.topic)}
    assert (LITERALS | tab_names() | of_types) - CHINESE.keys() == set()


def test_a_translation_has_one_form_and_the_fields_and_gaps_of_its_key():
    for english, chinese in CHINESE.items():
        assert chinese.strip() and "|" not in chinese, english
        assert set(FIELD.findall(chinese)) == set(FIELD.findall(english)), english
        assert GAP.findall(chinese) == GAP.findall(english), english


def test_no_key_is_unused():
    trees = (ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py"))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    strings = {value for value in constants if isinstance(value, str)} | LITERALS | tab_names()
    for text in SCRIPTS, *(path.read_text("utf-8") for path in PACKAGE.rglob("*.toml")):
        strings |= {literal[1:-1] for literal in re.findall(STRING, text)}
    source = "\n".join(strings)

    def is_used(key):
        if not GAP.search(key):
            return key in strings or f" {key}" in strings or f"{key}: " in source
        # Python puts such a sentence together from pieces, and adds a plural's "s" by itself.
        pieces = (piece.strip(" .:()") for piece in re.split(rf"{GAP.pattern}|\. ", key))
        return all(piece.removesuffix("s") in source for piece in pieces)

    assert [key for key in CHINESE if not is_used(key)] == []
