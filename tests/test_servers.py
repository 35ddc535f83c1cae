"""The three kinds of server, over HTTP."""

import inspect
import io
import json
from base64 import b64decode

import httpx
import pytest

from inspector import InspectorError
from inspector.bench.client import Client, free_port
from inspector.service import public
from inspector.service.deployment import TeamDeployment
from inspector.service.detectors import DetectorChoice
from inspector.service.logins import read_users
from inspector.service.public import PublicDeployment
from inspector.ui import panel
from inspector.ui.server import running

SECRET = "quixotrel@example.org"
MANAGE = set(
    """session.cancel files.access files.export files.owners files.report forget.forget forget.lift_block
    benchmark.freeze benchmark.export costs.measure pins.pin pins.unpin review.split_queue systems.disconnect
    toolbar.my_work uploads.adopt forget.retry forget.pending_steps stores.overview stores.users stores.choose
    stores.inspect stores.inspected stores.graph live.erasure""".split()
)
CONFIGURE = set(
    """files.backup backups.restore_backup costs.measure_answers systems.send training.train training.adopt
    training.discard training.analyse_again unlearning.teach unlearning.delete_model unlearning.start_demo
    stores.connect stores.allow stores.disconnect""".split()
)
FILE_ROUTES = ["file={}", "file/{}", "proxy={}", "deep_link?deep_link={}", "stream/x/1/1/playlist-file", "queue/data"]


@pytest.fixture
def handlers(monkeypatch):
    """Every panel's name with each of its handlers, noted as the page is built."""
    found, build = [], panel.Panel.__init__

    def noting(self, deployment, script, handlers=()):
        found.extend((script, handler) for handler in handlers)
        build(self, deployment, script, handlers)

    monkeypatch.setattr(panel.Panel, "__init__", noting)
    return found


@pytest.fixture
def open_server(handlers):
    deployment = PublicDeployment(DetectorChoice("rules"))
    with running(deployment, "127.0.0.1", free_port()) as deployment.address:
        yield deployment
    assert not deployment.runtime.workspace.folder.parent.exists()


@pytest.fixture
def team(handlers, workspace, tmp_path, cli, monkeypatch):
    for name, options in ("Ada", ["--admin"]), ("Ben", []):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{name} password\n"))
        assert cli("user", "add", name, "--users", tmp_path / "users", *options).code == 0
    assert "password" not in (tmp_path / "users").read_text()
    deployment = TeamDeployment(workspace, DetectorChoice("rules"), lambda: read_users(tmp_path / "users"))
    with running(deployment, "127.0.0.1", free_port()) as address:
        yield address


def name_of(handler):
    return f"{handler.__module__.rpartition('.')[2]}.{handler.__name__}"


def is_signed_in(client):
    """Whoever is not gets the login form in the page's place, and no answer from a handler."""
    page, status = client.http.get("/"), client.post("toolbar", "status", {}).status_code
    assert page.headers["Cache-Control"] == "no-store"
    assert (status, "js/login.js" in page.text) in {(200, False), (401, True)}
    return status == 200


def with_secret(client):
    [client.view["conversation"]] = client.call("files", "paste", text=f"Ana: Mail {SECRET}")["ids"]
    return client.call("inspect", "outline")[0][0]


def guesses(handler, message):
    """Arguments that would reach the other visitor's message, if anything could."""
    words = dict.fromkeys(["text", "value", "wish", "words", "search", "question"], "example")
    known = words | {"ids": [message], "message": message, "request": {"messages": [message]}, "reply": "<Email_1>"}
    known |= {
        "scope": "workspace",
        "format": "bench",
        "by": "type",
        "width": 900,
        "type": "",
        "level": "",
        "values": True,
    }
    known |= {"cloud": False, "after": 0, "step": 1, "start": 0, "end": 26, "go": True, "setting": {}}
    return {name: known[name] for name in inspect.signature(handler).parameters if name in known}


