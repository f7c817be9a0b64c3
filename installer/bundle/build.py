"""Builds the app for this system, and packs it into one file to hand out."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from bundle.folders import DIST, ICONS, LICENCES, RECIPES, STAGED, WORK
from bundle.icons import write_icons
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.models import install
from storyjudge_engine.places.gazetteer import load_index
from storyjudge_engine.places.sources import shipped_fingerprint

_APP = DIST / "Storyjudge"
# These carry many megabytes of symbols. Stripping everything would damage the libraries that wheels have relinked.
_UNSTRIPPED = ("_internal/libpython*", "_internal/*/lib-dynload/*.so", "_internal/rattler/*.so")


def stage_data(for_judges: bool) -> None:
    shutil.rmtree(STAGED, ignore_errors=True)
    if not for_judges:
        english = install("en").folder
        shutil.copytree(english, STAGED / "models" / english.name)
    load_index(WORK / "gazetteer")
    shutil.copytree(WORK / "gazetteer" / shipped_fingerprint(), STAGED / "gazetteer")


def freeze(for_judges: bool) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "ERROR"]
    places = ["--distpath", str(DIST), "--workpath", str(WORK / "pyinstaller")]
    recipe = [str(RECIPES / "storyjudge.spec"), *(["--", "--for-judges"] if for_judges else [])]
    # Modules that are left uncompressed pack smaller in the end, which matters most for the judge's app.
    settings = os.environ | ({"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"} if for_judges else {})
    subprocess.run([*command, *places, *recipe], cwd=RECIPES.parent, env=settings, check=True)
    if sys.platform == "linux":
        subprocess.run(["strip", *(file for pattern in _UNSTRIPPED for file in _APP.glob(pattern))], check=True)
    if sys.platform == "darwin":  # The folder is only a step to the app, and adding to the app breaks its signature.
        shutil.rmtree(_APP)
        _APP.mkdir()
        (DIST / "Storyjudge.app").rename(_APP / "Storyjudge.app")
    shutil.copytree(LICENCES, _APP / "licences")


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    member.mode, member.uid, member.gid, member.uname, member.gname = mode, 0, 0, "", ""
    return member


def find_nsis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")  # NSIS does not put itself on the path.
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    raise StoryjudgeError(f"The app is in {_APP}, but its installer needs NSIS 3. Install that, and build again.")


def write_installer(output: Path, for_judges: bool) -> Path:
    values: dict[str, object] = {
        "APP": _APP,
        "OUTPUT": output,
        "ICON": ICONS / "storyjudge.ico",
        "VERSION": version("storyjudge"),
    }
    values |= {"TITLE": "Storyjudge for judges", "FOR_JUDGES": 1} if for_judges else {"TITLE": "Storyjudge"}
    defined = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([find_nsis(), "-V2", *defined, str(RECIPES / "windows.nsi")], check=True)
    return output


def pack(for_judges: bool) -> Path:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    name = "Storyjudge-for-judges" if for_judges else "Storyjudge"
    stem = DIST / f"{name}-{version('storyjudge')}-{system}-{platform.machine().lower()}"
    if system == "windows":
        return write_installer(Path(f"{stem}-setup.exe"), for_judges)
    if system == "macos":
        image = f"{stem}.dmg"
        subprocess.run(["hdiutil", "create", "-ov", "-format", "UDZO", "-srcfolder", _APP, image], check=True)
        return Path(image)
    packed = Path(f"{stem}.tar.xz" if for_judges else f"{stem}.tar.gz")  # xz is smaller, but slow on the full app.
    with tarfile.open(packed, "w:xz") if for_judges else tarfile.open(packed, "w:gz", compresslevel=6) as archive:
        archive.add(_APP, _APP.name, filter=_for_anyone)
    return packed


def main(for_judges: bool) -> None:
    print("Building the app. This takes some minutes.", file=sys.stderr)
    try:
        stage_data(for_judges)
        write_icons(ICONS)
        freeze(for_judges)
        print(pack(for_judges))
    except (StoryjudgeError, subprocess.CalledProcessError) as error:
        sys.exit(f"The build did not finish. {error}")


if __name__ == "__main__":
    main("--for-judges" in sys.argv)
