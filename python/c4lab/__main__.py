"""The `c4lab` command of a wheel."""

import os
import signal
import sys

from . import _core


def main() -> int:
    for number in (signal.SIGINT, signal.SIGPIPE):  # Python has taken these over
        signal.signal(number, signal.SIG_DFL)
    return _core.run_program([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