def test_no_handler_or_route_reaches_another_visitor(open_server, handlers):
    ana, eve = Client(open_server.address), Client(open_server.address)
    message, eve.view = with_secret(ana), ana.view
    for script, handler in handlers:
        answer = eve.post(script, handler.__name__, guesses(handler, message)).json()
        result = answer.get("result")
        assert SECRET.encode() not in (
            b64decode(result["data"]) if isinstance(result, dict) and "data" in result else json.dumps(answer).encode()
        )
        assert ("may not" in answer.get("error", "")) == (name_of(handler) in CONFIGURE), handler
    [database] = [
        each.runtime.workspace.store.db.path
        for each in open_server._visitors.values()
        if each.runtime.workspace.store.conversations.holding(SECRET)
    ]
    for route in FILE_ROUTES:
        assert eve.http.get(f"/gradio_api/{route.format(database)}").status_code == 403
    assert eve.http.post("/gradio_api/upload", files={"files": b"x"}).status_code == 403
    assert ana.call("inspect", "rows", ids=[message])[0]["text"] == f"Mail {SECRET}"


def test_a_visitors_labels_travel_and_their_workspace_is_erased(open_server, monkeypatch):
    ana, later = Client(open_server.address), Client(open_server.address)
    ana.call(
        "inspect",
        "label",
        message=1,
        length=ana.call("inspect", "outline")[0][1],
        new={"start": 0, "end": 2, "type": "School", "level": "PL3"},
    )
    kept = b64decode(ana.call("toolbar", "my_work")["data"])
    [folder] = [each.runtime.workspace.folder for each in open_server._visitors.values()]
    ana.call("toolbar", "erase")
    assert not folder.exists()

    later.call("files", "upload", file=kept)
    assert later.call("inspect", "rows", ids=[1])[0]["spans"][0]["type"] == "School"
    monkeypatch.setattr(public, "IDLE_SECONDS", 0)
    open_server.sweep()
    with pytest.raises(InspectorError, match="erased"):
        later.call("toolbar", "status")
    assert [path.name for path in folder.parent.iterdir()] == ["samples"]


def test_a_visitor_has_quotas(open_server, monkeypatch):
    ana = Client(open_server.address)
    assert ana.post("files", "upload", {}, b"a" * (open_server.quota.file_bytes + 1)).status_code == 413
    with pytest.raises(InspectorError, match="up to 5,000"):
        ana.call("files", "paste", text="User: hi\n" * 5001)
    with_secret(ana)
    monkeypatch.setattr(public, "WORK_SECONDS", 0)
    with pytest.raises(InspectorError, match="your share"):
        ana.call("inspect", "summary")
    assert SECRET.encode() in b64decode(ana.call("files", "export", format="bench")["data"])
    assert ana.http.post("/gradio_api/component_server", headers={"Origin": "https://other.test"}).status_code == 403


def test_every_handler_needs_a_login_and_some_an_admin(team, handlers, tmp_path, cli):
    stranger, ben = Client(team), Client(team, "Ben", "Ben password")
    with pytest.raises(httpx.HTTPStatusError):
        Client(team, "Ada", "Ben password")
    for script, handler in handlers:
        assert stranger.post(script, handler.__name__, {}).status_code == 401
        refused = "may not" in ben.post(script, handler.__name__, {"kind": "audit"}).json().get("error", "")
        assert refused == (name_of(handler) in MANAGE | CONFIGURE), handler
    assert {ben.http.get(f"/gradio_api/{route.format(tmp_path / 'users')}").status_code for route in FILE_ROUTES} == {
        403
    }

    ben.view["name"] = "Ada"
    ben.call("inspect", "note", message=1, kind="flag")
    assert ben.call("inspect", "history", message=1)[-1]["author"] == "Ben"
    cli("user", "remove", "Ben", "--users", tmp_path / "users")
    assert not is_signed_in(ben)


