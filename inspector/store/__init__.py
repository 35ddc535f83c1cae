"""The DuckDB workspace. All SQL is in this package."""

from pathlib import Path

from inspector.store.conversations import Conversations
from inspector.store.database import Database
from inspector.store.forgetting import Forgetting
from inspector.store.labels import Labels
from inspector.store.memory import Memory
from inspector.store.requests import Requests
from inspector.store.vaults import Vaults


class Store:
    def __init__(self, folder: Path) -> None:
        self.db = Database(folder)
        self.labels = Labels(self.db)
        self.conversations = Conversations(self.db, self.labels)
        self.vaults = Vaults(self.db)
        self.memory = Memory(self.db)
        self.forgetting = Forgetting(self.db)
        self.requests = Requests(self.db)

    def close(self) -> None:
        self.db.close()
