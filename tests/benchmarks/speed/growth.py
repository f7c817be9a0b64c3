"""Each feature through each interface, at a tenth of its usual size, at that size, and at ten times it."""

import shutil

from features import FEATURES
from materials import MATERIALS, PROJECT, prepare, project_command
from measuring import inside, print_heading, print_row, shown

from storyjudge import Project

_WORTH_CANCELLING_SECONDS = 1.0


def fresh_copy(data, root, feature, count):
    folder = root / "copy"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(prepare(data, root, feature.material, count), folder)
    if feature.from_nothing:
        (folder / PROJECT).unlink()
        Project(folder / PROJECT, create=True).close()
    return folder


def features(data, root, chosen=()):
    columns = "Feature", "Usual size", "A tenth", "Usual", "Ten times", "Peak MB", "Freeze", "Cancel"
    print_heading("Seconds as a command / in Python / in the window", *columns)
    for name, feature in FEATURES.items():
        if chosen and name.partition(",")[0] not in chosen:
            continue
        noun, usual = MATERIALS[feature.material]
        cells, freezes = [], []
        for count in (usual // 10, usual, usual * 10):
            runs = [project_command(feature.words, fresh_copy(data, root, feature, count))]
            runs += [inside(way, name, fresh_copy(data, root, feature, count)) for way in ("python", "window")]
            cells.append(" / ".join(f"{run['seconds']:.1f}" for run in runs))
            freezes.append(runs[2]["freeze"])
        cancel = None
        if (seconds := runs[2]["seconds"]) > _WORTH_CANCELLING_SECONDS:
            cancel = inside("window", name, fresh_copy(data, root, feature, count), seconds * 0.4).get("cancel")
        memory = " / ".join(f"{run['megabytes']:.0f}" for run in runs)
        print_row(name, f"{usual:,} {noun}", *cells, memory, shown(max(freezes)), shown(cancel))
