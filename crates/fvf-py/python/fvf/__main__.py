"""The fvf command."""

import sys

from . import _fvf


def main() -> int:
    """Runs the command on this process's arguments."""
    return _fvf.run_command(["fvf", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
