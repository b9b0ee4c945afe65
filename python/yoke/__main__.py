"""The `yoke` command, which the package carries as a program of its own."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / "yoke", ["yoke", *sys.argv[1:]])


if __name__ == "__main__":
    main()
