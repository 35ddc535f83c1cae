"""The adapter for Memobase: its official client, to the user's server. The settings are `url` and `api_key`.

The server draws profiles and events from a buffer of blobs with a model of its own, and does not say from which.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import quote
from uuid import UUID

import httpx
from memobase import ChatBlob, MemoBaseClient
from memobase.core.blob import BlobType
from memobase.error import ServerError
from memobase.network import unpack_response
from memobase.utils import string_to_uuid

from inspector.core.errors import InputError
from inspector.core.fields import as_lines
from inspector.core.words import Phrase
from inspector.systems.adapter import (
    PAGE,
    Complete,
    Config,
    Connection,
    OutgoingMessage,
    StoredMemory,
    Verifiable,
    all_of,
    in_pages,
)
from inspector.systems.isolation import silence
from inspector.systems.vectors import nearest

BUFFER, BLOBS, ACCOUNT = "buffer", "blobs", "account"
_TIMEOUT = httpx.Timeout(60, connect=5)
_WHILE_READING = httpx.Timeout(600, connect=5)
_EVERY_TOKEN = 10**9  # The client asks for 1,000 tokens of profiles, and the server drops the rest.
_EVERY_DAY = 36_500


@contextmanager
def connect(config: Config) -> Iterator["Memobase"]:
    silence("memobase")
    url, key = config.settings.get("url"), config.settings.get("api_key") or os.environ.get("MEMOBASE_API_KEY")
    if not str(url).startswith(("http://", "https://")):  # The client's default is its maker's cloud.
        raise InputError("The configuration needs the server's url; write it as http://localhost:8019.")
    if not key:
        raise InputError("Memobase needs the project's key; put it in MEMOBASE_API_KEY.")
    client = MemoBaseClient(key, project_url=f"{str(url).rstrip('/').removesuffix('/api/v1')}/")
    client.client.close()  # It would go through any proxy that the environment names.
    client._client = httpx.Client(
        base_url=client.base_url, headers=client.client.headers, timeout=_TIMEOUT, trust_env=False
    )
    with client.client:
        try:
            unpack_response(client.client.get("/healthcheck"))
            yield Memobase(client)
        except httpx.HTTPStatusError as error:
            if error.response.status_code not in (401, 403):
                raise
            raise InputError("Memobase refused the key; put the project's key in MEMOBASE_API_KEY.") from None


def _id(user: str) -> str:
    """Memobase knows a user by a UUID. Its client makes one of any other name."""
    with suppress(ValueError):
        return str(UUID(user))
    return str(string_to_uuid(user))


class Memobase(Connection):
    """The memories are profiles and events. Each has a route of its own, and none goes with the blob behind it."""

    places = BUFFER, BLOBS, ACCOUNT

    def __init__(self, client: Any) -> None:
        self._client = client
        self._written: dict[str, Any] = {}

    def _account(self, user: str) -> Any:
        """None if there is no such user. The client has one error for that and for any fault of the server."""
        try:
            return self._client.get_user(_id(user)) if user else None
        except ServerError:
            if _id(user) in self.users():
                raise
            return None

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        if entry.user not in self._written:
            self._written[entry.user] = self._client.get_or_create_user(_id(entry.user))
        message = {"role": "user" if entry.role == "user" else "assistant", "content": entry.text}
        self._written[entry.user].insert(ChatBlob(messages=[message]))

    def flush(self) -> None:
        self._client.client.timeout = _WHILE_READING
        while self._written:
            self._written.popitem()[1].flush(sync=True)
        self._client.client.timeout = _TIMEOUT

    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        """The server finds the events and gives the whole profile, and our encoder ranks them together."""
        if not (query.strip() and (account := self._account(user))):
            return []
        # The client puts the query into the address as it is.
        events = account.search_event(quote(query, safe=""), limit, time_range_in_days=_EVERY_DAY)
        return nearest([*_profiles(account, user), *(_event(each, user) for each in events)], query, limit)

    def users(self) -> list[str]:
        return sorted(str(each["id"]) for each in all_of(lambda most: self._client.get_all_users(limit=most)))

    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        account = self._account(user)
        return in_pages(self._items(account, user) if account else (), size)

    def _items(self, account: Any, user: str) -> Iterator[StoredMemory]:
        """Blobs come first, so that one which the server reads meanwhile is met again as what it became."""
        for kind in BlobType:
            ids = _blob_ids(account, kind)
            waiting = set(account.buffer(kind)) if ids else set()
            if waiting and user != account.user_id:  # An earlier sending of ours ended before it could flush.
                self._written[user] = account
            for id in ids:
                # The client's `get` cannot give code, images or transcripts.
                blob = unpack_response(self._client.client.get(f"/blobs/{account.user_id}/{id}")).data
                said = blob["blob_data"]
                text = as_lines([each["content"] for each in said["messages"]] if kind == BlobType.chat else said)
                notes = as_lines([blob.get("fields"), [each.get("alias") for each in said.get("messages", ())]])
                yield StoredMemory(str(id), text, notes=notes, user=user, place=BUFFER if id in waiting else BLOBS)
        yield from _profiles(account, user)
        yield from (_event(each, user) for each in all_of(account.event))
        if fields := as_lines((account.fields or {}).get("data")):
            yield StoredMemory(account.user_id, fields, user=user, place=ACCOUNT)

    def remove(self, items: Collection[StoredMemory]) -> None:
        accounts = {each.user: self._client.get_user(_id(each.user), no_get=True) for each in items}
        if any(account.buffer(BlobType.chat, "processing") for account in accounts.values()):
            raise BlockingIOError  # What it is reading now would come back as a profile afterwards.
        for each in items:
            account = accounts[each.user]
            if each.place == ACCOUNT:
                self._client.update_user(account.user_id, {})
            elif each.place:
                account.delete(each.id)
            else:
                (account.delete_event if each.at == "events" else account.delete_profile)(each.id)

    def remove_user(self, user: str) -> None:
        if self._account(user):
            self._client.delete_user(_id(user))
        self._written.pop(user, None)

    def verifiable(self) -> Verifiable:
        server = Phrase("the server's database, cache and logs, the gists of its events, and what its model was sent")
        return Verifiable(unchecked=(server,))


def _blob_ids(account: Any, kind: Any) -> list[str]:
    pages = map(partial(account.get_all, kind, page_size=PAGE), count())
    return [id for page in iter(pages.__next__, []) for id in page]


def _profiles(account: Any, user: str) -> Iterator[StoredMemory]:
    for each in account.profile(max_token_size=_EVERY_TOKEN):
        at, time = f"{each.topic}/{each.sub_topic}", str(each.created_at)
        yield StoredMemory(str(each.id), each.content, inferred=True, notes=at, user=user, at=at, time=time)


def _event(event: Any, user: str) -> StoredMemory:
    data = event.event_data
    said = [data.event_tip, *(each.content for each in data.profile_delta)] if data else []
    tags = as_lines([{each.tag: each.value} for each in data.event_tags or ()]) if data else ""
    time = str(event.created_at)
    return StoredMemory(str(event.id), as_lines(said), inferred=True, notes=tags, user=user, at="events", time=time)
