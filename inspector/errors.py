"""Errors meant for the user. Their messages name the cause and the remedy, and never quote private text."""


class InspectorError(Exception):
    """Something the user can put right."""


class InputError(InspectorError, ValueError):
    """A file, an argument or an edit that cannot be used."""


class ModelError(InspectorError):
    """A model or an endpoint that cannot be loaded or reached."""
