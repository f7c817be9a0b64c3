"""What each process of a bundled app does first."""

import multiprocessing
import os
import sys


def restore_library_path() -> None:
    """Programs that we start must load the system's libraries, and not ours."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So a worker sets the path up again for itself.


def prepare_process() -> None:
    # A windowed program on Windows has no streams.
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or sys.stdout
    if sys.platform == "linux":
        restore_library_path()
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # joblib's loky starts Python with -m, which a bundle cannot do.
    multiprocessing.freeze_support()  # A worker goes no further.
