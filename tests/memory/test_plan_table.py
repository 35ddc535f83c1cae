from dataclasses import replace

from making import keep

from inspector.forgetting.targets import Request
from inspector.service.session import View
from inspector.ui.forget_plan import preview


def test_the_plans_table_is_masked_before_and_after_and_the_vault_stays_as_it_was(workspace, session):
    chat = keep(workspace, "Mail {Email|ana@example.org} about my {Medical Health|severe asthma}.")
    session, held = replace(session, view=View(chat.id)), workspace.store.erasure.vault_values(owner_ids=[1])
    plain, masked = (preview(session, Request(values=("asthma",)), 900, cloud) for cloud in (False, True))
    [episode] = (row for row in masked["rows"] if row.kind == "episode")
    assert episode.before == "Mail <Email_1> about my <Medical_Health_1>."
    assert episode.after.startswith("Mail <Email_1> about my <Medical_Health_2>")
    assert [row for row in masked["rows"] for word in ("ana@", "severe") if word in row.before + row.after] == []
    assert masked["digest"] == plain["digest"]
    assert (workspace.store.erasure.vault_values(owner_ids=[1]), workspace.vault(1).unsaved) == (held, [])
