"""Background work: one kind of job, which can always be cancelled."""

import socket
import threading
from contextlib import suppress
from dataclasses import replace

import pytest
from endpoints import endpoint
from making import keep, until

from inspector.core.conversation import Message
from inspector.core.endpoint import Endpoint
from inspector.core.errors import InputError
from inspector.core.progress import pause
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service import replies, scoring
from inspector.service.ask import Setting
from inspector.service.detectors import DetectorChoice
from inspector.service.forget import forget
from inspector.service.jobs import Jobs
from inspector.service.review import Queue
from inspector.service.runtime import Runtime
from inspector.service.session import Session, View, cancel
from inspector.ui import ask, toolbar


@pytest.fixture
def jobs():
    running = Jobs()
    yield running
    running.stop()


def test_a_kind_runs_once_at_a_time_and_upkeep_runs_again_if_it_was_asked_for_meanwhile(jobs):
    go, runs = threading.Event(), []
    for _ in range(3):
        jobs.ensure("upkeep", "Upkeep", lambda report: runs.append(go.wait()))
    with pytest.raises(InputError, match="already running"):
        jobs.start("upkeep", "Upkeep", print, "Ann")
    go.set()
    until(lambda: jobs["upkeep"].ended)
    assert runs == [True, True]


def test_a_fault_is_a_sentence_that_quotes_nothing(jobs):
    jobs.start("work", "Work", lambda report: {}["ana@example.com"], "Ann")
    until(lambda: jobs["work"].ended)
    assert jobs["work"].error.startswith("An unexpected KeyError") and "ana" not in jobs["work"].error


@pytest.mark.parametrize(
    "answer",
    [b"", b"HTTP/1.1 200 OK\r\n\r\ndata: ", b"HTTP/1.1 429 Busy\r\nRetry-After: 20\r\nContent-Length: 0\r\n\r\n"],
    ids=["no answer", "half an answer", "a pause"],
)
@pytest.mark.parametrize("streamed", [False, True])
def test_cancelling_a_job_that_waits_for_an_endpoint_ends_it_and_hangs_up(jobs, answer, streamed):
    with socket.create_server(("127.0.0.1", 0)) as server:
        model = Endpoint(f"http://127.0.0.1:{server.getsockname()[1]}/v1", "slow", timeout=3600)
        chat = [{"role": "user", "content": "Hi"}]
        wait = (
            (lambda: list(model.stream(chat))) if streamed and b"429" not in answer else lambda: model.complete(chat, 1)
        )
        jobs.start("ask", "Asking", lambda report: wait(), "Ann")
        with server.accept()[0] as line:
            line.settimeout(120)
            request = b""
            while not request.endswith(b"}"):
                request += line.recv(65536)
            line.sendall(answer)
            jobs.cancel("ask")
            until(lambda: jobs["ask"].ended)
            with suppress(ConnectionResetError):
                assert line.recv(1) == b""
    assert jobs["ask"].error == "Cancelled."


def test_analysis_by_a_silent_endpoint_can_be_paused_resumed_and_stopped(workspace):
    keep(workspace, Message("user", "Mail ana@example.com"))
    with endpoint(lambda text: None) as silent:
        runtime = Runtime(workspace, DetectorChoice("llm", endpoint=Endpoint(silent.url, "slow", timeout=3600)))
        session = Session(runtime, "Ann")
        until(lambda: silent.requests)
        toolbar.analyse(session, go=False)
        until(lambda: not runtime.jobs["analysis"].running)
        assert [toolbar.status(session)[key] for key in ("paused", "waiting", "problem")] == [True, 1, ""]
        toolbar.analyse(session, go=True)
        until(lambda: len(silent.requests) == 2)
        runtime.jobs.stop()
    assert not any(job.running for job in runtime.jobs.latest.values())


def test_an_annotator_cancels_their_own_job_and_nobody_elses(session):
    ann, ben = (replace(session, user=name, rights=frozenset({"label"})) for name in ("Ann", "Ben"))
    ann.start("wait", "Waiting", lambda report: pause(3600))
    with pytest.raises(InputError, match="may not"):
        cancel(ben, "wait")
    cancel(ann, "wait")
    until(lambda: session.jobs["wait"].ended)
    assert session.jobs["wait"].error == "Cancelled."


def test_forgetting_empties_every_cache_and_a_reply_on_its_way(session):
    workspace = session.workspace
    session = replace(session, view=View(keep(workspace, "I take {Medical Health|lithium} daily.").id))
    with endpoint(lambda text: None) as silent:
        ask.send(session, Setting(), "lithium?", replies.EndpointChoice(silent.url, "slow"))
        Queue(session, refresh=True)
        scoring.judge(session, "conversation")
        names = ["history", "indexes", "ranking", "scores"]
        assert all(map(workspace.cache.peek, names)) and ask.received(session)["running"]
        request = Request(values=("lithium",))
        forget(session, request, plan_forgetting(workspace, request).digest)
        assert not any(map(workspace.cache.peek, names))
        with pytest.raises(InputError, match="No reply"):
            ask.received(session)
