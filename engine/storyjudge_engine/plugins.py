"""What installed packages offer through a group of entry points, ours among them."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Registry(Mapping[str, T]):
    """Loads an entry when it is first asked for. One that cannot be loaded is left out, with a warning."""

    def __init__(self, group: str, noun: str, load: Callable[[EntryPoint], T], first: Sequence[str]) -> None:
        self._group, self._noun, self._load, self._first = group, noun, load, first
        self._loaded: dict[str, T] = {}
        self.failures: dict[str, str] = {}  # For each broken one that was tried, a sentence that says why.

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded and name not in self.failures:
            point = self._points[name]
            try:
                self._loaded[name] = self._load(point)
            except (Exception, SystemExit) as error:  # Another package's code may raise anything.
                self.failures[name] = (
                    f"The {self._noun} {name!r} cannot be loaded ({type(error).__name__}: {error}). "
                    f"Upgrade or uninstall the package {_package(point)}."
                )
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        for name in dict.fromkeys([*self._first, *sorted(self._points)]):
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
        found = entry_points(group=self._group)
        for point in sorted(found, key=lambda one: (_package(one) != "storyjudge", _package(one))):
            if (first := points.setdefault(point.name, point)) is not point:
                ignored = f"The {self._noun} {point.name!r} of {_package(point)} is ignored"
                _log.warning(f"{ignored}: {_package(first)} has one.")
        return points


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
