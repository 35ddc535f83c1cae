"""How the page's scripts call Python. Every call passes through `answer`, which checks who makes it."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import gradio as gr
from gradio.data_classes import DataWithFiles
from pydantic import ConfigDict, TypeAdapter, ValidationError, validate_call
from pydantic_core import to_jsonable_python

from inspector.core.errors import InputError, InspectorError, unexpected
from inspector.core.taxonomy import Level, Policy
from inspector.labels.editing import Annotator
from inspector.masking.mask import Mode
from inspector.store import Store
from inspector.store.conversations import ConversationInfo
from inspector.ui.site import Desk, Right, Site, Visit
from inspector.workspace import Workspace

Json = dict[str, Any]
Handler = Callable[..., Any]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class View:
    """The toolbar's controls, which come with every call."""

    conversation: int = 0
    level: Level | None = None
    mode: Mode = Mode.TYPED
    name: str = ""
    blind: bool = False


class Call:
    """A handler's first argument."""

    def __init__(self, visit: Visit, view: View) -> None:
        self.visit = visit
        self.view = view
        self.desk: Desk = visit.desk
        self.workspace: Workspace = visit.desk.workspace
        self.store: Store = visit.desk.workspace.store

    @property
    def info(self) -> ConversationInfo:
        return self.store.conversations.info(self.view.conversation)

    @property
    def policy(self) -> Policy:
        return replace(self.workspace.policy, level=self.view.level or self.workspace.policy.level)

    @property
    def annotator(self) -> Annotator:
        typed = "" if self.visit.login else self.view.name.strip()
        return Annotator(self.workspace.blocklist.cut(typed or self.visit.name), self.view.blind)

    def refuse_blind(self) -> None:
        if self.view.blind:
            raise InputError("That would show other people's labels; turn blind mode off first.")


def download(name: str, data: bytes) -> Json:
    """A file for `save` in assets/js/dom.js. It travels in the answer, so no copy waits on the server."""
    return {"name": name, "data": b64encode(data).decode()}


def needs(right: Right) -> Callable[[H], H]:
    """Marks a handler that is not for everybody who may label."""

    def marked(handler: H) -> H:
        handler.__dict__["right"] = right
        return handler

    return marked


def answer(site: Site, request: gr.Request, handler: Handler, view: object, arguments: object) -> Json:
    """The handler's result, or a sentence for the user. Nothing is raised, as Gradio would log what it says."""
    try:
        with site.visit(request, handler.__name__) as visit:
            if getattr(handler, "right", "label") not in visit.rights:
                raise InputError("You may not do that on this server; ask whoever runs it.")
            result = handler(Call(visit, _VIEW.validate_python(view)), **_ARGUMENTS.validate_python(arguments))
        return {"result": to_jsonable_python(result)}
    except InspectorError as error:
        return {"error": error.sentence, "kind": type(error).__name__}
    except ValidationError:
        return {"error": "A field is empty or out of range; check what you entered, or reload the page."}
    except Exception as error:
        return {"error": unexpected(error)}


_VIEW = TypeAdapter(View)
_ARGUMENTS = TypeAdapter(Json)
_checked = partial(validate_call, config=ConfigDict(arbitrary_types_allowed=True))


class Panel:
    """A part of the page that assets/js/`script`.js draws, and that may call `handlers` by name.

    The template is empty on purpose: Gradio would run HTML and `${...}` found in a value. Scripts set text as text.
    This is no subclass of `gr.HTML`, as Gradio would then write a .pyi file into the installed package.
    """

    def __init__(self, site: Site, script: str, handlers: Iterable[Handler] = ()) -> None:
        by_name = {handler.__name__: _checked()(handler) for handler in handlers}

        def call(data: Any, request: gr.Request) -> Json:
            if isinstance(data, DataWithFiles):
                files, data = data.files, json.loads(data.data["call"])
                data["arguments"]["files"] = files
            if not isinstance(data, dict) or str(data.get("name")) not in by_name:
                return {"error": "The page is out of date; reload it."}
            return answer(site, request, by_name[data["name"]], data.get("view", {}), data.get("arguments", {}))

        gr.HTML(
            html_template="",
            js_on_load=f'import(new URL("inspector/js/panel.js", document.baseURI)).then((panel) => '
            f'panel.start("{script}", {{ element, server }}));',
            server_functions=[call],
            apply_default_css=False,
            elem_id=f"{script}-panel",
        )
