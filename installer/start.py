"""Set Storyjudge up in its own virtual environment, and run it. Needs only Python 3.11 to 3.14.

python installer/start.py               open the demo
python installer/start.py ARGUMENT...   run `storyjudge ARGUMENT...`
python installer/start.py test [...]    run the tests, headless; further arguments go to pytest
python installer/start.py bundle        build the app for editors into dist/; with --for-judges, the judge's app
"""

from __future__ import annotations

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

from platforms import SUPPORTED, obstacle
from system_libraries import MAP, WIDGETS, X11, advice, missing_libraries

INSTALLER = Path(__file__).resolve().parent
ROOT = INSTALLER.parent
ENVIRONMENT = ROOT / ".venv"
BUILD_ENVIRONMENT = ROOT / "build" / "environment"  # Apart, so that nothing else that is installed can be bundled.


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


PYTHON = python_of(ENVIRONMENT)


def install(environment: Path, wanted: str) -> None:
    """Skipped while the pins, the project and its folder are as they were at the last install."""
    pins = INSTALLER / "pins.txt"
    state = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = {extra: environment / f"installed{extra}" for extra in ("", wanted)}
    python = python_of(environment)
    if python.exists() and stamps[wanted].exists() and stamps[wanted].read_text() == state:
        return
    print("Installing Storyjudge. The first time takes a minute or two.", file=sys.stderr)
    try:
        if not any(environment.glob("**/site-packages/pip")) or not python.exists():
            venv.create(environment, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    command = [str(python), "-m", "pip", "install", "--quiet", "--constraint", str(pins), "--editable", f".{wanted}"]
    command += ["--only-binary", ":all:"]  # A missing wheel is then an error at once, and not after a long compile.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit("Installing failed, for the reason above. Run this again when it is put right.")
    for package in ("annotations", "desktop", "engine"):
        compileall.compile_dir(ROOT / package, quiet=2)
    for stamp in stamps.values():
        stamp.write_text(state)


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
    uses_x11 = on_screen and not os.environ.get("WAYLAND_DISPLAY")
    needed = WIDGETS + X11 if uses_x11 else WIDGETS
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


def bundle(options: list[str]) -> int:
    install(BUILD_ENVIRONMENT, "[bundle]")
    # PyInstaller would leave out, with only a warning, each part of Qt that cannot load.
    if missing := missing_libraries(BUILD_ENVIRONMENT, WIDGETS + X11 + MAP):
        sys.exit(f"Building needs these system libraries: {', '.join(missing)}.\n{advice(missing) or ''}")
    return subprocess.call([str(python_of(BUILD_ENVIRONMENT)), "-m", "bundle.build", *options], cwd=INSTALLER)


def main(arguments: list[str]) -> int:
    if arguments in (["bundle"], ["bundle", "--for-judges"]):
        return bundle(arguments[1:])
    testing = arguments[:1] == ["test"]
    install(ENVIRONMENT, "[dev]" if testing else "")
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
    found = obstacle()
    if found:
        sys.exit(f"{SUPPORTED} {found}")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
