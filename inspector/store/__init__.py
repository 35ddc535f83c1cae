"""The DuckDB workspace. All SQL is in this package."""

from pathlib import Path

from inspector.store.blocks import Blocks
from inspector.store.bulk_import import BulkImport
from inspector.store.conversations import Conversations
from inspector.store.database import Database
from inspector.store.detection import Detection
from inspector.store.disclosure import Corrections, Verdicts
from inspector.store.erasure import Erasure
from inspector.store.facts import Facts
from inspector.store.findings import FindingTable
from inspector.store.kept_rules import KeptRules
from inspector.store.labels import Labels
from inspector.store.links import Links
from inspector.store.owners import Owners
from inspector.store.releases import Releases
from inspector.store.requests import Requests
from inspector.store.review import Review
from inspector.store.steps import Steps
from inspector.store.traffic import Traffic
from inspector.store.vaults import Vaults
from inspector.store.vectors import VectorTable


class Store:
    def __init__(self, folder: Path) -> None:
        self.db = db = Database(folder)
        self.labels = Labels(db)
        self.steps = Steps(db)
        self.conversations = Conversations(db, self.labels)
        self.bulk = BulkImport(db)
        self.owners, self.vaults = Owners(db), Vaults(db)
        self.links, self.vectors = Links(db), VectorTable(db)
        self.facts = Facts(db)
        self.detection, self.review, self.releases = Detection(db), Review(db), Releases(db)
        self.blocks = Blocks(db)
        self.corrections, self.verdicts = Corrections(db), Verdicts(db)
        self.findings, self.kept_rules = FindingTable(db), KeptRules(db)
        self.traffic = Traffic(db)
        self.erasure, self.requests = Erasure(db), Requests(db)
