"""The rules together with somebody else's token-classification model, whose labels a map turns into types."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.errors import InputError, ModelError
from inspector.core.progress import Advance
from inspector.core.taxonomy import TYPES, Level
from inspector.core.text import is_word, well_formed
from inspector.core.words import Phrase
from inspector.detect import rules
from inspector.detect.default import TokenScore
from inspector.detect.merge import settle
from inspector.detect.tagger.network import best_device
from inspector.detect.tagger.tags import SpanClass

LABEL_MAP = "label_map.json"
_LONGEST_WINDOW = 512
# The labels of openai/privacy-filter, each as its nearest type.
_PRIVACY_FILTER = {
    "account_number": "Financial Account",
    "private_address": "Detailed Address",
    "private_date": "Specific Date of Birth",
    "private_email": "Email",
    "private_person": "Real Name",
    "private_phone": "Phone Number",
    "private_url": "Network Identifier",
    "secret": "Password",
}
_PREFIX = re.compile("^[BIESLU][-_]")


class _Token(NamedTuple):
    start: int
    end: int
    private: float
    kind: SpanClass
    begins: bool


class ClassifierDetector:
    """`folder` is what `save_pretrained` writes. No code in it is run, and nothing is downloaded."""

    threshold = 0.5

    def __init__(self, folder: Path, label_map: Path | None = None, name: str = "") -> None:
        self.name = f"default ({name or folder.name})"
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, **options)
            model, loading = AutoModelForTokenClassification.from_pretrained(
                folder, output_loading_info=True, **options
            )
        except Exception as error:  # Each architecture and file format raises errors of its own.
            raise ModelError(
                Phrase(
                    "{folder} cannot be loaded ({error}); save the model and its tokenizer there again.",
                    folder=folder,
                    error=type(error).__name__,
                )
            ) from error
        if loading["missing_keys"] or len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise ModelError(
                Phrase(
                    "{folder} lacks a trained classifier or its tokenizer; name a token-classification model.",
                    folder=folder,
                )
            )
        self._model = model.to(best_device()).eval()
        self._labels = [label for _, label in sorted(model.config.id2label.items())]
        self._kinds = _kinds(self._labels, label_map or folder / LABEL_MAP, required=bool(label_map))
        positions = getattr(model.config, "max_position_embeddings", _LONGEST_WINDOW) - 2
        self._window = min(self._tokenizer.model_max_length, positions, _LONGEST_WINDOW)
        self._lock = threading.Lock()

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings:
        return self.decide(conversation, self.candidates(conversation, advance))

    def candidates(
        self, conversation: Conversation, advance: Advance | None = None, floor: float = 0.1
    ) -> list[list[Span]]:
        found = rules.candidates(conversation)
        for message, spans in zip(conversation.messages, found, strict=True):
            tokens = self._read(message.content)
            sure = list(_spans(message.content, [token for token in tokens if token.private >= self.threshold]))
            doubtful = [token for token in tokens if floor <= token.private < self.threshold]
            spans += [*sure, *_spans(message.content, doubtful)]
            if advance:
                advance(1)
        return found

    def decide(
        self, conversation: Conversation, candidates: Sequence[Sequence[Span]], threshold: float | None = None
    ) -> Findings:
        lowest = self.threshold if threshold is None else threshold
        return settle(conversation, [[span for span in spans if span.score >= lowest] for spans in candidates])

    def tokens(self, text: str) -> list[TokenScore]:
        return [TokenScore(token.start, token.end, token.private, token.kind.type) for token in self._read(text)]

    def _read(self, text: str) -> list[_Token]:
        """Windows overlap, and a token takes the reading of the one in which it stands furthest from an edge."""
        with self._lock:  # Setting the window changes the tokenizer.
            windows = self._tokenizer(
                well_formed(text),
                max_length=self._window,
                stride=self._window // 4,
                truncation=True,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
            )
        columns = list(self._kinds)
        best: dict[tuple[int, int], tuple[int, _Token]] = {}
        for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
            if not ids:
                continue
            with torch.inference_mode():
                logits = self._model(input_ids=torch.tensor([ids], device=self._model.device)).logits[0]
            scores = logits.float().softmax(-1)[:, columns]
            rows = zip(offsets, scores.sum(-1).tolist(), scores.argmax(-1).tolist(), strict=True)
            for place, ((start, end), private, column) in enumerate(rows):
                start, depth = end - len(text[start:end].lstrip()), min(place, len(ids) - place)
                if start < end and depth >= best.get((start, end), (0,))[0]:
                    begins = self._labels[columns[column]][:2] in ("B-", "S-", "U-", "B_", "S_", "U_")
                    best[start, end] = depth, _Token(start, end, private, self._kinds[columns[column]], begins)
        return sorted(token for _, token in best.values())


def _spans(text: str, tokens: Sequence[_Token]) -> Iterator[Span]:
    """Join neighbouring tokens of one kind, and widen the result to whole words."""
    groups: list[list[_Token]] = []
    for token in tokens:
        last = groups[-1][-1] if groups else None
        beside = last and last.kind == token.kind and not text[last.end : token.start].strip()
        if beside and not (token.begins and is_word(text, token.start, token.start)):
            groups[-1].append(token)
        else:
            groups.append([token])
    for group in groups:
        start, end = group[0].start, group[-1].end
        while not is_word(text, start, start):
            start -= 1
        while not is_word(text, end, end):
            end += 1
        score = round(fmean(token.private for token in group), 4)
        yield Span(start, end, *group[0].kind, score, "tagger", "The token-classification model marked it.")


def _kinds(labels: Sequence[str], path: Path, required: bool) -> dict[int, SpanClass]:
    """What each private label stands for, by its number. None is left out unless the map says so."""
    example = '{"PER": "Real Name", "PET": ["Pet", "PL2"], "MISC": null}'
    try:
        given = json.loads(path.read_text(encoding="utf-8-sig")) if required or path.exists() else {}
        meanings: dict[str, Any] = {"O": None} | {name: name for name in TYPES} | _PRIVACY_FILTER | given
        names = [label if label in meanings else _PREFIX.sub("", label) for label in labels]
        if unknown := sorted(set(names) - meanings.keys()):
            raise ModelError(
                Phrase(
                    "{path} gives no type for the model's labels {names}; write it as {example}.",
                    path=path,
                    names=", ".join(unknown),
                    example=example,
                )
            )
        kinds = {number: _kind(meanings[name]) for number, name in enumerate(names) if meanings[name] is not None}
    except OSError as error:
        raise InputError(Phrase("{path}: {why}; check the path.", path=path, why=str(error.strerror).lower())) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            Phrase("{path} is not a map from labels to known types; write it as {example}.", path=path, example=example)
        ) from None
    if not kinds:
        raise InputError(
            Phrase("{path} leaves the model nothing to find; give a type to at least one label.", path=path)
        )
    return kinds


def _kind(meaning: str | list[str]) -> SpanClass:
    if isinstance(meaning, str):
        return SpanClass(meaning, TYPES[meaning].level)
    type, level = meaning
    return SpanClass(str(type), Level.parse(level))
