from dataclasses import replace

import pytest
from making import cloud, keep

from inspector import Shield
from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.detect import load_detector
from inspector.detect.pins import Pin
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.analysis import analyse, waiting
from inspector.service.pins import add_pin, remove_pin

ALWAYS = Pin("Blue Heron", True, "Project Code", Level.PL4, "Ann")
NEVER = Pin("help@corp.io", False, author="Ann")


def catch_up(workspace):
    for ids in waiting(workspace, "rules").values():
        analyse(workspace, load_detector("rules"), ids)


def test_orders_hold_for_present_and_future_messages_whoever_labelled_them(workspace):
    def arrive(owner):
        raw = Message("user", "Tell help@corp.io about blue heron")
        chat = keep(workspace, raw, "Is {Email|help@corp.io} on Blue Heron?", owner=owner)
        catch_up(workspace)
        return chat.id

    present = arrive("Ana")
    assert (add_pin(workspace, ALWAYS).messages, add_pin(workspace, NEVER).messages) == (2, 2)
    wanted = ["Tell help@corp.io about <Project_Code_1>", "Is help@corp.io on <Project_Code_2>?"]
    assert cloud(workspace, present) == wanted
    assert cloud(workspace, arrive("Bo")) == wanted


def test_removing_or_reversing_an_order_takes_effect(workspace):
    chat = keep(workspace, Message("user", "Tell help@corp.io about Blue Heron"))
    catch_up(workspace)
    add_pin(workspace, NEVER)
    add_pin(workspace, ALWAYS)
    add_pin(workspace, Pin("blue heron", False, author="Ann"))
    assert cloud(workspace, chat.id) == ["Tell help@corp.io about Blue Heron"]
    remove_pin(workspace, workspace.pins.listed[0].id)
    catch_up(workspace)
    assert cloud(workspace, chat.id) == ["Tell <Email_1> about Blue Heron"]
    assert [each.text for each in workspace.pins.listed] == ["blue heron"]
    assert waiting(workspace, "rules") == {}


def test_never_hide_leaves_a_longer_span_hidden_and_a_shield_obeys_the_lists(workspace):
    [message] = keep(workspace, "Ask {Email|bo@corp.io}").messages
    assert add_pin(workspace, Pin("corp", False, author="Ann")).still_hidden == [message.id]
    add_pin(workspace, ALWAYS)
    shield = Shield(detector="rules", workspace=workspace.folder)
    assert shield.mask("Blue Heron: ana@corp.io") == "<Project_Code_1>: <Email_1>"
    shield.close()


def test_a_forgotten_value_leaves_the_list_and_cannot_come_back(workspace):
    [message] = keep(workspace, "We call it Blue Heron").messages
    with pytest.raises(InputError, match="whole word"):
        add_pin(workspace, replace(ALWAYS, text="Blue Her", message_id=message.id))
    add_pin(workspace, ALWAYS)
    request = Request(values=("Blue Heron",))
    forget(workspace, request, plan_forgetting(workspace, request).digest)
    assert workspace.pins.listed == []
    assert "Heron" not in str(workspace.store.db.run("FROM pins"))
    with pytest.raises(InputError, match="forgotten"):
        add_pin(workspace, ALWAYS)
