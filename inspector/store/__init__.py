"""The DuckDB workspace. All SQL is in this package."""

from pathlib import Path

from inspector.store.conversations import Conversations
from inspector.store.database import Database
from inspector.store.erasure import Erasure
from inspector.store.labels import Labels
from inspector.store.links import Links
from inspector.store.requests import Requests
from inspector.store.vaults import Vaults


class Store:
    def __init__(self, folder: Path) -> None:
        self.db = Database(folder)
        self.labels = Labels(self.db)
        self.conversations = Conversations(self.db, self.labels)
        self.vaults = Vaults(self.db)
        self.links = Links(self.db)
        self.erasure = Erasure(self.db)
        self.requests = Requests(self.db)

    def close(self) -> None:
        self.db.close()
