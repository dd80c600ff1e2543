"""Starts a pack: the same as `shopforge start`."""

import sys

from apps.cli.main import main

if __name__ == "__main__":
    main(["start", *sys.argv[1:]])
