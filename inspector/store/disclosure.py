"""Corrected disclosure rules and verdicts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from inspector.disclosure.rules import Rule
from inspector.disclosure.verdicts import Verdict, VerdictLabel
from inspector.store.database import Tables, among, now


class Corrections(Tables):
    def all(self) -> dict[int, tuple[Rule, ...]]:
        """By message, the rules that stand in for those read from it."""
        words: defaultdict[tuple[int, bool], list[str]] = defaultdict(list)
        with self._db.lock:
            authors = dict(self._db.run("SELECT message_id, author FROM rule_corrections"))
            rows = self._db.run("SELECT * FROM corrected_rules ORDER BY id")
            for id, is_who, _, text in self._db.run(
                "SELECT DISTINCT rule_id, is_who, place, text FROM rule_words ORDER BY place"
            ):
                words[id, is_who].append(text)
        found: dict[int, tuple[Rule, ...]] = dict.fromkeys(authors, ())
        for id, message, sentence, kind, extent, topics in rows:
            who, named = tuple(words[id, True]), tuple(words[id, False])
            found[message] += (Rule(kind, who, tuple(topics), named, extent, sentence, authors[message]),)
        return found

    def put(self, message_id: int, rules: Sequence[Rule], author: str, holding: Callable[[str], list[int]]) -> None:
        """`holding` gives the messages in which some words stand: the rule keeps them while one of those is left."""
        with self._db.transaction():
            self.remove(message_id)
            self._db.insert("rule_corrections", [{"message_id": message_id, "author": author, "time": now()}])
            for id, rule in zip(self._db.ids("rule", len(rules)), rules, strict=True):
                row = {"id": id, "message_id": message_id, "sentence": rule.sentence, "kind": rule.kind}
                self._db.insert("corrected_rules", [row | {"extent": rule.extent, "topics": rule.topics}])
                words = [
                    {"rule_id": id, "message_id": holder, "is_who": is_who, "place": place, "text": text}
                    for is_who, texts in ((True, rule.who), (False, rule.words))
                    for place, text in enumerate(texts)
                    for holder in (not is_who and holding(text)) or [message_id]
                ]
                self._db.insert("rule_words", words)

    def remove(self, message_id: int) -> None:
        with self._db.transaction():
            rules = "SELECT id FROM corrected_rules WHERE message_id = ?"
            self._db.run(f"DELETE FROM rule_words WHERE rule_id IN ({rules})", message_id)
            for table in "corrected_rules", "rule_corrections":
                self._db.run(f"DELETE FROM {table} WHERE message_id = ?", message_id)


class Verdicts(Tables):
    def add(self, verdict: Verdict) -> None:
        """It takes the place of its author's earlier verdict on the same question."""
        row = asdict(verdict)
        quotes = row.pop("quotes")
        same = ["message_id", "assistant_name", "asker_name", "question_text", "author"]
        with self._db.transaction():
            where = " AND ".join(f"{name} = ?" for name in same)
            for old in self._db.column(f"SELECT id FROM verdicts WHERE {where}", *(row[name] for name in same)):
                self.withdraw(old)
            [id] = self._db.ids("verdict")
            self._db.insert("verdicts", [row | {"id": id, "time": now(), "withdrawn": None}])
            rows = [
                {"verdict_id": id, "message_id": holder, "place": place, "text": text}
                for place, (holder, text) in enumerate(quotes)
            ]
            self._db.insert("verdict_quotes", rows)

    def withdraw(self, id: int) -> None:
        """The row stays for the releases that hold it."""
        self._db.run("UPDATE verdicts SET withdrawn = ? WHERE id = ? AND withdrawn IS NULL", now(), id)

    def of(self, conversation_ids: Iterable[int] | None, at: str = "") -> list[Verdict]:
        """Those asked in these conversations, oldest first, as they stand now or stood at that time."""
        quotes = defaultdict(list)
        messages = f"SELECT id FROM messages WHERE {among('conversation_id', conversation_ids)}"
        with self._db.lock:
            for id, message, _, text in self._db.run("SELECT * FROM verdict_quotes ORDER BY place"):
                quotes[id].append((message, text))
            rows = self._db.run(
                f"""SELECT * EXCLUDE (withdrawn) FROM verdicts
                    WHERE message_id IN ({messages}) AND time <= $1 AND coalesce(withdrawn > $1, true) ORDER BY id""",
                at or "9999",
            )
        return [
            Verdict(
                message, assistant, asker, question, permitted, VerdictLabel(label), author, time, id, tuple(quotes[id])
            )
            for id, message, assistant, asker, question, permitted, label, author, time in rows
        ]
