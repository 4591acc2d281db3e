"""The `c4lab` command of a wheel."""

import os
import signal
import sys

from ._boards import core, on


def main(sides: str = "7x6", connect: int = 4) -> int:
    """The program calls this again if its words are for another board."""
    for number in (signal.SIGINT, signal.SIGPIPE):  # Python has taken these over
        signal.signal(number, signal.SIG_DFL)
    with on((sides, connect)):
        return core.run_program([os.fsencode(word) for word in sys.argv[1:]], main)


if __name__ == "__main__":
    sys.exit(main())
