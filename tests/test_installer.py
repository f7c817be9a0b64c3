import re
import runpy
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "installer/pins.txt").read_text(), re.MULTILINE))
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        assert wanted.specifier.contains(pins[canonicalize_name(wanted.name)])


def test_a_missing_library_is_named_by_its_debian_package():
    package = runpy.run_path(str(ROOT / "installer/system_libraries.py"))["debian_package"]
    libraries = ["libEGL.so.1", "libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libdbus-1.so.3", "libglib-2.0.so.0"]
    assert list(map(package, libraries)) == [
        "libegl1",
        "libxcb-cursor0",
        "libxkbcommon-x11-0",
        "libdbus-1-3",
        "libglib2.0-0",
    ]
