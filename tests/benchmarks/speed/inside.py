"""The process in which one call of the Python API, or one visit to the window, is timed."""

import json
import sys
import time

PROJECT = "p.storyjudge"


def main(interface, name, cancel_after=None):
    from features import FEATURES

    if interface == "python":
        began = time.perf_counter()
        from storyjudge import Project

        with Project(PROJECT) as project:
            FEATURES[name].call(project)
        return {"seconds": time.perf_counter() - began}

    from user import in_window

    if interface == "responding":
        import responding

        return in_window(PROJECT, getattr(responding, name))
    if cancel_after:
        return in_window(PROJECT, lambda user: user.cancelled(FEATURES[name].window(user), float(cancel_after)))
    return in_window(PROJECT, lambda user: user.timed(FEATURES[name].window(user)))


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
