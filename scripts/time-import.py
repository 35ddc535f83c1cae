"""Time reading and storing an invented ChatGPT export: python scripts/time-import.py MEGABYTES"""

import json
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from inspector.formats import read_file
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace


def conversation(number: int) -> dict[str, object]:
    mapping = {}
    for turn in range(20):
        message = {
            "author": {"role": "assistant" if turn % 2 else "user"},
            "create_time": 1_700_000_000.5 + 60 * (20 * number + turn),
            "content": {"content_type": "text", "parts": [f"Turn {turn} of chat {number}, with ordinary words. " * 20]},
            "metadata": {"padding": "x" * 900},
        }
        mapping[str(turn)] = {"parent": str(turn - 1), "children": [str(turn + 1)], "message": message}
    return {"id": f"c{number}", "title": f"Chat {number}", "current_node": "19", "mapping": mapping}


with TemporaryDirectory() as folder, open_workspace(Path(folder, "workspace"), create=True) as workspace:
    path = Path(folder, "conversations.json")
    with path.open("w") as file:
        number = 0
        while file.tell() < int(sys.argv[1]) * 2**20:
            file.write(("," if number else "[") + json.dumps(conversation(number)))
            number += 1
        file.write("]")
    start = time.process_time()
    loaded = read_file(path)
    read = time.process_time()
    added = store(workspace, loaded.conversations, "me").added
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{added:,} messages: read {read - start:.1f} s, stored {time.process_time() - read:.1f} s, peak {peak} MB")
