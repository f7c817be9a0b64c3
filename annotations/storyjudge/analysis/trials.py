"""Running one detector with many settings, on as many workers as pays."""

import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from statistics import fmean
from typing import Any

from storyjudge.runs.detecting import Detection
from storyjudge_engine.contract import Context, MemoryCache, Settings
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.registry import find_detector

_MOST_ARTICLES_COPIED = 200_000  # To each process on this machine.
_STARTING_SECONDS = 1.0


class _TrialRunner:
    """All that a worker needs to run a trial without the project. It keeps its features from trial to trial."""

    def __init__(
        self, detector: str, articles: list[Article], cached: Mapping[str, bytes], keywords: dict[str, list[str]]
    ) -> None:
        self._detector, self._articles, self._cache = detector, articles, MemoryCache()
        self._memory: dict[str, Any] = {}
        self._keywords = keywords
        self._cache.put(cached)

    def __call__(self, trial: tuple[Settings, Mapping[str, Sequence[Candidate]]]) -> list[Candidate]:
        settings, named = trial
        context = Context(
            named=named, memory=self._memory, cache=self._cache, workers=Workers(most=1), keywords=self._keywords
        )
        return find_detector(self._detector).detect(self._articles, settings, context)


class Trials:
    """The first trial runs here, so that its linguistic analysis is done once, and kept in the project."""

    def __init__(self, detection: Detection, planned: int, progress: Progress) -> None:
        self._detection, self._planned, self._progress = detection, planned, progress
        self._done, self._seconds = 0, list[float]()

    def run(self, trials: Sequence[Settings]) -> Generator[list[Candidate], None, None]:
        for at, settings in enumerate(trials):
            if self._pays_to_spread(len(trials) - at):
                yield from self._spread(trials[at:])
                return
            began = time.perf_counter()
            found = self._detection.find(settings, self._tick)
            self._seconds.append(time.perf_counter() - began)
            self._done += 1
            yield found

    def _tick(self, *_: object) -> None:
        self._progress(f"Trial {self._done + 1} of {self._planned}", self._done, self._planned)

    def _estimate(self, count: int) -> float:
        return count * fmean(self._seconds[1:] or self._seconds)

    def _pays_to_spread(self, count: int) -> bool:
        """Later trials reuse the first one's features, which each worker would have to make again."""
        workers = self._detection.workers
        if workers.scheduler:
            return bool(self._seconds)
        if len(self._seconds) < 2 or len(self._detection.articles) > _MOST_ARTICLES_COPIED:
            return False
        seconds = self._estimate(count)
        saved = seconds * (1 - 1 / min(count, workers.processes_for(seconds)))
        return saved > max(0, self._seconds[0] - self._estimate(1)) + _STARTING_SECONDS

    def _spread(self, trials: Sequence[Settings]) -> Generator[list[Candidate], None, None]:
        detection = self._detection
        kit = _TrialRunner(
            detection.detector.name, list(detection.articles), detection.cache.used(), detection.keywords
        )
        jobs = ((detection.pinned(settings), detection.named(settings)) for settings in trials)
        with closing(detection.workers.map(kit, jobs, self._tick, self._estimate(len(trials)))) as results:
            for found in results:
                self._done += 1
                yield found
