"""Starts the command line, in an interpreter that is tuned for it."""

import gc
import os
import sys


def main() -> None:
    # Records are trees, which reference counts free, and modules live until the end. Hunting for
    # cycles among either is wasted work.
    gc.set_threshold(200_000, 20, 20)
    # A thread whose reply has come should send the next request soon, not after 5 ms of decoding.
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
