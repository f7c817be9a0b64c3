"""How long a judge waits while another process does a long job on the same project."""

import shutil
import subprocess
import sys
import time
from statistics import median

from inputs import write_articles, write_judgments
from materials import PROJECT, corpus, prepare
from measuring import print_heading, print_row, shown

from storyjudge import Project

_KEY_SECONDS = 0.15


def _waits(path, *command):
    """The job's seconds, and each answer's, from the key to the next item's articles."""
    with Project(path) as project:
        session, waits = project.tasks.session("meanwhile", "Ana"), []
        session.go(0)
        began = time.perf_counter()
        words = [sys.executable, "-m", "storyjudge_cli", *map(str, command)]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as job:
            while job.poll() is None:
                time.sleep(_KEY_SECONDS)
                pressed = time.perf_counter()
                session.answer("Yes")
                session.go(session.position % session.total)
                session.articles()
                waits.append(time.perf_counter() - pressed)
        assert job.returncode == 0, command
    return time.perf_counter() - began, waits


def meanwhile(data, root):
    print_heading("Judging while a command works on the project", "Command", "Its time", "Answers", "Median", "Longest")
    folder = shutil.copytree(prepare(data, root, "team", 10_000), root / "meanwhile", dirs_exist_ok=True)
    path, headlines = folder / PROJECT, root / "meanwhile.jsonl"
    if not headlines.exists():
        write_articles(headlines, corpus(data / "headlines-rss").rows(780_000))
    judgments = write_judgments(folder / "judgments.csv", 200_000)
    with Project(path) as project:
        project.tasks.create("meanwhile", runs=["close"], judges=["Ana"], seed=0)
        backup = project.backups.copy("before restoring", lambda *_: None)
    jobs = {
        "`detect stories`, 10,000 headlines": ["detect", path, "stories", "--name", "run"],
        "`import`, 780,000 headlines": ["import", path, headlines],
        "`judgments import`, 200,000": ["judgments", "import", path, judgments, "--task", "crowd"],
        "`agreement` on them": ["agreement", path, "crowd"],
        "`articles export`": ["articles", "export", path, folder / "out.jsonl"],
        "`backups make`": ["backups", "make", path],
        "`backups restore`, to before the imports": ["backups", "restore", path, backup],
    }
    for name, command in jobs.items():
        seconds, waits = _waits(path, *command)
        print_row(name, shown(seconds), len(waits), shown(median(waits)), shown(max(waits)))
    shutil.rmtree(folder)
