"""The `maxprofit` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handlers would hold Ctrl-C back until the command is done. One that was ignored stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["maxprofit", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
