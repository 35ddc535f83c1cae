"""Serves the app: `python app.py` is `inspector serve`."""

import sys

from inspector.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
