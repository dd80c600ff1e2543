"""Runs workflows and activities: the same as `shopforge worker`."""

import sys

from apps.cli.main import main

if __name__ == "__main__":
    main(["worker", *sys.argv[1:]])
