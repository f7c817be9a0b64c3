"""Every installed detector, by name. Each is an entry point, as docs/plugins.md explains."""

from importlib.metadata import EntryPoint

from storyjudge_engine.contract import Detector
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.plugins import Registry

GROUP = "storyjudge.detectors"

# Entry points have no order of their own. These are listed first, and all others after them by name.
_FIRST = ("stories", "posts", "events", "places", "boundaries", "lexicon", "patterns", "bursts", "named-events")


def _load(point: EntryPoint) -> Detector:
    detector = point.load()
    if not isinstance(detector, Detector):
        raise TypeError(f"{point.value} is not a Detector")
    if detector.name != point.name:
        raise ValueError(f"{point.value} calls itself {detector.name!r}")
    return detector


DETECTORS = Registry(GROUP, "detector", _load, _FIRST)


def find_detector(name: str) -> Detector:
    if name in DETECTORS:
        return DETECTORS[name]
    if name in DETECTORS.failures:
        raise StoryjudgeError(DETECTORS.failures[name])
    raise StoryjudgeError(f"No detector is called {name!r}. Choose from: {', '.join(DETECTORS)}.")
