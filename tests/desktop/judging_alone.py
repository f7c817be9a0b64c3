"""Opens packets in the judge's window, without the libraries that the judge's app lacks. Prints what each shows."""

import json
import sys
import time
from pathlib import Path

from bundle.left_out import LeftOutFinder


class Hiding(LeftOutFinder):
    def find_spec(self, fullname, path, target=None):
        if fullname != "spacy":  # The app has its folder, for the lists of words.
            super().find_spec(fullname, path, target)


sys.meta_path.insert(0, Hiding())  # In worker processes too.

if __name__ == "__main__":
    from PySide6.QtWidgets import QApplication

    from storyjudge_app.judges_app import JudgesWindow

    app, window, shown, troubles = QApplication(), JudgesWindow(), {}, []
    sys.excepthook = lambda _, error, __: troubles.append(repr(error))
    window.shell.said.connect(lambda message, is_trouble: is_trouble and troubles.append(message))
    window.show()
    for path in map(Path, sys.argv[1:]):
        window.open_project(path)
        for _ in range(3):  # A job's result may start another.
            app.processEvents()
            time.sleep(0.03)
            while window.shell.jobs.running:
                app.processEvents()
                time.sleep(0.01)
        screen = window.pages.currentWidget()
        shown[path.stem] = [type(getattr(screen, "cover", None) or screen).__name__, *troubles]
        troubles.clear()
    window.close()
    print(json.dumps(shown))
