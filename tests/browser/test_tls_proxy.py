"""A team's server behind a real nginx, configured as docs/deployment.md says."""

import json
import re
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from browsing import cell, expect_login_form, label, log_in, press, upload
from playwright.sync_api import expect

from inspector.bench.client import free_port, server_process
from inspector.service.logins import new_user

pytestmark = pytest.mark.services

CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out certificate.pem"
TEMPORARY = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(manual, upstream, folder):
    """Runs the manual's server block on loopback, with a new certificate. Gives its address."""
    [block], port = re.findall(r"```nginx\n(.*?)```", manual.read_text("utf-8"), re.DOTALL), free_port()
    ours = {"listen 443": f"listen 127.0.0.1:{port}", "/etc/ssl/inspector/": "", "http://127.0.0.1:7860": upstream}
    for documented, used in ours.items():
        assert documented in block
        block = block.replace(documented, used)
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log off; {TEMPORARY}\n{block} }}"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not is_listening(port):
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}/"
        finally:
            process.terminate()


def test_a_team_logs_in_labels_uploads_and_logs_out_over_tls(visit, tmp_path, pytestconfig):
    (tmp_path / "users").write_text(new_user("Ada", "Ada password", admin=True).line)
    chat = json.dumps({"messages": [{"role": "user", "content": "Mail ana@example.com about Bluebird"}]})
    (tmp_path / "chat.json").write_text(chat + " " * 2**21)  # Over nginx's default limit.
    with (
        server_process("--detector", "rules", "--users", tmp_path / "users") as (_, upstream),
        nginx(pytestconfig.rootpath / "docs/deployment.md", upstream.rstrip("/"), tmp_path) as address,
    ):
        page = visit(address, ignore_https_errors=True)
        log_in(page, "Ada")
        [cookie] = page.context.cookies()
        assert cookie["secure"] and cookie["httpOnly"]

        upload(page, tmp_path / "chat.json")
        expect(cell(page, "cloud")).to_have_text("Mail <Email_1> about Bluebird")
        label(page, "Bluebird", "Project Code")
        page.reload()
        expect(cell(page, "cloud")).to_have_text("Mail <Email_1> about <Project_Code_1>")
        expect(page.locator("article.message").first).to_contain_text("Ada")

        press(page, "Log out")
        expect_login_form(page)
        assert (page.url, page.context.cookies()) == (address, [])
        page.context.add_cookies([cookie])
        page.reload()
        expect_login_form(page)
