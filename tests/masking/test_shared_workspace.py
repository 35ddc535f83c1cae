"""Shields, the page and the command line on one folder."""

import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import duckdb
import pytest
from making import cloud, keep

from inspector import Shield, Span, WorkspaceError
from inspector.core.conversation import Conversation, Message
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.labels.editing import Annotator, relabel
from inspector.service.backups import back_up, restore
from inspector.service.edits import apply
from inspector.service.ingest import store


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def shield(folder):
    """Makes Shields on the folder, and closes them in the end."""
    made = []
    yield (
        lambda *level, **options: (
            made.append(Shield(*level, **{"detector": "rules", "workspace": folder} | options)) or made[-1]
        )
    )
    for each in made:
        each.close()


def erase(workspace, **what):
    return forget(workspace, Request(**what), plan_forgetting(workspace, Request(**what)).digest)


def test_two_shields_share_one_vault_however_the_folder_is_spelled(shield, folder, tmp_path):
    first = shield()
    (tmp_path / "link").symlink_to(folder)
    second = shield(workspace=tmp_path / "link")
    assert (first.mask("ana@example.com"), second.mask("bob@example.com")) == ("<Email_1>", "<Email_2>")
    first.close()
    first.close()
    assert second.mask("cy@example.com, ana@example.com") == "<Email_3>, <Email_1>"
    second.close()
    assert shield().restore("<Email_1> <Email_2> <Email_3>") == "ana@example.com bob@example.com cy@example.com"


@pytest.mark.parametrize("owners", [("Ana", "Bo"), ("Ana", "Ana")])
def test_shields_in_threads_lose_nothing(shield, owners):
    def work(number):
        own = shield(owner=owners[number])
        texts = [f"p{number}n{count}@example.com" for count in range(60)]
        sent = list(map(own.mask, texts))
        own.close()
        return texts, sent

    with ThreadPoolExecutor(2) as pool:
        for owner, (texts, sent) in zip(owners, list(pool.map(work, range(2))), strict=True):
            assert list(map(shield(owner=owner).restore, sent)) == texts


def test_a_shield_that_is_dropped_lets_go_of_the_folder(folder):
    Shield(detector="rules", workspace=folder).mask("ana@example.com")
    with duckdb.connect(folder / "workspace.duckdb", read_only=True) as db:
        assert db.execute("SELECT value FROM vault").fetchall() == [("ana@example.com",)]


def test_a_closed_shield_still_restores_and_refuses_to_mask(shield):
    closed = shield()
    closed.mask("ana@example.com")
    closed.close()
    assert closed.restore("<Email_1>") == "ana@example.com"
    with pytest.raises(WorkspaceError, match="closed"):
        closed.mask("bob@example.com")


def test_a_shield_follows_the_labels_while_it_is_open(workspace, shield):
    chat = keep(workspace, "We call it {Project Code|Zephyr}.", "And {Project Code|Zephyr} is late.")
    guard = shield(owner="Ana Ruiz")
    for message in chat.messages:
        assert guard.mask("Is Zephyr done?") == "Is <Project_Code_1> done?"
        apply(workspace, Annotator("Ann"), [relabel(message.id, len(message.content), message.labels, [])], "delete")
    assert cloud(workspace, chat.id) == ["We call it Zephyr.", "And Zephyr is late."]
    assert guard.mask("Is Zephyr done?") == "Is Zephyr done?"
    workspace.invalidate()
    assert guard.mask("Is Zephyr done?") == "Is Zephyr done?"


def test_what_a_shield_found_is_hidden_in_the_page_until_a_person_removes_its_last_label(workspace, shield):
    guard = shield(owner="Ana Ruiz")
    guard.mask("My password is Tulip-42x")
    chat = keep(workspace, "Is Tulip-42x strong?")
    workspace.invalidate()
    assert cloud(workspace, chat.id) == ["Is <Password_1> strong?"]
    [labelled] = keep(workspace, "{Password|Tulip-42x}", uuid="other").messages
    apply(workspace, Annotator("Ann"), [relabel(labelled.id, 9, labelled.labels, [])], "delete")
    for _ in "as kept in memory", "as stored":
        assert [guard.mask("Is Tulip-42x strong?")] == cloud(workspace, chat.id) == ["Is Tulip-42x strong?"]
        workspace.invalidate()


def test_the_irreversible_mode_stores_no_value_and_still_hides_it_again(workspace, shield):
    guard = shield(mode="irreversible")
    guard.mask("My password is Tulip-42x")
    workspace.invalidate()
    assert guard.mask("Is Tulip-42x strong?") == "Is *** strong?"
    assert workspace.store.erasure.vault_values() == []


@pytest.mark.parametrize("detector", ["rules", "default"])
def test_half_an_emoji_in_a_password_is_masked_and_restored_exactly(shield, cli, folder, detector):
    shield().close()
    cli("forget", "--value", "something else", "--apply", "--workspace", folder)
    text, guard = "My password is Xk9\ud83dmQ2$vL7p \udc00", shield(detector=detector, owner="u\ud800")
    sent = guard.mask(text)
    assert (sent, guard.mask("bob@example.com")) == ("My password is <Password_1> \udc00", "<Email_1>")
    guard.close()
    again = shield(owner="u\ud800")
    assert (again.restore(sent), again.mask("Xk9\ud83dmQ2$vL7p")) == (text, "<Password_1>")


