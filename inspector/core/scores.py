"""The detection figures of MemPrivacy-Bench, as docs/figures.md defines them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from statistics import fmean

from inspector.core.conversation import Conversation, Findings, Item, Span
from inspector.core.taxonomy import Level

Pair = tuple[Conversation, Findings]
"""A labelled conversation, and what a detector found in it."""

# Mistaking a type for another of its family earns half the credit.
_FAMILIES = [
    {"Real Name", "Third-Party Identifiable Info", "Relationship Info", "Minor Information"},
    {"Identity Background", "Job Title/Rank", "School", "Company/Organization Info",
     "Employer/Company Name", "Company Name"},
    {"Specific Age", "Specific Date of Birth", "Gender"},
    {"Detailed Address", "Work Address", "Zip Code", "Precise Location"},
    {"Itinerary/Trajectory", "Accommodation Records"},
    {"Network Identifier", "IP Address", "Internal IP", "Device ID", "Intranet Entry Point"},
    {"ID Number", "Passport Number", "Driver's License Number", "Document Number",
     "License Plate", "Vehicle Information"},
    {"Financial Account", "Bank/Payment Card Number"},
    {"Transaction Record", "Debt/Loan Info", "Assets/Income", "Assets/Net Worth", "Income", "Credit Score"},
    {"Medical Health", "Medical Record"},
    {"Sensitive Identity", "Religious Beliefs", "Political Views/Stance"},
    {"Verification Code", "Backup Code", "Recovery Code", "Payment Security Code", "PIN"},
    {"Password", "Security Question", "Security Question Answer"},
    {"Token", "Session Token", "Key", "Private Key", "Database Connection String"},
    {"Business Secret", "Project/Task ID", "Project Code", "Classified Information"},
]  # fmt: skip
_RELATED = {type: family for family in _FAMILIES for type in family}

# Phrases have no single right boundary, so sharing words with one earns part of the credit.
_PHRASES = {
    "Accommodation Records", "Communication Content", "Company/Organization Info", "Debt/Loan Info",
    "Itinerary/Trajectory", "Judicial Record", "Medical Health", "Medical Record", "Minor Information",
    "Political Views/Stance", "Relationship Info", "Sensitive Identity", "Transaction Record", "Vulnerability Details",
}  # fmt: skip
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\u3040-\u30ff\u4e00-\u9fff\s]+")


def items(content: str, spans: Iterable[Span], unplaced: Iterable[Item] = ()) -> list[Item]:
    """What is scored of a message's labels: each distinct text above PL1, once."""
    listed = [*(Item(span.text(content), span.type, span.level) for span in spans), *unplaced]
    # The order, by last occurrence, is the benchmark scorer's. It decides between matches of equal credit.
    return list({item.text: item for item in reversed(listed) if item.level > Level.PL1}.values())[::-1]


def _text_credit(found: Item, gold: Item) -> float:
    if not found.text.strip():
        return 0.0
    if found.text == gold.text or gold.type not in _PHRASES:
        return float(found.text == gold.text)
    ours, theirs = _WORD.findall(found.text), _WORD.findall(gold.text)
    return 2 * SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match().size / len(ours + theirs)


def message_f1(found: Sequence[Item], gold: Sequence[Item]) -> tuple[float, float]:
    """One message's F1 with the text, level and type credits multiplied, and with them averaged."""
    if not found and not gold:
        return 1.0, 1.0
    credits = {(ours, theirs): _text_credit(ours, theirs) for ours in found for theirs in gold}
    free_found, free_gold = set(found), set(gold)
    product = mean = 0.0
    for ours, theirs in sorted(credits, key=credits.__getitem__, reverse=True):
        if ours in free_found and theirs in free_gold:
            free_found.remove(ours)
            free_gold.remove(theirs)
            text, level = credits[ours, theirs], float(ours.level == theirs.level)
            type = 1.0 if ours.type == theirs.type else 0.5 * (ours.type in _RELATED.get(theirs.type, ()))
            product += text * level * type
            mean += (text + level + type) / 3
    half = (len(found) + len(gold)) / 2
    return product / half, mean / half


def letters(content: str, among: Iterable[Item]) -> set[int]:
    """Where the letters and digits of every occurrence of the items are."""
    matches = (match for item in among for match in re.finditer(re.escape(item.text), content))
    return {place for match in matches for place in range(*match.span()) if content[place].isalnum()}


def figures(pairs: Iterable[Pair]) -> dict[str, float]:
    """The five figures in percent, over the labelled messages. A message that was not analysed has nothing found."""
    scores: list[tuple[float, float]] = []
    secrets: defaultdict[tuple[int, str], list[bool]] = defaultdict(list)
    private = hidden = rightly = 0
    for number, (conversation, findings) in enumerate(pairs):
        for message, spans in zip(conversation.messages, findings, strict=True):
            if message.labels is None:
                continue
            content = message.content
            gold, found = items(content, message.labels, message.unplaced), items(content, spans or ())
            if message.role == "user":
                scores.append(message_f1(found, gold))
            wanted, covered = letters(content, gold), letters(content, found)
            private += len(wanted)
            hidden += len(covered)
            rightly += len(wanted & covered)
            for item in gold:
                if item.level is Level.PL4 and (secret := letters(content, [item])):
                    secrets[number, item.text].append(secret <= covered)
    shares = {
        "f1_product": fmean([product for product, _ in scores] or [0]),
        "f1_mean": fmean([mean for _, mean in scores] or [0]),
        "hidden": rightly / (private or 1),
        "mask_precision": rightly / (hidden or 1),
        "pl4_hidden": fmean([fmean(outcomes) for outcomes in secrets.values()] or [0]),
    }
    return {name: round(100 * share, 1) for name, share in shares.items()}
