"""The HTTP API, and a team's tokens."""

import io
from functools import partial

import pytest
from making import until

from inspector.service.deployment import TeamDeployment
from inspector.service.detectors import DetectorChoice
from inspector.service.logins import read_tokens, read_users

ERASE = {"owner": "cust/1", "people": ["cust/1"]}


@pytest.fixture
def api(proxy):
    return lambda path, body=None, **options: proxy.http.request(
        "GET" if body is None and "content" not in options else "POST", f"/api/v1/{path}", json=body, **options
    )


def test_masking_and_restoring_share_the_proxys_vault(proxy, api):
    proxy.say("I am ana@example.com", user="ana")
    assert api("mask", {"text": "bo@example.com, ana@example.com", "owner": "ana"}).json() == {
        "text": "<Email_2>, <Email_1>"
    }
    messages = [{"role": "assistant", "content": None}, {"role": "user", "content": "bo@example.com"}]
    assert api("mask", {"messages": messages, "owner": "ana"}).json()["messages"] == [
        messages[0],
        messages[1] | {"content": "<Email_2>"},
    ]
    restored = api("restore", {"text": '["<Email_2>", "<Email_3>"]', "owner": "ana", "is_json": True}).json()
    assert restored == {"text": '["bo@example.com", "<Email_3>"]', "unrestored": ["<Email_3>"]}
    assert api("restore", {"text": "<Email_1>", "owner": "nobody"}).json()["text"] == "<Email_1>"
    assert [each.name for each in proxy.session.workspace.store.owners.all()] == ["ana"]


def test_an_end_user_is_imported_exported_and_erased_with_a_receipt(proxy, api):
    assert api("import?owner=cust/1&name=chat.txt", content="User: I am ana@example.com").json()["ids"] == [1]
    until(lambda: not api("health").json()["messages_to_analyse"])
    stale = api("forgetting/plan", ERASE).json()["digest"]
    proxy.say("Call 608-555-0142", user="cust/1")
    held = api("export?owner=cust/1").json()
    assert [each["value"] for each in held["vault"]] == ["ana@example.com", "608-555-0142"]
    assert "ana@example.com" in api("export?owner=cust/1&format=bench").text
    assert api("forgetting/apply", ERASE | {"digest": stale}).status_code == 409
    plan = api("forgetting/plan", ERASE).json()
    assert (plan["vault_values"], sum(row["kind"] == "episode" for row in plan["rows"])) == (2, 3)
    receipt = api("forgetting/apply", ERASE | {"digest": plan["digest"]}).json()
    assert (receipt["state"], receipt["deleted_messages"]) == ("done", [1, 2, 3])
    assert [receipt] == api("receipts").json() == [api("receipts/1").json()]
    assert api("audit").json()["passed"]
    assert api("export?owner=cust/1").json()["vault"] == []


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("mask", {"text": ["ana@example.com"]}, 422),
        ("mask", {}, 400),
        ("mask", {"text": "ana@example.com", "level": "PL1"}, 400),
        ("forgetting/plan", {"values": ["ana@example.com"], "ownr": "ana"}, 422),
        ("forgetting/plan", {"owner": "ana@example.com"}, 400),
        ("forgetting/apply", {"values": ["ana@example.com"]}, 422),
        ("receipts/7", None, 400),
        ("export?owner=ana@example.com", None, 400),
    ],
)
def test_bad_input_gets_a_sentence_that_quotes_nothing(api, path, body, status):
    answer = api(path, body)
    assert (answer.status_code, "ana@" in answer.text, ";" in answer.json()["detail"]) == (status, False, True)


def test_the_description_has_every_route_and_the_token(api):
    description = api("openapi.json").json()
    routes = "audit export forgetting/apply forgetting/plan health import mask receipts receipts/{request} restore"
    assert sorted(description["paths"]) == [f"/{each}" for each in routes.split()]
    assert description["components"]["securitySchemes"]["APIKeyHeader"]["name"] == "X-Inspector-Token"
    assert description["servers"] == [{"url": "/api/v1"}]


def test_a_teams_server_needs_a_token_which_has_a_role_and_can_be_revoked(
    workspace, serve, cloud, cli, tmp_path, monkeypatch
):
    def user(*arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("long password\n"))
        return cli("user", *arguments, "--users", users)

    def statuses(token):
        headers = {"X-Inspector-Token": token}
        chat = proxy.http.post("/v1/chat/completions", json={"messages": []}, headers=headers)
        return [chat.status_code, *(proxy.http.get(f"/api/v1/{each}", headers=headers).status_code for each in routes)]

    users, routes = tmp_path / "users", ["health", "export?owner=me"]
    user("add", "ana", "--admin")
    admins, apps = user("token", "ana").out.strip(), user("token", "shop").out.strip()
    user("add", "bo")
    assert admins not in users.read_text() and user("token", "bo", "--admin").code == 2
    team = TeamDeployment(workspace, DetectorChoice("rules"), partial(read_users, users), partial(read_tokens, users))
    with serve(team) as proxy:
        assert statuses("") == statuses(read_tokens(users)["ana"].hash) == [401, 401, 401]
        assert (statuses(admins), statuses(apps)) == ([200, 200, 200], [200, 200, 403])
        user("add", "ana")
        user("token", "shop", "--revoke")
        assert (statuses(admins), statuses(apps)) == ([200, 200, 403], [401, 401, 401])
        user("remove", "ana")
        assert statuses(admins) == [401, 401, 401]
    assert len(cloud.requests) == 3
    assert not any("mpi_" in str(each.headers) for each in cloud.requests)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--public", "--upstream", "http://127.0.0.1:1/v1"], "no proxy"),
        (["--upstream", "api.example.com"], "not a URL"),
        (["--anthropic-upstream", "http://localhost:7860"], "this server itself"),
    ],
)
def test_an_upstream_that_cannot_work_is_refused_at_the_start(cli, options, said):
    result = cli("serve", *options)
    assert (result.code, said in result.err) == (2, True)


def test_a_public_server_has_neither_the_api_nor_the_proxy(cli, monkeypatch):
    def serve(deployment, host, port, routes=()):
        served.append((deployment.kind, [each.path for each in routes]))
        deployment.stop()

    served = []
    monkeypatch.setattr("inspector.ui.server.serve", serve)
    cli("serve", "--public", "--detector", "rules")
    cli("serve", "--detector", "rules")
    assert served == [("public", []), ("own", ["/v1", "/api/v1"])]
