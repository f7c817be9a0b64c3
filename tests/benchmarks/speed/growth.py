"""Each feature through each interface, at a tenth of its usual size, at that size, and at ten times it."""

import shutil
from functools import partial

from features import FEATURES
from materials import MATERIALS, PROJECT, prepare, project_command
from measuring import inside, print_heading, print_row, shown, spread

from storyjudge import Project

_WORTH_CANCELLING_SECONDS = 1.0
_ROUNDS = 3
_HEAVY = ("import, articles", "import, headlines", "runs import", "tasks create", "packets write", "judgments import")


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


def commands(data, root):
    """By processor time, so this serves on a busy machine too."""
    print_heading("Every feature as a command", "Feature", "Size", "CPU seconds", "Peak MB")
    for name, feature in FEATURES.items():
        noun, usual = MATERIALS[feature.material]
        run = project_command(feature.words, fresh_copy(data, root, feature, usual))
        print_row(name, f"{usual:,} {noun}", f"{run['cpu']:.1f}", f"{run['megabytes']:,.0f}")


def heavy(data, root):
    def report(job, run_once):
        runs = [run_once() for _ in range(_ROUNDS)]
        print_row(
            job,
            *(spread([run[time] for run in runs], 1) for time in ("cpu", "seconds")),
            f"{max(run['megabytes'] for run in runs):,.0f}",
        )

    def as_command(feature, count):
        return project_command(feature.words, fresh_copy(data, root, feature, count))

    def queue():
        folder = fresh_copy(data, root, FEATURES["stories, articles"], 10_000)
        with Project(folder / PROJECT) as project:
            project.tasks.create("grouping", way="grouping", judges=["Ana"], seed=0)
        return inside("responding", "queue", folder)

    def importing():
        return inside("window", "judgments import", fresh_copy(data, root, FEATURES["judgments import"], 500_000))

    print_heading("Large jobs", "Job", "CPU seconds", "Seconds", "Peak MB")
    report("In the window, prepare the queue of 10,000 full articles", queue)
    report("In the window, import 500,000 judgments, measure agreement and count the disputes", importing)
    for name in _HEAVY:
        noun, usual = MATERIALS[FEATURES[name].material]
        report(f"{name.partition(',')[0]}, {usual * 10:,} {noun}", partial(as_command, FEATURES[name], usual * 10))
