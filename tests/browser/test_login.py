"""A team's login form, and what becomes of an open page when its sign-in ends."""

import pytest
from browsing import cell, expect_login_form, log_in, press
from playwright.sync_api import expect

from inspector.bench.client import free_port
from inspector.service.deployment import TeamDeployment
from inspector.service.detectors import DetectorChoice
from inspector.service.logins import new_user
from inspector.ui.server import running


@pytest.fixture
def users():
    return {name: new_user(name, f"{name} password", admin=False) for name in ("Ada", "Ben")}


def serving(workspace, users, port):
    return running(TeamDeployment(workspace, DetectorChoice("rules"), users.copy), "127.0.0.1", port)


@pytest.fixture
def team(workspace, users):
    with serving(workspace, users, free_port()) as address:
        yield address


def test_a_changed_password_and_a_restart_lead_an_open_page_to_the_form(workspace, users, visit):
    with serving(workspace, users, port := free_port()) as address:
        page = visit(address)
        log_in(page, "Ben")
        users["Ben"] = new_user("Ben", "new password", admin=False)
        expect_login_form(page)
        log_in(page, "Ben", "new password")
        expect(cell(page, "cloud")).to_contain_text("<Real_Name_1>")
    with serving(workspace, users, port):
        expect_login_form(page)


def test_only_the_language_outlasts_a_sign_in(team, visit):
    page = visit(team)
    log_in(page, "Ben")
    page.get_by_role("radio", name="PL4").first.check()
    page.get_by_label("Blind").check()
    page.reload()
    expect(page.get_by_label("Blind")).to_be_checked()
    press(page, "中文")
    press(page, "退出登录")
    expect(page.get_by_label("用户名")).to_be_visible()
    assert set(page.evaluate("Object.keys(sessionStorage)")) == {"inspector-sign-in", "inspector-language"}

    press(page, "English")
    log_in(page, "Ada")
    expect(page.get_by_label("Blind")).not_to_be_checked()
    expect(page.get_by_role("radio", name="PL2+").first).to_be_checked()


def test_a_tab_left_open_neither_acts_as_the_next_login_nor_passes_blind_on(team, visit):
    page = visit(team)
    log_in(page, "Ben")
    page.get_by_label("Blind").check()
    with page.expect_response(lambda response: response.status == 401):
        page.context.request.post(f"{team}login", form={"username": "Ada", "password": "Ada password"})
    expect(page.get_by_label("Labelling as")).to_have_value("Ada")
    expect(page.get_by_label("Blind")).not_to_be_checked()


def test_the_form_follows_the_browser_and_fits_a_phone(team, visit):
    page = visit(team, locale="zh-CN", color_scheme="dark", viewport={"width": 320, "height": 600})
    page.get_by_label("用户名").fill("Ada")
    page.get_by_label("密码").fill("Ben password")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("用户名或密码不正确")
    expect(page.locator("form")).to_be_in_viewport(ratio=1)
    expect(page.locator("form")).to_have_css("background-color", "rgb(17, 26, 46)")
    page.get_by_label("密码").fill("Ada password")
    press(page, "登录")
    expect(page.get_by_role("button", name="退出登录")).to_be_visible()
