"""Where the frozen program starts."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()
    # The loader has read this already. A mail client or browser that we open must not get our libraries.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

    from desktop.cli.main import main
    from engine.admin.machine import missing_instructions

    # On an older processor llama.cpp would crash with no message; the doctor names the cause.
    main(["doctor"] if missing_instructions() and sys.argv[1:2] != ["doctor"] else None)
