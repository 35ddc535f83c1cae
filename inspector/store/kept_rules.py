"""Disclosure rules whose sentence was forgotten."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from inspector.disclosure.kept import Kept, KeptRule, Part
from inspector.memory.graph import Quote
from inspector.store.database import Tables, among

# A sample's rules follow it when it is adopted.
_RULES_OF = """FROM kept_rules k LEFT JOIN conversations c ON c.id = k.conversation
               WHERE k.owner_id = $1 AND coalesce(c.sample, k.sample) = $2"""
_SPENT_OF = """FROM spent_sentences WHERE message_id IN (
                   SELECT m.id FROM messages m JOIN conversations c ON c.id = m.conversation_id
                   WHERE c.owner_id = $1 AND c.sample = $2)"""


class KeptRules(Tables):
    def of(self, owner_id: int, sample: bool) -> Kept:
        """What is kept in one owner's samples, or in their other conversations."""
        places: defaultdict[int, list[tuple[Part, Quote]]] = defaultdict(list)
        with self._db.lock:
            rows = self._db.run(
                f"SELECT k.* EXCLUDE (owner_id, sample) {_RULES_OF} ORDER BY follows, k.id", owner_id, sample
            )
            where = among("rule_id", (row[0] for row in rows))
            for id, part, *place in self._db.run(f"SELECT * FROM kept_rule_places WHERE {where} ORDER BY ALL"):
                places[id].append((part, Quote(*place)))
            spent = self._db.run(f"SELECT * {_SPENT_OF} ORDER BY ALL", owner_id, sample)
        rules = tuple(
            KeptRule(
                id=id,
                conversation=conversation,
                follows=follows,
                request=request,
                kind=kind,
                extent=extent,
                topics=tuple(topics),
                giver=giver,
                who=tuple(who),
                aliases=tuple(aliases),
                matters=tuple(matters),
                roles=tuple(roles.splitlines()),
                places=tuple(places[id]),
            )
            for id, conversation, follows, request, kind, extent, topics, giver, who, aliases, matters, roles in rows
        )
        return Kept(rules, tuple(Quote(*row) for row in spent))

    def put(self, owner_id: int, sample: bool, kept: Kept) -> None:
        """It takes the place of all that was kept there. A rule without an id gets one."""
        with self._db.transaction():
            self.remove(self._db.column(f"SELECT k.id {_RULES_OF}", owner_id, sample))
            self._db.run(f"DELETE {_SPENT_OF}", owner_id, sample)
            self._db.insert("spent_sentences", [place._asdict() for place in kept.spent])
            for rule in kept.rules:
                id = rule.id or self._db.ids("kept rule")[0]
                row = {name: value for name, value in asdict(rule).items() if name not in ("roles", "places")}
                row |= {"id": id, "owner_id": owner_id, "sample": sample, "roles_text": "\n".join(rule.roles)}
                self._db.insert("kept_rules", [row])
                places = [{"rule_id": id, "part": part, **place._asdict()} for part, place in rule.places]
                self._db.insert("kept_rule_places", places)

    def remove(self, ids: Iterable[int]) -> None:
        ids = list(ids)
        with self._db.transaction():
            self._db.run(f"DELETE FROM kept_rule_places WHERE {among('rule_id', ids)}")
            self._db.run(f"DELETE FROM kept_rules WHERE {among('id', ids)}")

    def remove_owners(self, owner_ids: Iterable[int]) -> None:
        self.remove(self._db.column(f"SELECT id FROM kept_rules WHERE {among('owner_id', owner_ids)}"))

    def owners(self) -> set[int]:
        """Those in whose memory a rule is kept, or a sentence is spent."""
        return set(
            self._db.column(
                """SELECT owner_id FROM kept_rules UNION SELECT owner_id FROM conversations WHERE id IN (
                       SELECT conversation_id FROM messages WHERE id IN (SELECT message_id FROM spent_sentences))"""
            )
        )

    def astray(self) -> int:
        """How many of the rules' places lie outside any message."""
        count: int = self._db.value(
            """SELECT count(*) FROM kept_rule_places p LEFT JOIN messages m ON m.id = p.message_id
               WHERE p."end" > coalesce(length(m.content), 0)"""
        )
        return count

    def count(self, request: int) -> int:
        """How many rules that request kept."""
        count: int = self._db.value("SELECT count(*) FROM kept_rules WHERE request = ?", request)
        return count
