"""The `onfloor` command."""

import signal
import sys

from onfloor import _native


def main() -> int:
    # Ctrl-C terminates the process immediately, as it does the binary. Store writes are atomic.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["onfloor", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
