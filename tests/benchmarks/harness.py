"""What the benchmarks share: timing, varied inputs, and one way to print a result."""

import gzip
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import cycle, islice
from random import Random

from storyjudge import Article


def report(name, seconds, target=None, megabytes=None):
    shown = f"{seconds * 1000:.1f} ms" if seconds < 0.5 else f"{seconds:.2f} s"
    memory = f"{megabytes:,.0f} MB" if megabytes else ""
    print(f"{name:68}{shown:>10}{memory:>10}{f'   target {target}' if target else ''}", flush=True)


@contextmanager
def timed(name, target=None):
    began = time.perf_counter()
    yield
    report(name, time.perf_counter() - began, target)


# A child inherits its parent's peak memory, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.call([sys.executable, "-m", "storyjudge_cli", *sys.argv[1:]], stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def command(*words, name=None, target=None):
    """Run a whole command, and report its time and peak memory if it has a name."""
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *map(str, words)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{words[0]} failed: {done.stderr}")
    if name:
        seconds, kilobytes = map(float, done.stdout.split())
        report(name, seconds, target, kilobytes / 1024)


def percentile_95(samples):
    return sorted(samples)[int(len(samples) * 0.95)]


def varied_articles(path, count, seed=0):
    """`count` articles from a smaller file. Each repeat has its words respelt and its dates moved, so it is new."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        originals = [json.loads(line) for line in lines]
    random = Random(seed)
    for number, original in enumerate(islice(cycle(originals), count)):
        repeat = number // len(originals)
        if number % len(originals) == 0:
            respelling = str.maketrans("bcdfgklmp", "".join(random.sample("bcdfgklmp", 9))) if repeat else {}
        day = original["published"] and date.fromisoformat(original["published"][:10]) + timedelta(days=45 * repeat)
        title, text = ((original[part] or "").translate(respelling) for part in ("title", "text"))
        yield Article(
            f"{repeat}-{original['id']}",
            title,
            text,
            day and day.isoformat(),
            original["source"],
            original["url"],
            original["lang"],
        )
