"""From a client's changed line to the erasure of its user, while the server runs."""

import clouds
import openai
from browsing import label, press, tab
from playwright.sync_api import expect

from inspector.bench.client import free_port
from inspector.cli.serve import routes_for_programs
from inspector.proxy.upstream import upstreams_of
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.ui.server import running


def test_a_miss_is_found_labelled_and_hidden_and_its_owner_forgotten(workspace, visit):
    def say(*texts, user="cust_1"):
        messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
        return client.chat.completions.create(model="<b>m</b>", messages=messages, user=user).choices[0].message.content

    deployment, port = Deployment(workspace, DetectorChoice("rules"), "Ann"), free_port()
    with (
        clouds.cloud() as cloud,
        running(
            deployment, "127.0.0.1", port, routes_for_programs(deployment, upstreams_of(cloud.url, "", port))
        ) as url,
        openai.OpenAI(base_url=f"{url}v1", api_key="own") as client,
    ):
        page = visit(url)
        tab(page, "Live")
        live, rows = page.locator("#live-panel"), page.locator("#live-panel tbody tr")
        expect(live).to_contain_text(f'OpenAI(base_url="{url}v1")')
        cloud.text, said = "I told <Email_1> and <Email_8>.", "Tell ana@example.com that Zorblat is ill."
        say("Hello", user="cust_2")
        reply = say(said)
        expect(rows.first.locator("td")).to_contain_text(
            ["", "cust_1", "<b>m</b>", "PL21", "<Email_8>", "ms", "Answered"]
        )
        expect(live.locator(".plot .bars")).to_have_count(6)

        rows.first.click()
        expect(live.locator("[data-view=cloud]")).to_have_text(["Tell <Email_1> that Zorblat is ill.", cloud.text])
        expect(live.locator("[data-view=restored]")).to_have_text([said, reply])
        expect(live.locator("mark.lost")).to_have_text("<Email_8>")
        label(page, "Zorblat", "Real Name", within=live)
        expect(live.locator("article.message").first).to_contain_text("Went in clear in this request:PL2Real Name")

        say(said, reply, "How is Zorblat?")
        assert "Zorblat" not in cloud.last.text
        expect(rows).to_have_count(3)
        rows.first.click()
        expect(live.locator("[data-view=cloud]").nth(2)).to_have_text("How is <Real_Name_1>?")
        press(page, "Exact bodies…")
        expect(page.locator("dialog pre").first).to_have_text(cloud.last.text)
        page.keyboard.press("Escape")

        live.locator("[data-view=original] mark", has_text="ana@").first.click()
        press(page, "Never hide…")
        press(page, "Never hide")
        expect(page.locator(".toast")).to_contain_text("Left in clear in")
        say("Write to ana@example.com", user="cust_1")
        assert "ana@example.com" in cloud.last.text

        press(page, "Forget this owner…")
        expect(page.get_by_role("dialog")).to_contain_text("All that is held for cust_1 goes")
        press(page, "Forget")
        expect(page.locator(".toast")).to_contain_text("Forgotten: cust_1.")
        expect(rows).to_have_count(1)
        expect(page.locator("body")).not_to_contain_text("Zorblat")
        assert workspace.store.erasure.vault_values(["Zorblat", "ana@example.com"]) == []
        assert say("Hello again", user="cust_2") == cloud.text


def test_without_an_upstream_the_tab_says_how_to_start_one(page):
    tab(page, "Live")
    expect(page.locator("#live-panel")).to_contain_text("inspector serve --upstream https://api.openai.com/v1")