@pytest.mark.parametrize(
    ("removed", "password", "options"),
    [(False, "new password", []), (False, "Ben password", ["--admin"]), (True, "Ben password", ["--admin"])],
)
def test_a_login_that_is_added_again_ends_only_its_old_sign_ins(
    team, tmp_path, cli, monkeypatch, removed, password, options
):
    ada, ben = Client(team, "Ada", "Ada password"), Client(team, "Ben", "Ben password")
    if removed:
        cli("user", "remove", "Ben", "--users", tmp_path / "users")
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    cli("user", "add", "Ben", "--users", tmp_path / "users", *options)
    new_ben = Client(team, "Ben", password)
    assert [is_signed_in(each) for each in (ada, ben, new_ben)] == [True, False, True]
    assert ("manage" in new_ben.call("toolbar", "settings")["rights"]) == bool(options)


def test_an_ended_sign_in_stays_ended(team, tmp_path):
    ada, ben, bens_phone = (Client(team, name, f"{name} password") for name in ("Ada", "Ben", "Ben"))
    cookies = httpx.Cookies(ben.http.cookies)
    Client(team, "Ben", "Ben password").http.get("/logout?all_session=false")
    assert is_signed_in(ben)
    ben.http.get("/logout")
    assert not ben.http.cookies
    ben.http.cookies = cookies
    assert [is_signed_in(each) for each in (ada, ben, bens_phone)] == [True, False, False]

    ben, lines = Client(team, "Ben", "Ben password"), (tmp_path / "users").read_text()
    (tmp_path / "users").write_text(lines.replace("Ben:", "#Ben:"))
    assert is_signed_in(ada)
    (tmp_path / "users").write_text(lines)
    assert not is_signed_in(ben)


def test_a_damaged_file_of_logins_lets_nobody_work_and_signs_nobody_out(team, tmp_path):
    ada, lines = Client(team, "Ada", "Ada password"), (tmp_path / "users").read_text()
    (tmp_path / "users").write_text(lines + "oops\n")
    with pytest.raises(InspectorError, match="line 3: this is not a login"):
        ada.call("inspect", "outline")
    refusal = Client(team).http.post("/login", data={"username": "Ada", "password": "Ada password"})
    assert (refusal.status_code, refusal.json()) == (500, {"success": False})
    (tmp_path / "users").write_text("")
    assert not is_signed_in(ada)
    (tmp_path / "users").write_text(lines)
    assert is_signed_in(ada)


def test_a_queue_is_split_only_among_the_logins_of_the_moment(team, tmp_path, cli):
    ada = Client(team, "Ada", "Ada password")
    ada.call("review", "split_queue", names=["Ada", "Ben"], overlap=10)
    with pytest.raises(InspectorError, match="no login"):
        ada.call("review", "split_queue", names=["Ada", "Benn"], overlap=0)
    cli("user", "remove", "Ben", "--users", tmp_path / "users")
    with pytest.raises(InspectorError, match="no login"):
        ada.call("review", "split_queue", names=["Ada", "Ben"], overlap=0)
    assert ada.call("review", "queue")["split"] == {"names": ["Ada", "Ben"], "overlap": 10}


def test_an_admin_backs_up_and_restores_in_the_page_or_by_command(team, tmp_path, cli):
    ada = Client(team, "Ada", "Ada password")
    message = with_secret(ada)
    backup = b64decode(ada.call("files", "backup")["data"])
    ada.call("files", "paste", text="User: added later")
    with pytest.raises(InspectorError, match="nothing was changed"):
        ada.call("files", "restore_backup", file=backup[:-50])
    assert len(ada.call("toolbar", "conversations")) == 7
    ada.call("files", "restore_backup", file=backup)
    assert len(ada.call("toolbar", "conversations")) == 6
    assert SECRET in ada.call("inspect", "rows", ids=[message])[0]["text"]

    (tmp_path / "backup.zip").write_bytes(backup)
    assert [cli("restore", tmp_path / "backup.zip", *more).code for more in ([], [], ["--replace"])] == [0, 2, 0]
    assert SECRET in cli("export").out
    assert cli("audit").code == 0


def test_listening_beyond_loopback_is_refused_with_the_remedy(cli):
    result = cli("serve", "--host", "0.0.0.0", "--detector", "rules")
    assert (result.code, "--users FILE or --public" in result.err) == (2, True)
