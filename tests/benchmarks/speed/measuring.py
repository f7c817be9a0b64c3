"""Timing a process of its own, with the memory of all that it starts."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

import psutil

HERE = Path(__file__).parent


def _megabytes(process):
    total = 0
    with suppress(psutil.Error):
        for one in (process, *process.children(recursive=True)):
            total += one.memory_info().rss
    return total / 2**20


def _children_cpu():
    times = os.times()
    return times.children_user + times.children_system


def cpu_so_far(process):
    """The processor seconds of a running process, and of all that it has started."""
    return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))


def measure(*words, folder=None):
    """Seconds from start to exit, `cpu` seconds and the peak in MB. A last line of JSON that it prints overrides."""
    with TemporaryFile() as output, TemporaryFile() as errors:
        began, cpu, peak = time.time(), _children_cpu(), 0
        process = subprocess.Popen(list(map(str, words)), stdout=output, stderr=errors, cwd=folder)
        watched, due = psutil.Process(process.pid), began
        while process.poll() is None:
            if time.time() >= due:
                peak, due = max(peak, _megabytes(watched)), time.time() + min(0.2, (time.time() - began) / 10)
            time.sleep(0.004)
        figures = {"began": began, "seconds": time.time() - began, "cpu": _children_cpu() - cpu, "megabytes": peak}
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, words))} failed: {errors.read().decode()}")
        last = output.read().strip().rpartition(b"\n")[2]
    return figures | (json.loads(last) if last.startswith(b'{"') else {})


def command(*words, folder=None):
    return measure(sys.executable, "-m", "storyjudge_cli", *words, folder=folder)


def inside(interface, name, folder, *more):
    """A feature through the Python API or the window, or a script of `responding`."""
    return measure(sys.executable, HERE / "inside.py", interface, name, *more, folder=folder)


def shown(seconds):
    if seconds is None:
        return ""
    return (
        f"{seconds * 1000:.0f} ms"
        if seconds < 0.095
        else f"{seconds:.{2 if seconds < 1 else 1 if seconds < 100 else 0}f} s"
    )


def spread(values, digits):
    """The median, and the range."""
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(title, *columns):
    print(f"\n## {title}\n")
    print_row(*columns)
    print(f"{'|---' * len(columns)}|")
