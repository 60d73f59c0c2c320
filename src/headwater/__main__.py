"""Starts the command line, in an interpreter that is tuned for it."""

import gc
import os
import sys


def main() -> None:
    # Records are trees, which reference counts free, and modules live until the end. Hunting for
    # cycles among either is wasted work.
    gc.set_threshold(200_000, 20, 20)
    # A request needs the interpreter back after each read from its socket, while its connection
    # stands idle. By default it would wait 5 ms each time for a thread that is decoding.
    sys.setswitchinterval(0.001)
    # Spares a second search of all installed packages. And a plugin would be shown every secret.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    try:
        from headwater import cli

        cli.main()
    except KeyboardInterrupt:  # during the imports; later, the commands take it
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # spares the exit its collections


if __name__ == "__main__":
    main()
