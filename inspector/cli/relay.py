"""Running a command inside the server that holds its workspace, as only one process can open that.

The server listens on a loopback port of its own, and writes the port and a key into the workspace. So whoever may read
the workspace may use it, with no login. Each side proves to the other that it has the key.
"""

import io
import json
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import wraps
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from typing import TYPE_CHECKING, Any

import typer

from inspector.core.errors import InspectorError, WorkspaceError, WorkspaceInUseError, is_disk_full, sentence_of

if TYPE_CHECKING:
    from inspector.service.runtime import Runtime

Command = Callable[..., None]
FILE_NAME = "server.json"
_OUTPUT, _ERRORS, _EXIT = b"1", b"2", b"x"
_commands: dict[str, Command] = {}


def relayed(command: Command) -> Command:
    """The command, run by the server if one has its `workspace` open."""
    name = f"{command.__module__}.{command.__name__}"
    _commands[name] = command

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except WorkspaceInUseError as in_use:
            from inspector.service.workspaces import default_folder

            folder = arguments["workspace"] or default_folder()
            try:
                address = json.loads((folder / FILE_NAME).read_bytes())
                server = Client(("127.0.0.1", address["port"]), authkey=address["key"].encode())
            except (OSError, EOFError, ValueError, LookupError, AuthenticationError):
                raise in_use from None
            with server:
                raise typer.Exit(_ask(server, name, arguments | {"workspace": folder})) from None

    return run


def _ask(server: Connection, name: str, arguments: dict[str, Any]) -> int:
    if (model := arguments.get("model")) and not model.exists():
        arguments["model"] = model.as_posix()  # A name on the hub or at an endpoint.
    server.send_bytes(json.dumps([name, arguments], default=lambda path: str(path.resolve())).encode())
    while True:
        try:
            frame = server.recv_bytes()
        except (EOFError, OSError):
            raise WorkspaceError("The server stopped before the command had ended; run the command again.") from None
        if frame[:1] == _EXIT:
            return int(frame[1:])
        stream = sys.stdout if frame[:1] == _OUTPUT else sys.stderr
        stream.buffer.write(frame[1:])
        stream.buffer.flush()


class _Frames(io.RawIOBase):
    def __init__(self, client: Connection, kind: bytes) -> None:
        self._client, self._kind = client, kind

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        with suppress(OSError):  # A command goes on if its caller has left: it may be half way through forgetting.
            self._client.send_bytes(self._kind + bytes(data))
        return len(data)


def _run(runtime: "Runtime", client: Connection, name: str, arguments: dict[str, Any]) -> int:
    from pydantic import validate_call

    out, errors = (
        io.TextIOWrapper(io.BufferedWriter(_Frames(client, kind)), "utf-8", "backslashreplace", line_buffering=True)
        for kind in (_OUTPUT, _ERRORS)
    )
    with out, errors, redirect_stdout(out), redirect_stderr(errors):
        try:
            runtime.recorder.flush()
            validate_call(_commands[name])(**arguments)
        except typer.Exit as stop:
            return stop.exit_code
        except Exception as error:
            print(sentence_of(error), file=sys.stderr)
            return 2 if isinstance(error, InspectorError) or is_disk_full(error) else 1
        finally:
            runtime.arrived()
    return 0


@contextmanager
def serving(runtime: "Runtime") -> Iterator[None]:
    """Run other processes' commands until the block ends, one at a time, as they share the standard streams."""
    path, key, one_at_a_time = runtime.workspace.folder / FILE_NAME, secrets.token_hex(32), threading.Lock()

    def answer(client: Connection) -> None:
        with client, suppress(OSError, EOFError, AuthenticationError):
            deliver_challenge(client, key.encode())
            answer_challenge(client, key.encode())
            name, arguments = json.loads(client.recv_bytes())
            with one_at_a_time:
                client.send_bytes(_EXIT + b"%d" % _run(runtime, client, name, arguments))

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=answer, args=(listener.accept(),), name="command", daemon=True).start()

    with Listener(("127.0.0.1", 0), backlog=16) as listener:
        path.touch(mode=0o600)
        path.write_text(json.dumps({"port": listener.address[1], "key": key}), "utf-8")
        threading.Thread(target=accept, name="relay", daemon=True).start()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
            one_at_a_time.acquire()
