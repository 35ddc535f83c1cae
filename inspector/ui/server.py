"""Putting the page together and serving it."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.resources import files as package_files

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from inspector.core.endpoint import is_loopback
from inspector.core.errors import InputError
from inspector.core.resources import ASSETS
from inspector.service.deployment import Deployment, TeamDeployment
from inspector.ui import ask, benchmark, detector, files, forget, inspect, live, login, memory, review, toolbar
from inspector.ui.guard import Guard
from inspector.ui.identity import VisitorCookie

TITLE = "Memory Privacy Inspector"
_TABS = [inspect, live, memory, ask, forget, detector, review, benchmark, files]


def _theme() -> gr.themes.Base:
    """Gradio's own controls in the colours of assets/css/base.css, and in fonts that need no download."""
    fonts = [gr.themes.Font(name) for name in ("system-ui", "Segoe UI", "Noto Sans", "sans-serif")]
    theme = gr.themes.Base(
        primary_hue="indigo", neutral_hue="slate", font=fonts, font_mono=[gr.themes.Font("monospace")]
    )
    return theme.set(
        block_radius="10px",
        input_radius="7px",
        block_background_fill_dark="#111a2e",
        block_label_background_fill_dark="#111a2e",
        input_background_fill_dark="#1a2540",
        input_placeholder_color="#566178",
        input_placeholder_color_dark="#a2aec8",
        button_primary_background_fill="#4338ca",
        button_primary_background_fill_dark="#a5b0ff",
        button_primary_text_color_dark="#111a2e",
    )


def build(deployment: Deployment) -> gr.Blocks:
    with gr.Blocks(title=TITLE, analytics_enabled=False, fill_width=True) as page:
        toolbar.build(deployment)
        with gr.Tabs(elem_id="tabs"):
            for tab in _TABS:
                name = tab.__name__.rpartition(".")[2]
                with gr.Tab(name.capitalize(), id=name):
                    tab.build(deployment)
    return page  # type: ignore[no-any-return]


@contextmanager
def running(deployment: Deployment, host: str, port: int, routes: Sequence[BaseRoute] = ()) -> Iterator[str]:
    """Serve the page, and any `routes` beside it, until the block ends. Gives the page's address."""
    with ExitStack() as stack:
        stack.callback(deployment.stop)
        if deployment.kind == "own" and not is_loopback(host):
            raise InputError("Anybody on that network could read the workspace; add --users FILE or --public.")
        os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
        page = build(deployment)
        stack.callback(page.close, verbose=False)
        yield _launch(page, deployment, host, port, routes)


def _launch(page: gr.Blocks, deployment: Deployment, host: str, port: int, others: Sequence[BaseRoute]) -> str:
    routes: list[BaseRoute] = [
        *others,
        Mount("/inspector/plotly", StaticFiles(directory=str(package_files("plotly") / "package_data"))),
        *(Mount(f"/inspector/{folder}", StaticFiles(directory=ASSETS / folder)) for folder in ("js", "css")),
    ]
    middleware = [
        Middleware(Guard, local=deployment.kind == "own"),
        Middleware(RequestBodyLimitMiddleware, deployment.quota.file_bytes + 2**20),
        *[Middleware(VisitorCookie)] * (deployment.kind == "public"),
    ]
    sheets = sorted((ASSETS / "css").glob("*.css"))
    head = "".join(f'<link rel="stylesheet" href="inspector/css/{sheet.name}">' for sheet in sheets)
    sign_in_id = None
    if isinstance(deployment, TeamDeployment):
        sign_in_id = partial(login.sign_in_id, deployment.sign_ins)
        routes += login.routes(deployment.sign_ins)
        middleware.append(Middleware(login.LoginForm, deployment.sign_ins))
        head += '<script type="module" src="inspector/js/sign-in.js"></script>'
    try:
        _, address, _ = page.launch(
            server_name=host,
            server_port=port,
            prevent_thread_lock=True,
            quiet=True,
            share=False,
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            footer_links=[],
            max_file_size=deployment.quota.file_bytes,
            auth_dependency=sign_in_id,
            favicon_path=ASSETS / "icon.svg",
            theme=_theme(),
            head=head,
            app_kwargs={"routes": routes, "middleware": middleware},
        )
    except OSError:
        raise InputError(f"Port {port} is in use or not allowed; choose another with --port.") from None
    return address


def serve(deployment: Deployment, host: str, port: int, routes: Sequence[BaseRoute] = ()) -> None:
    """Serve until interrupted or terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with running(deployment, host, port, routes) as address, suppress(KeyboardInterrupt):
        print(f"{TITLE} is at {address} (Ctrl+C stops it).", file=sys.stderr, flush=True)
        threading.Event().wait()
