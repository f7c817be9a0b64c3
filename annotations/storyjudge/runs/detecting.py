"""Running a detector on a project's articles."""

import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

from storyjudge.kinds import KINDS
from storyjudge.kinds.base import Kind
from storyjudge.model.provenance import Provenance, Role
from storyjudge.model.schemes import Scheme
from storyjudge.model.selection import Selection
from storyjudge.model.wording import choices
from storyjudge.runs.fitting import StoryFit
from storyjudge.runs.workspace import Workspace
from storyjudge.store.articles import ArticleStore
from storyjudge.store.cache import StoredCache
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.database import Store
from storyjudge.store.schemes import SchemeStore
from storyjudge.store.streaming import StreamedArticles
from storyjudge_engine.contract import ANY_SCHEME, Context, Names, Settings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.places import geonames
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.registry import find_detector


def is_of(kind: Kind, named: str) -> bool:
    """Whether it is the kind that a detector names."""
    return kind.scheme is not None if named == ANY_SCHEME else kind.name == named


def fitting_sources(store: Store, wanted: Names) -> list[Collection]:
    """What a setting may name. Of a run and a gold with one name, the run comes last, and wins."""
    if wanted.role == "scheme":
        return []
    roles: tuple[Role, ...] = ("gold", "run") if wanted.role == "run or gold" else (wanted.role,)
    return [found for role in roles for found in CollectionStore(store, role).all() if is_of(found.kind, wanted.kind)]


def setting_choices(store: Store, wanted: Names) -> list[str]:
    if wanted.role == "scheme":
        return [scheme.name for scheme in SchemeStore(store).all() if scheme.unit != "span"]
    return list(dict.fromkeys([*wanted.words, *(found.name for found in fitting_sources(store, wanted))]))


