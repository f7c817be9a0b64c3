"""Runs the built app as an editor's laptop would: an ordinary user, no network, no Python, nothing to write to."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

NOBODY = 65534
# All that is on the path. A desktop has these.
DESKTOP_TOOLS = ("update-mime-database", "update-desktop-database", "gio", "desktop-file-validate")


class Laptop:
    def __init__(self, archive, folder):
        apps, tools = folder / "my apps é", folder / "bin"
        self.home, self.work, self.temporary = folder / "home", folder / "my work", folder / "tmp"
        for made in (apps, tools, self.home, self.work, self.temporary):
            made.mkdir()
        folder.chmod(0o755)
        subprocess.run(["tar", "--extract", "--file", archive, "--directory", apps], check=True)
        subprocess.run(["chmod", "-R", "a-w", apps], check=True)
        self.program = apps / "Storyjudge" / "storyjudge"
        for tool in DESKTOP_TOOLS:
            (tools / tool).symlink_to(shutil.which(tool) or sys.exit(f"This check needs {tool}."))
        self.environment = {
            "HOME": str(self.home),
            "PATH": str(tools),
            "TMPDIR": str(self.temporary),
            "LANG": "C.UTF-8",
        }
        user = ["--map-current-user"]
        if os.geteuid() == 0:
            user = [f"--setuid={NOBODY}", f"--setgid={NOBODY}"]
            for own in (self.home, self.work, self.temporary):
                os.chown(own, NOBODY, NOBODY)
        self._offline = [shutil.which("unshare"), "--net", *user]

    def start(self, *command, **environment):
        return subprocess.Popen(
            [*self._offline, *map(str, command)],
            cwd=self.work,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *command, fails=False):
        """What it prints, or its message if it is meant to fail. Counts its `workers`."""
        process, workers = self.start(*command), set()
        while True:
            workers |= workers_of(process.pid)
            with suppress(subprocess.TimeoutExpired):
                output, messages = process.communicate(timeout=0.1)
                break
        self.workers = len(workers)
        noisy = "Traceback" in messages or "Warning" in messages or "Something went wrong" in messages
        assert bool(process.returncode) == fails and not noisy, f"{command}\n{messages}"
        return messages if fails else output


def workers_of(pid):
    found = set()
    with suppress(OSError):  # It may have ended meanwhile.
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                if b"--multiprocessing-fork" in Path(f"/proc/{child}/cmdline").read_bytes():
                    found |= {child, *workers_of(child)}
    return found
