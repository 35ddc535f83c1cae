"""`python app.py` is `inspector serve`, but on a Space or in the image it listens on every address."""

import os
import sys

from inspector.cli import main

if __name__ == "__main__":
    hosted = os.environ.get("SPACE_ID") or os.environ.get("INSPECTOR_HOSTED")
    public = [] if os.environ.get("INSPECTOR_USERS") or "--users" in " ".join(sys.argv) else ["--public"]
    main(["serve", *(["--host", "0.0.0.0", *public] if hosted else []), *sys.argv[1:]])
