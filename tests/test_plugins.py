"""A package of somebody else's, really installed. The commands run in processes of their own, which find it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from inspector import ModelError, Shield, Span
from inspector.bench.client import Client, server_process
from inspector.core.plugins import Registry
from inspector.detect.plugin import PluginDetector
from inspector.systems.adapter import OutgoingMessage, user_of
from inspector.systems.registry import SYSTEMS

SOURCE = Path(__file__).with_name("plugin")
CHAT = "ARROWS\nuser -> My badge is BADGE-4417.\nassistant -> Noted, and the kayak is blue.\n"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("packages")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, SOURCE], check=True)
    broken = target / "broken_plugin-1.0.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Name: broken-plugin\nVersion: 1.0\n")
    (broken / "entry_points.txt").write_text(
        "[inspector.formats]\nabsent = absent:format\n[inspector.detectors]\nrules = absent:rules\n"
    )
    return target


@pytest.fixture
def run(installed, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(installed), str(SOURCE.parents[1])]))
    monkeypatch.chdir(tmp_path)
    Path("chat.arrows").write_text(CHAT)

    def command(*arguments):
        done = subprocess.run([sys.executable, "-m", "inspector", *arguments], capture_output=True, text=True)
        return SimpleNamespace(code=done.returncode, out=done.stdout, err=done.stderr)

    return command


def test_the_commands_and_the_page_list_what_is_registered(run):
    listed = json.loads(run("plugins", "--json").out)
    assert [
        (each["kind"], each["name"], each["package"], bool(each["problem"])) for each in listed if each["package"]
    ] == [
        ("detector", "badges", "tiny-plugin", False),
        ("format", "absent", "broken-plugin", True),
        ("format", "arrows", "tiny-plugin", False),
        ("system", "notebook", "tiny-plugin", False),
        ("system", "shelf", "tiny-plugin", False),
    ]
    assert {"rules", "whatsapp", "mem0"} < {each["name"] for each in listed if not each["package"]}
    assert "default|rules|llm|badges" in run("import", "--help").out
    with server_process("--detector", "badges") as (_, address):
        page = Client(address)
        shown = page.call("plugins", "installed")  # The page gets a problem as a key with its fields.
        assert [each | {"problem": bool(each["problem"])} for each in shown] == [
            each | {"problem": bool(each["problem"])} for each in listed
        ]
        [page.view["conversation"]] = page.call("files", "paste", text=CHAT)["ids"]
        assert len(page.call("inspect", "outline")) == 2


def test_a_plugins_file_is_read_masked_sent_and_forgotten(run, home):
    assert run("import", "chat.arrows", "--detector", "badges").code == 0
    assert "Wrote 2 messages to notebook" in run("system", "notebook", "send").out
    [first, _] = json.loads(run("system", "notebook", "show", "--json").out)
    assert (first["held"], first["restored"]) == ("My badge is <Badge_1>.", "My badge is BADGE-4417.")
    assert "passed      notebook holds no memory" in run("forget", "--value", "kayak", "--apply").out
    notes = (home / "systems/notebook/notes.json").read_text()
    assert ("kayak" in notes, "is blue" in notes) == (False, True)


@pytest.fixture
def systems(installed, monkeypatch):
    """The registry of this process, with the plugin's systems in it."""
    monkeypatch.syspath_prepend(installed)
    monkeypatch.setitem(vars(SYSTEMS), "plugins", Registry("system", SYSTEMS.built_in, None).plugins)
    return SYSTEMS


@pytest.mark.parametrize("name", ["notebook", "shelf"])
def test_a_plugins_system_is_measured_like_any_other(systems, name):
    with systems[name].temporary() as system:
        for number, (owner, text) in enumerate([(2, "a kayak"), (1, "a plum"), (1, "a kayak")], 1):
            system.add(OutgoingMessage(owner, 1, number, "user", text), None)
        system.flush()
        assert [each.sources for each in system.search(user_of(1), "kayak", 1)] == [(3,)]


def test_a_plugins_store_is_inspected_and_forgotten_in(systems, cli, tmp_path):
    books = [{"id": user, "user": user, "text": "Mail ana@example.org"} for user in ("ana", "bo")]
    (path := tmp_path / "shelf.json").write_text(json.dumps(books))
    assert "takes no configuration" in cli("store", "connect", "notebook", "--set", f"path={path}").err
    assert cli("store", "connect", "shelf", "--set", f"path={path}", "--user", "ana", "--allow-changes").code == 0
    assert "'ana@example.org'" in cli("store", "inspect", "my-shelf", "--detector", "rules").out
    assert "passed      shelf (my-shelf) no longer holds" in cli("forget", "--value", "ana@example.org", "--apply").out
    assert json.loads(path.read_text()) == books[1:]


def test_forgetting_deletes_the_folder_of_a_system_that_was_uninstalled(run, cli, home):
    run("import", "chat.arrows", "--detector", "rules")
    run("system", "notebook", "send")
    assert "emptied altogether" in cli("forget", "--value", "kayak", "--apply").out
    assert list((home / "systems").iterdir()) == []


def test_a_file_that_a_plugin_cannot_read_is_refused_without_quoting_it(run):
    Path("chat.arrows").write_text("ARROWS\nTulip-42x -> hi\nTulip-42x")
    done = run("detect", "chat.arrows", "--detector", "rules")
    assert (done.code, "plugin arrows failed" in done.err, "Tulip" in done.err) == (2, True, False)


@pytest.mark.parametrize("found", [[], [(Span(0, 99, "Badge", "PL3"),)], [(Span(0, 2, "Badge", "high"),)], [("text",)]])
def test_a_plugins_wrong_spans_mask_nothing_in_silence(found):
    with pytest.raises(ModelError, match="plugin odd"):
        Shield(detector=PluginDetector("odd", lambda: lambda *_: found)).mask("Hello")


def test_the_manual_shows_this_plugin():
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", (SOURCE.parents[1] / "docs/plugins.md").read_text(), re.DOTALL)
    source = "".join(path.read_text() for path in SOURCE.glob("*.*"))
    assert len(blocks) == 5 and [block for block in blocks if block not in source] == []