def test_a_placeholder_that_could_not_be_saved_is_not_used_and_harms_no_later_call(workspace, shield, monkeypatch):
    guard, insert = shield(), workspace.store.db.insert
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(workspace.store.db, "insert", lambda table, rows: insert(table, rows) or 1 / (table != "vault"))
        guard.mask("ana@example.com")
    assert (guard.mask("bob@example.com"), guard.restore("<Email_1>")) == ("<Email_1>", "bob@example.com")


def test_a_value_forgotten_during_detection_or_during_a_stream_does_not_come_back(workspace, shield):
    class Slow:
        name = "slow"

        def __call__(self, conversation, advance=None):
            erase(workspace, values=("Zephyr",))
            return [(Span(0, 6, "Project Code", "PL4"),)]

    assert shield(detector=Slow()).mask("Zephyr is late") == "[forgotten] is late"
    guard = shield()
    guard.mask("ana@example.com")
    stream = guard.restore_stream(["<Email_1> and ", "<Email_1>."])
    assert next(stream).startswith("ana@example.com")
    erase(workspace, values=("ana@example.com",))
    assert "".join(stream).endswith("<Email_1>.")


def test_forgetting_an_owner_erases_their_vault_and_two_never_become_one(shield, cli, folder):
    for owner, text in (
        ("u_1001", "ana@example.com, password: Tulip-42x"),
        ("u_1002", "bob@example.com"),
        ("u_3", "cy@example.com"),
    ):
        guard = shield(owner=owner)
        guard.mask(text)
        guard.close()
    assert "2 values erased from their vault" in cli("forget", "--person", "u_1001", "--workspace", folder).out
    for owner in "u_1001", "u_1002":
        receipt = json.loads(cli("forget", "--person", owner, "--apply", "--json", "--workspace", folder).out)[
            "receipt"
        ]
        assert {check["what"]: check["passed"] for check in receipt["checks"]}[
            "The vault of each forgotten owner is empty"
        ]
    held = b"".join(path.read_bytes() for path in folder.iterdir())
    assert [value for value in (b"ana@example", b"Tulip", b"bob@example", b"u_1001") if value in held] == []

    first, second = shield(owner="u_1001"), shield(owner="u_1002")
    assert first.mask("new@example.com") == "<Email_2>"
    assert second.unrestored("<Email_1> <Email_2> <Password_1>") == ["<Email_1>", "<Email_2>", "<Password_1>"]
    assert shield(owner="u_3").restore("<Email_1>") == "cy@example.com"
    cli("forget", "--person", "u_1001", "--apply", "--workspace", folder)
    assert first.unrestored("<Email_2>") == ["<Email_2>"]
    assert cli("audit", "--workspace", folder).code == 0


def test_owners_whose_names_are_cut_alike_stay_apart(workspace, shield):
    ruiz, silva = shield(owner="Ana Ruiz"), shield(owner="Ana Silva")
    ruiz.mask("ruiz1@example.com")
    silva.mask("silva1@example.com")
    erase(workspace, values=("Ruiz", "Silva", "Bo", "Cy"))
    assert (ruiz.restore("<Email_1>"), silva.restore("<Email_1>")) == ("ruiz1@example.com", "silva1@example.com")
    names = ["Bo", "Cy", "Bo", "[forgotten]", "[forgotten]"]
    ids = store(
        workspace, [Conversation((Message("user", "Hi"),), name, uuid=str(n)) for n, name in enumerate(names)], ""
    ).ids
    owners = [info.owner_id for info in workspace.store.conversations.infos(ids)]
    assert list(map(owners.index, owners)) == [0, 1, 0, 3, 4]


def test_forgetting_an_owners_only_conversation_leaves_what_their_shield_stored(workspace, shield):
    chat, guard = keep(workspace, "Mail {Email|ana@example.com}"), shield(owner="Ana Ruiz")
    assert guard.mask("bob@example.com") == "<Email_2>"
    erase(workspace, conversations=(chat.id,))
    assert guard.restore("<Email_1> <Email_2>") == "<Email_1> bob@example.com"


def test_an_open_shield_follows_a_restored_backup(workspace, shield):
    guard = shield()
    guard.mask("ana@example.com")
    back_up(workspace, backup := BytesIO())
    guard.mask("bob@example.com")
    restore(workspace, backup)
    assert guard.restore("<Email_1> <Email_2>") == "ana@example.com <Email_2>"


@pytest.mark.parametrize(
    "command",
    [
        "forget --value x",
        "forget --value x --apply",
        "audit",
        "export",
        "report",
        "ask When",
        "backup --out b.zip",
        "release list",
        "release make v1",
        "mem0 show",
        "teach",
        "bench detect",
        "bench masking --detector rules",
    ],
)
def test_a_mistyped_workspace_is_refused_and_not_created(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    done = cli(*command.split(), "--workspace", "typo")
    assert (done.code, "no workspace in typo" in done.err, done.out, list(tmp_path.iterdir())) == (2, True, "", [])


def test_reading_before_the_first_import_creates_nothing(cli, home):
    assert [cli(*command.split()).code for command in ("export", "report", "release list", "audit")] == [0, 0, 0, 2]
    assert not home.exists()
