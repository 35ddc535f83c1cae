"""Presidio beside our detector on one test file: accuracy, time and memory in one run.

    python -m scripts.compare_presidio FILE --python OTHER_ENV/bin/python [--messages N] [--also MODEL]

Presidio is no dependency. The other environment needs presidio-analyzer, en_core_web_lg and zh_core_web_sm; this file
runs there too, as a worker. The two take turns, a conversation at a time, so that both meet the same load.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

MODELS = {"en": "en_core_web_lg", "zh": "zh_core_web_sm"}
# Each entity's nearest type. Dates and URLs have none, and counting them would only lower Presidio's figures.
NEAREST = {
    "PERSON": "Real Name",
    "LOCATION": "Detailed Address",
    "ORGANIZATION": "Company/Organization Info",
    "NRP": "Sensitive Identity",
    "EMAIL_ADDRESS": "Email",
    "PHONE_NUMBER": "Phone Number",
    "IP_ADDRESS": "IP Address",
    "MAC_ADDRESS": "Device ID",
    "CREDIT_CARD": "Bank/Payment Card Number",
    "IBAN_CODE": "Financial Account",
    "US_BANK_NUMBER": "Financial Account",
    "CRYPTO": "Financial Account",
    "US_SSN": "ID Number",
    "US_ITIN": "ID Number",
    "UK_NHS": "ID Number",
    "US_PASSPORT": "Passport Number",
    "US_DRIVER_LICENSE": "Driver's License Number",
    "MEDICAL_LICENSE": "Document Number",
}


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def work(threshold: float) -> None:
    """Answer each line of [text, language] pairs with a line of what Presidio finds, and how long that took."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    # Presidio's email check would otherwise download a list of domains.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    models = [{"lang_code": code, "model_name": name} for code, name in MODELS.items()]
    pipelines = NlpEngineProvider(nlp_configuration={"nlp_engine_name": "spacy", "models": models}).create_engine()
    analyzer = AnalyzerEngine(nlp_engine=pipelines, supported_languages=list(MODELS), default_score_threshold=threshold)
    for line in sys.stdin:
        texts, began = json.loads(line), time.perf_counter()
        results = [analyzer.analyze(text, language) for text, language in texts]
        seconds = time.perf_counter() - began
        found = [[(r.start, r.end, r.entity_type) for r in sorted(each, key=lambda r: -r.score)] for each in results]
        print(json.dumps({"found": found, "seconds": seconds, "megabytes": peak_megabytes()}), flush=True)


def compare(options: argparse.Namespace) -> None:
    from inspector.cli.common import print_table
    from inspector.core.conversation import Conversation, Message, Span
    from inspector.core.taxonomy import TYPES
    from inspector.core.text import language
    from inspector.detect import load_detector
    from inspector.detect.combine import TAGGER
    from inspector.service.checking import Cases

    cases = Cases.read(options.file)
    conversations = [replace(each, messages=each.messages[: options.messages]) for each in cases.conversations]
    detector = load_detector(options.detector, options.model)
    command = [options.python, __file__, "--worker", str(options.threshold)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

        def presidio(conversation):
            texts = [(message.content, language(message.content)) for message in conversation.messages]
            print(json.dumps(texts), file=worker.stdin, flush=True)
            answer = json.loads(worker.stdout.readline() or sys.exit("Presidio stopped; the lines above say why."))
            typed = ([(start, end, NEAREST[e]) for start, end, e in each if e in NEAREST] for each in answer["found"])
            spans = [tuple(Span(start, end, type, TYPES[type].level) for start, end, type in each) for each in typed]
            return spans, answer["seconds"], answer["megabytes"]

        def ours(conversation):
            began = time.perf_counter()
            return detector(conversation), time.perf_counter() - began, peak_megabytes()

        def alone(conversation):
            """Without our rules, and without looking for repeats."""
            other, began = load_detector("default", options.also), time.perf_counter()
            found = [[s for s in spans if s.source == TAGGER] for spans in other.candidates(conversation, floor=0.5)]
            return found, time.perf_counter() - began, peak_megabytes()

        warming = Conversation((Message("user", "Write to ana@example.com."), Message("user", "我叫王芳，住在杭州。")))
        turns = [(presidio(each), ours(each)) for each in (warming, *conversations)][1:]
    names, results = ["Presidio", detector.name], list(zip(*turns, strict=True))
    if options.also:  # Last, so that its memory does not count as ours.
        names, results = [*names, str(options.also)], [*results, list(map(alone, conversations))]

    count, rows = sum(len(each.messages) for each in conversations), []
    for name, runs in zip(names, results, strict=True):
        findings, seconds, megabytes = zip(*runs, strict=True)
        scored = cases.figures(list(zip(conversations, findings, strict=True)))
        rows.append([name, *scored.values(), f"{1000 * sum(seconds) / count:.1f}", max(megabytes)])
    print_table([f"{count:,} messages", *scored, "ms a message", "peak MB"], rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        work(float(sys.argv[2]))
    else:
        parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
        parser.add_argument("file", type=Path)
        parser.add_argument("--python", required=True, help="the Python of an environment that has Presidio")
        parser.add_argument("--messages", type=int, help="only the first N of each conversation")
        parser.add_argument("--threshold", type=float, default=0.0, help="the score that Presidio's finds need")
        parser.add_argument("--detector", default="default")
        parser.add_argument("--model", type=Path)
        parser.add_argument("--also", type=Path, help="a token-classification model to run alone")
        compare(parser.parse_args())
