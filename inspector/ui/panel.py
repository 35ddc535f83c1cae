"""How the page's scripts call Python. Every call passes through `Deployment.call`, which checks who makes it."""

import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import Any

import gradio as gr
from gradio.data_classes import DataWithFiles
from pydantic import TypeAdapter, ValidationError, validate_call
from pydantic_core import to_jsonable_python

from inspector.core.errors import InspectorError, sentence_of
from inspector.core.words import Phrase
from inspector.service.deployment import Action, Deployment
from inspector.service.jobs import Job
from inspector.service.session import View
from inspector.ui.identity import identity

Json = dict[str, Any]
_PLAIN = str | int | float | None


def download(name: str, data: bytes) -> Json:
    """A file for `save` in assets/js/dom.js. It travels in the answer, so no copy waits on the server."""
    return {"name": name, "data": b64encode(data).decode()}


def keyed(value: Any) -> Any:
    """The value with each phrase in it as its key and fields, for `t` in assets/js/words.js."""
    if isinstance(value, Phrase):
        return _spelled_out(value) if value.fields else value.key
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict):
        return {name: keyed(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [keyed(each) for each in value]
    if is_dataclass(value):
        return {field.name: keyed(getattr(value, field.name)) for field in fields(value)}
    return value


def _spelled_out(phrase: Phrase) -> Json:
    """Among fields, a plain string is somebody's text, so a phrase there is an object even if it has no fields."""
    given = {name: _spelled_out(each) if isinstance(each, Phrase) else each for name, each in phrase.fields.items()}
    return {"key": phrase.key, "fields": given}


def answer(deployment: Deployment, request: gr.Request, handler: Action, view: object, arguments: object) -> Json:
    """The handler's result, or a sentence for the user. Nothing is raised, as Gradio would log what it says."""
    try:
        given = _VIEW.validate_python(view), _ARGUMENTS.validate_python(arguments)
        result = deployment.call(identity(deployment, request), handler, *given)
        return {"result": to_jsonable_python(keyed(result))}
    except InspectorError as error:
        return {"error": keyed(error.sentence), "kind": type(error).__name__}
    except ValidationError:
        return {"error": "A field is empty or out of range; check what you entered, or reload the page."}
    except Exception as error:
        return {"error": keyed(sentence_of(error))}


def job_state(job: Job) -> Json:
    """What a tab's script needs to follow a job."""
    return {"running": job.running, "error": job.error}


_VIEW = TypeAdapter(View)
_ARGUMENTS = TypeAdapter(Json)


class Panel:
    """A part of the page that assets/js/`script`.js draws, and that may call `handlers` by name.

    The template is empty on purpose: Gradio would run HTML and `${...}` found in a value. Scripts set text as text.
    This is no subclass of `gr.HTML`, as Gradio would then write a .pyi file into the installed package.
    """

    def __init__(self, deployment: Deployment, script: str, handlers: Iterable[Action] = ()) -> None:
        by_name = {handler.__name__: validate_call(handler) for handler in handlers}

        def call(data: Any, request: gr.Request) -> Json:
            if isinstance(data, DataWithFiles):
                files, data = data.files, json.loads(data.data["call"])
                data["arguments"]["files"] = files
            if not isinstance(data, dict) or str(data.get("name")) not in by_name:
                return {"error": "The page is out of date; reload it."}
            return answer(deployment, request, by_name[data["name"]], data.get("view", {}), data.get("arguments", {}))

        gr.HTML(
            html_template="",
            js_on_load=f'import(new URL("inspector/js/panel.js", document.baseURI)).then((panel) => '
            f'panel.start("{script}", {{ element, server }}));',
            server_functions=[call],
            apply_default_css=False,
            elem_id=f"{script}-panel",
        )
