"""A server in a process of its own."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from inspector.core.errors import InspectorError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def server_process(*options: object) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """`inspector serve` in a process of its own, and its address."""
    port = free_port()
    command = [sys.executable, "-m", "inspector", "serve", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            if not any(" is at " in line for line in process.stderr or ()):
                raise InspectorError("The server did not start; run `inspector serve` to see why.")
            yield process, f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()
