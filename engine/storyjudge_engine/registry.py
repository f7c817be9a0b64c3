"""Every installed detector, by name. Each is an entry point, as docs/plugins.md explains."""

import logging
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points

from storyjudge_engine.contract import Detector
from storyjudge_engine.errors import StoryjudgeError

GROUP = "storyjudge.detectors"

# Entry points have no order of their own. These are listed first, and all others after them by name.
_FIRST = ("stories", "posts", "events", "places", "boundaries", "lexicon", "bursts", "named-events")

_log = logging.getLogger(__name__)


class Registry(Mapping[str, Detector]):
    """Loads a detector when it is first asked for. One that cannot be loaded is left out, with a warning."""

    def __init__(self) -> None:
        self._loaded: dict[str, Detector] = {}
        self.failures: dict[str, str] = {}  # For each broken one that was tried, a sentence that says why.

    def __getitem__(self, name: str) -> Detector:
        if name not in self._loaded and name not in self.failures:
            point = self._points[name]
            try:
                self._loaded[name] = _load(point)
            except (Exception, SystemExit) as error:  # Another package's code may raise anything.
                self.failures[name] = (
                    f"The detector {name!r} cannot be loaded ({type(error).__name__}: {error}). "
                    f"Upgrade or uninstall the package {_package(point)}."
                )
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        for name in dict.fromkeys([*_FIRST, *sorted(self._points)]):
            is_known_to_fail = name in self.failures
            if name in self:
                yield name
            elif name in self.failures and not is_known_to_fail:
                _log.warning(self.failures[name])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @cached_property
    def _points(self) -> dict[str, EntryPoint]:
        points: dict[str, EntryPoint] = {}
        # Ours come first, so that a plug-in cannot change what a stored run's detector means.
        for point in sorted(entry_points(group=GROUP), key=lambda one: (_package(one) != "storyjudge", _package(one))):
            if (first := points.setdefault(point.name, point)) is not point:
                _log.warning(f"The detector {point.name!r} of {_package(point)} is ignored: {_package(first)} has one.")
        return points


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _load(point: EntryPoint) -> Detector:
    detector = point.load()
    if not isinstance(detector, Detector):
        raise TypeError(f"{point.value} is not a Detector")
    if detector.name != point.name:
        raise ValueError(f"{point.value} calls itself {detector.name!r}")
    return detector


DETECTORS = Registry()


def find_detector(name: str) -> Detector:
    if name in DETECTORS:
        return DETECTORS[name]
    if name in DETECTORS.failures:
        raise StoryjudgeError(DETECTORS.failures[name])
    raise StoryjudgeError(f"No detector is called {name!r}. Choose from: {', '.join(DETECTORS)}.")