class Detection:
    """One detector on one selection of articles, to be run with any settings."""

    def __init__(
        self,
        store: Store,
        detector: str,
        selection: Selection,
        workspace: Workspace,
        workers: Workers,
        up_to_key: int | None = None,
    ) -> None:
        self._store, self._selection, self._workspace = store, selection, workspace
        self._last_key = up_to_key or ArticleStore(store).last_key()
        self.detector = find_detector(detector)
        self.workers, self.cache = workers, StoredCache(store)
        self._findings: dict[str, Any] = {}

    @cached_property
    def articles(self) -> Sequence[Article]:
        stored, workspace = ArticleStore(self._store), self._workspace
        keys = stored.keys(self._selection)
        keys = keys[: bisect_right(keys, self._last_key)]
        if workspace.identity != (identity := (self.detector.name, self._selection, self._last_key, len(keys))):
            workspace.identity, workspace.articles, workspace.memory = identity, [], {}
        articles: Sequence[Article]
        if self.detector.streams:
            articles = StreamedArticles(stored, keys)
        else:
            articles = workspace.articles = workspace.articles or stored.at(keys)
        if not articles:
            raise StoryjudgeError("No articles match." if self._last_key else "The project has no articles yet.")
        return articles

    @cached_property
    def keywords(self) -> dict[str, list[str]]:
        if not self.detector.reads_keywords:
            return {}
        return ArticleStore(self._store).keywords([article.id for article in self.articles])

    def _inputs(self, settings: Settings, progress: Progress) -> tuple[Sequence[Article], Any, Context]:
        pinned, context = self.inputs_for(settings, progress)
        progress("Loading articles")
        articles = self.articles
        return (
            articles,
            pinned,
            replace(context, memory=self._workspace.memory, findings=self._findings, keywords=self.keywords),
        )

    def inputs_for(self, settings: Settings, progress: Progress) -> tuple[Any, Context]:
        """The settings and a context, for any articles."""
        context = Context(progress, self.named(settings), cache=self.cache, workers=self.workers)
        context.was_judged = self._was_judged(settings)
        for scheme in self._schemes(settings).values():
            context.scheme = scheme.to_data()
        return self.pinned(settings), context

    def find(self, settings: Settings, progress: Progress) -> list[Candidate]:
        return self.kind(settings).completed(self.detector.detect(*self._inputs(settings, progress)))

    def fit_stories(self, settings: Settings, questions: int, seed: int, progress: Progress) -> StoryFit:
        from threadpoolctl import threadpool_limits

        from storyjudge_engine.detectors.stories.detector import merge_tree
        from storyjudge_engine.detectors.stories.fitting import BreadthModel

        if questions < 1:
            raise StoryjudgeError(f"Fitting needs at least 1 question, not {questions}.")
        with threadpool_limits(1):  # As in a run, so that the tree is the same.
            articles, tree = merge_tree(*self._inputs(settings, progress))
        values, ids = self.pinned(settings).model_dump(exclude_defaults=True), [article.id for article in articles]
        fit = StoryFit(values, self._selection, self._last_key, questions, ids, BreadthModel(tree, seed))
        if not fit.pair:
            raise StoryjudgeError("These articles make the same stories at every breadth, so there is nothing to ask.")
        return fit

    def kind(self, settings: Settings) -> Kind:
        """Of what it finds. A detector for any scheme finds that of the scheme, or the gold, which it is given."""
        if self.detector.kind != ANY_SCHEME:
            return SchemeStore(self._store).kind(self.detector.kind)
        for scheme in self._schemes(settings).values():
            return SchemeStore(self._store).kind(scheme.name)
        if not (sources := self.sources(settings)):
            raise StoryjudgeError(f"{self.detector.name} needs a gold of a scheme, and the project has none.")
        return next(iter(sources.values())).kind

    def named(self, settings: Settings) -> dict[str, Sequence[Candidate]]:
        self.kind(settings)  # A missing gold is reported before any work is done.
        named, references = {}, self.detector.references()
        for setting, source in self.sources(settings).items():
            candidates, coverage = CollectionStore(self._store, source.role).contents(source.reference)
            if not references[setting].as_stored:
                candidates = source.kind.examples(candidates, coverage, ArticleStore(self._store).get)
            named[setting] = candidates
        return named

    def _schemes(self, settings: Settings) -> dict[str, Scheme]:
        """The scheme that a setting names. A detector that cannot do without one takes the project's only one."""
        found = {}
        for setting, wanted in self.detector.references().items():
            name = getattr(settings, setting)
            if wanted.role != "scheme" or not (name or self.detector.kind == ANY_SCHEME):
                continue
            known = setting_choices(self._store, wanted)
            if not name and len(known) == 1:
                name = known[0]
            if name not in known:
                wrong = f", and none is called {name!r}" if name else ""
                raise StoryjudgeError(f"{setting} needs a scheme for articles or events{wrong}. {choices(known)}")
            found[setting] = SchemeStore(self._store).get(name)
        return found

    def _was_judged(self, settings: Settings) -> Callable[[Candidate], bool]:
        """Each version of a gold that grows knows only its own round's rulings, so all of them are asked."""
        golds, kind = CollectionStore(self._store, "gold"), self.kind(settings)
        judged: set[str] = set()
        for source in self.sources(settings).values():
            for gold in golds.all() if source.kind.grows else ():
                if gold.name == source.name and gold.version <= source.version:
                    judged.update(golds.coverage(gold.reference).judged or ())
        return lambda candidate: kind.candidate_id(candidate) in judged

    def save(self, name: str, settings: Settings, progress: Progress, note: str = "") -> Collection:
        runs, began = CollectionStore(self._store, "run"), time.perf_counter()
        runs.check_new_name(name)
        geonames_files = [file.label for file in geonames.added()] if self.detector.uses_geonames else []
        candidates = self.find(settings, progress)
        if geonames_files:
            self._findings["geonames"] = geonames_files
        if note:
            self._findings["notes"] = [*self._findings.get("notes", []), note]
        progress("Saving the run")
        provenance = Provenance(
            detector=self.detector.name,
            detector_version=self.detector.version,
            storyjudge=version("storyjudge"),
            settings=self.pinned(settings).model_dump(),
            selection=self._selection,
            last_article_key=self._last_key,
            articles=len(self.articles),
            findings=self._findings,
            seconds=round(time.perf_counter() - began, 2),
        )
        return runs.add(name, self.kind(settings), candidates, provenance)

    def sources(self, settings: Settings) -> dict[str, Collection]:
        """The runs and golds that the settings name."""
        found, schemes = {}, [scheme.name for scheme in self._schemes(settings).values()]
        for setting, wanted in self.detector.references().items():
            fitting, name = fitting_sources(self._store, wanted), getattr(settings, setting)
            if name in wanted.words or wanted.role == "scheme":
                continue
            if wanted.kind == ANY_SCHEME and schemes:
                fitting = [one for one in fitting if one.kind.name in schemes]
            source = next(
                (one for one in reversed(fitting) if (name or wanted.usual) in (one.name, one.reference)), None
            )
            if not name and wanted.kind == ANY_SCHEME and not wanted.as_stored:
                source = next(reversed(fitting), None)
            if source:
                found[setting] = source
            elif name:
                plural = KINDS[wanted.kind].plural if wanted.kind in KINDS else next(iter(schemes), "a scheme")
                needed = f"a {wanted.role} of {plural}"
                known = choices([*wanted.words, *(one.reference for one in fitting)])
                raise StoryjudgeError(f"{setting} needs {needed}, and none is called {name!r}. {known}")
        return found

    def pinned(self, settings: Settings) -> Settings:
        """A gold's bare name would later mean a newer version."""
        names = {setting: found.reference for setting, found in self.sources(settings).items()}
        names |= {setting: scheme.name for setting, scheme in self._schemes(settings).items()}
        return settings.model_copy(update=names)
