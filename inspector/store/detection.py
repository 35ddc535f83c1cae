"""Words to hide always or never, messages to analyse again, and what trained models learned from."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from inspector.core.taxonomy import Level
from inspector.detect.pins import Pin
from inspector.store.database import Tables, among, now

_ADOPTED = "adopted model"


class Detection(Tables):
    def pins(self) -> list[Pin]:
        rows = self._db.run("SELECT text, hide, type, level, author, message_id, id FROM pins ORDER BY id")
        return [Pin(text, hide, type, Level(level), *rest) for text, hide, type, level, *rest in rows]

    def add_pin(self, pin: Pin) -> None:
        self._db.insert("pins", [asdict(pin) | {"id": self._db.ids("pin")[0]}])

    def remove_pin(self, id: int) -> None:
        self._db.run("DELETE FROM pins WHERE id = ?", id)

    def ask_again(self, message_ids: Iterable[int] | None = None) -> None:
        """Have these messages, or all, analysed again."""
        where = among("id", message_ids)
        self._db.run(f"INSERT INTO reanalysis SELECT id FROM messages WHERE {where} EXCEPT FROM reanalysis")

    def asked_again(self, detector: str) -> list[tuple[int, int]]:
        """The conversation and the id of each. The rules never replace a model's work."""
        return self._db.run(
            """SELECT conversation_id, id FROM messages WHERE id IN (FROM reanalysis) AND ($1 <> 'rules' OR id NOT IN (
                   SELECT message_id FROM label_events WHERE kind = 'detector' AND author NOT IN ('rules', 'imported')))
               ORDER BY id""",
            detector,
        )

    def analysed(self, message_ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM reanalysis WHERE {among('message_id', message_ids)}")

    def labelled(self) -> dict[int, list[int]]:
        """By conversation, the messages whose current labels are not the detector's."""
        return dict(
            self._db.run("""SELECT conversation_id, list(id ORDER BY id) FROM messages
                            WHERE id IN (SELECT message_id FROM label_events WHERE kind <> 'detector' AND NOT undone)
                            GROUP BY ALL ORDER BY conversation_id""")
        )

    def contents(self, message_ids: Iterable[int]) -> dict[int, str]:
        return dict(self._db.run(f"SELECT id, content FROM messages WHERE {among('id', message_ids)}"))

    def models(self) -> list[tuple[str, str, dict[str, Any]]]:
        """The folder, time and report of each, oldest first."""
        rows = self._db.run("SELECT folder, time, report FROM trained_models ORDER BY time")
        return [(folder, time, json.loads(report)) for folder, time, report in rows]

    def add_model(self, folder: str, report: Mapping[str, Any], digests: Mapping[int, str]) -> None:
        with self._db.transaction():
            self.remove_model(folder)
            self._db.insert("trained_models", [{"folder": folder, "time": now(), "report": json.dumps(report)}])
            lessons = [{"folder": folder, "message_id": id, "digest": digest} for id, digest in digests.items()]
            self._db.insert("model_lessons", lessons)

    def remove_model(self, folder: str) -> None:
        with self._db.transaction():
            for table in "trained_models", "model_lessons":
                self._db.run(f"DELETE FROM {table} WHERE folder = ?", folder)

    def lessons(self, folder: str) -> dict[int, str]:
        """A keyed hash of each message as the model learned it. A deleted message's is gone."""
        return dict(self._db.run("SELECT message_id, digest FROM model_lessons WHERE folder = ?", folder))

    def adopted(self) -> str:
        return self._db.setting(_ADOPTED) or ""

    def adopt(self, folder: str) -> None:
        self._db.set_setting(_ADOPTED, folder)
