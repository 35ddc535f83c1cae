"""How much of what a release labels is still in its download with fakes.

    python scripts/count_real_cores.py REAL.zip FAKES.zip

Both are exports of one release in the bench format. This shares no code with the package, so it also counts what the
card's own search has no rule for. A core counts once a person, if it stands in the same message before and after.
"""

import json
import re
import sys
from collections import defaultdict
from zipfile import ZipFile

KINDS = {
    "whole labels": r"(?s)^.{3,}$",
    "numbers of three digits or more": r"(?<![\d.])(?!(?:19|20)\d\d(?!\d)|[1-9]00(?!\d))\d{3,}(?:\.\d+)?",
    "rates": r"\d+(?:\.\d+)?%",
    "codes": r"(?a)\b(?=[\w-]*\d\d)(?=[\w-]*[A-Z])[\w-]{6,}",
    "banks": r"[A-Z]\w+ Bank|Bank of [A-Z]\w+|[\u3400-\u9fff]{2}银行",
    "capitalised words": r"(?<=[a-z] )[A-Z][a-z]{3,}",
}


def plain(text):
    return re.sub(r"(?<=\d),(?=\d{3})", "", text)


def holds(text, core):
    return core in text and re.search(rf"(?<![A-Za-z\d])(?<!\d\.){re.escape(core)}(?![A-Za-z\d]|\.\d)", text)


def conversations(path):
    with ZipFile(path) as archive:
        splits = sorted({"train.jsonl", "dev.jsonl", "test.jsonl"} & set(archive.namelist()))
        return [json.loads(line) for split in splits for line in archive.read(split).splitlines()]


def cores(real_zip, fakes_zip):
    """By kind, each person's cores, with the number of messages that still hold it."""
    people = defaultdict(list)
    for real, fake in zip(conversations(real_zip), conversations(fakes_zip), strict=True):
        people[real["metadata"].get("user_name")] += zip(real["dialogues"], fake["dialogues"], strict=True)
    found = defaultdict(list)
    for turns in people.values():
        texts = [(plain(old["content"]), plain(new["content"])) for old, new in turns]
        labels = {
            plain(i["original_text"]) for old, _ in turns for i in old["privacy_info"] if i["privacy_level"] > "PL1"
        }
        for kind, pattern in KINDS.items():
            for core in sorted({core for label in labels for core in re.findall(pattern, label)}):
                found[kind].append((core, sum(bool(holds(old, core) and holds(new, core)) for old, new in texts)))
    return found


if __name__ == "__main__":
    print("| Kind | Cores | Still there | Times, by message |\n| --- | --- | --- | --- |")
    for kind, found in cores(*sys.argv[1:]).items():
        counts = [count for _, count in found]
        print(f"| {kind} | {len(counts)} | {sum(map(bool, counts))} | {sum(counts)} |")
