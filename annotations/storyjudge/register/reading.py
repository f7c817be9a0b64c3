"""The register's detector: which one it is, and how it reads new articles beside the known events."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from storyjudge.kinds.base import Kind
from storyjudge.model.selection import EVERYTHING, Selection
from storyjudge.register.attaching import by_story
from storyjudge.runs.detecting import Detection
from storyjudge.runs.workspace import Workspace
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge_engine.contract import Followed
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.registry import DETECTORS, find_detector


def usual_detector(store: Store, kind: Kind) -> str:
    """Empty for a scheme that no detector can fill yet."""
    if not kind.scheme:
        return next(detector.name for detector in DETECTORS.values() if detector.kind == kind.name)
    golds = CollectionStore(store, "gold").all()
    if any(gold.name == "lexicon" for gold in golds):
        return "patterns"
    return "fields" if any(gold.kind == kind for gold in golds) else ""


class Reader:
    def __init__(self, store: Store, kind: Kind, detector: str, values: Mapping[str, Any], progress: Progress) -> None:
        self._articles, self._kind, self._progress = ArticleStore(store), kind, progress
        self._detection = Detection(store, detector, EVERYTHING, Workspace(), Workers())
        self.detector, self.notes = self._detection.detector, list[str]()
        own = {}
        for setting, wanted in self.detector.references().items():
            if wanted.role == "run or gold" and values.get(setting):
                raise StoryjudgeError(f"The register cannot use the setting {setting}: no run knows tomorrow's news.")
            if wanted.role == "scheme":
                own[setting] = kind.name
            elif wanted.kind == self.detector.kind == "scheme" and not values.get(setting):
                golds = [gold.name for gold in CollectionStore(store, "gold").all() if gold.kind == kind]
                own[setting] = golds[-1] if golds else ""
        self._settings = self.detector.configure({**values, **own})
        if (finds := self._detection.kind(self._settings)) != kind:
            raise StoryjudgeError(f"{detector} finds {finds.plural}, and this is a register of {kind.plural}.")

    @property
    def least_score(self) -> float:
        return float(getattr(self._settings, "min_confidence", 0.0))

    def follow(self, new: Sequence[Article], known: Sequence[Candidate]) -> Followed:
        """The known events may be given with only some of their articles."""
        articles = self._with_articles_of(known, new)
        settings, context = self._detection.inputs_for(self._settings, self._progress)
        if follower := self.detector.follower():
            with self.detector.running():
                followed = follower.follow(articles, known, settings, context)
        else:
            found = self._kind.completed(self.detector.detect(new, settings, context))
            stories = find_detector("stories").detect(articles, context=context.inner()) if found else []
            story_of = {article: number for number, story in enumerate(stories) for article in story.article_ids}
            order = {article.id: article.time or 0 for article in new}
            found.sort(key=lambda record: order[record.article_ids[0]])
            followed = Followed(by_story(self._kind, known, found, story_of))
        self.notes += context.findings.get("notes", [])
        return followed

    def refilled(self, events: Sequence[Candidate]) -> list[Candidate]:
        """Each from all its articles. One in which the detector finds nothing stays as it is."""
        follower, readable = self.detector.follower(), [event for event in events if event.article_ids]
        if not follower or not readable:
            return list(events)
        settings, context = self._detection.inputs_for(self._settings, self._progress)
        with self.detector.running():
            filled = iter(follower.refill(self._with_articles_of(readable), readable, settings, context))
        again = [(next(filled) if event.article_ids else None) or event for event in events]
        return [replace(new, article_ids=old.article_ids) for new, old in zip(again, events, strict=True)]

    def _with_articles_of(self, events: Sequence[Candidate], new: Sequence[Article] = ()) -> list[Article]:
        ids = dict.fromkeys(article for event in events for article in event.article_ids)
        return [*self._articles.get(list(ids)), *new]


def selection_of(plan: Mapping[str, Any]) -> Selection:
    return Selection(**plan.get("selection", {}))
