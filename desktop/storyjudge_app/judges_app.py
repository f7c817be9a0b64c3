"""The judge's app: the window for packets alone, so that it can be built without the libraries of the rest."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from storyjudge import Project, StoryjudgeError
from storyjudge_app.launch import run_app
from storyjudge_app.registration.current import set_registered
from storyjudge_app.widgets.basics import button
from storyjudge_app.widgets.screen import empty_state
from storyjudge_app.window import Window


class JudgesWindow(Window):
    packets_only = True

    def open_project(self, path: Path, *, create: bool = False) -> bool:
        # The usual way of opening reports a file that is neither.
        with suppress(StoryjudgeError), Project(path) as found:
            if not found.packet_judge:
                advice = "Ask whoever leads the task for your packet, or install the full app."
                self.shell.fail(
                    StoryjudgeError(f"{path.name} is a whole project, and this app opens packets. {advice}")
                )
                return False
        return super().open_project(path)

    def close_project(self) -> None:
        super().close_project()
        advice = "Open the packet that you were sent, or drop it here. When you have finished, send the same file back."
        opener = button("Open a packet", self.browse, role="primary")
        welcome = empty_state("gavel", "Storyjudge for judges", advice, opener)
        self.pages.setCurrentIndex(self.pages.addWidget(welcome))
        opener.setFocus()

    def take_files(self, paths: Sequence[Path]) -> None:
        self.open_project(paths[0])


def main() -> None:
    given = sys.argv[1:]
    if given not in (["--register"], ["--unregister"]):
        sys.exit(run_app(Path(given[0]) if given else None, JudgesWindow))
    try:
        print(set_registered(given == ["--register"]), file=sys.stderr)
    except StoryjudgeError as error:
        sys.exit(str(error))
