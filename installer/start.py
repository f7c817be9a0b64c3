"""Set Storyjudge up in its own virtual environment, and run it. Needs only Python 3.11 or newer.

python installer/start.py               open the demo
python installer/start.py ARGUMENT...   run `storyjudge ARGUMENT...`
python installer/start.py test [...]    run the tests, headless; further arguments go to pytest
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

from system_libraries import MAP, WIDGETS, X11, advice, missing_libraries

INSTALLER = Path(__file__).resolve().parent
ROOT = INSTALLER.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*, for_tests: bool) -> None:
    """Skipped while the pins, the project and its folder are as they were at the last install."""
    pins = INSTALLER / "pins.txt"
    state = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = {extra: ENVIRONMENT / f"installed{extra}" for extra in ("", "[dev]")}
    wanted = "[dev]" if for_tests else ""
    if PYTHON.exists() and stamps[wanted].exists() and stamps[wanted].read_text() == state:
        return
    print("Installing Storyjudge. The first time takes a minute or two.", file=sys.stderr)
    try:
        if not any(ENVIRONMENT.glob("**/site-packages/pip")) or not PYTHON.exists():
            venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", str(pins), "--editable", f".{wanted}"]
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit("Installing failed, for the reason above. Run this again when it is put right.")
    for package in ("annotations", "desktop", "engine"):
        compileall.compile_dir(ROOT / package, quiet=2)
    for extra in {"", wanted}:
        stamps[extra].write_text(state)


def install_english() -> None:
    """Tried once for each environment, so that a laptop with no network is not held up at every start."""
    tried = ENVIRONMENT / "tried-english-model"
    if tried.exists():
        return
    command = [str(PYTHON), "-P", "-m", "storyjudge_cli", "models", "install", "en"]
    try:
        failed = bool(subprocess.run(command, timeout=120, check=False).returncode)
    except subprocess.TimeoutExpired:
        failed = True
    if failed:
        print("Carrying on without the English model. To try again: storyjudge models install en", file=sys.stderr)
    tried.touch()


def check_qt(*, on_screen: bool, install_them: bool = False) -> None:
    """Stop if the window could not open. Without the map's libraries, all but the map works."""
    needed = WIDGETS + X11 * (on_screen and not os.environ.get("WAYLAND_DISPLAY"))
    missing = missing_libraries(ENVIRONMENT, needed + MAP)
    if missing and install_them and (command := advice(missing)):
        print(f"Qt needs system libraries, so running: {command}", file=sys.stderr)
        subprocess.run(command, shell=True, stdout=sys.stderr, check=False)
        missing = missing_libraries(ENVIRONMENT, needed + MAP)
    if missing:
        fatal, command = missing_libraries(ENVIRONMENT, needed), advice(missing)
        how = f"Install them with:\n\n    {command}\n" if command else "Install them with your package manager."
        print(
            f"{'Qt' if fatal else 'The map'} needs these system libraries: {', '.join(missing)}. {how}", file=sys.stderr
        )
        if fatal:
            sys.exit(1)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install(for_tests=testing)
    if testing:
        # Root is a container or a CI machine, where nobody is there to run a command.
        check_qt(on_screen=False, install_them=hasattr(os, "geteuid") and os.geteuid() == 0)
        install_english()
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    arguments = arguments or ["demo"]
    if arguments[0] in ("demo", "open") and not {"--no-window", "--help"} & set(arguments):
        check_qt(on_screen=os.environ.get("QT_QPA_PLATFORM") != "offscreen")
        install_english()
    return subprocess.call([str(PYTHON), "-P", "-m", "storyjudge_cli", *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Storyjudge needs Python 3.11 or newer.")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
