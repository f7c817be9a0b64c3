"""The Python API. The window and the command line do everything through it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from storyjudge.api.articles import Articles
from storyjudge.api.backups import RestorableBackups
from storyjudge.api.collections import Collections
from storyjudge.api.feeds import Feeds
from storyjudge.api.golds import Golds
from storyjudge.api.presets import Presets
from storyjudge.api.register import Register
from storyjudge.api.schemes import Schemes
from storyjudge.api.tasks import Tasks
from storyjudge.judging.describing import background
from storyjudge.kinds import Kind
from storyjudge.model.model_marks import DEFAULT_EPSILON
from storyjudge.model.paths import AnyPath
from storyjudge.model.provenance import Role
from storyjudge.model.results import Result, Table
from storyjudge.model.selection import EVERYTHING, Selection
from storyjudge.model.tolerances import Tolerances
from storyjudge.reports.listings import cases_table, golds_table
from storyjudge.reports.report import Report
from storyjudge.runs.fitting import QUESTIONS, StoryFit, can_be_fitted
from storyjudge.runs.workspace import Workspace
from storyjudge.store.collections import Collection
from storyjudge.store.database import Store
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Candidate

# Detectors, statistics and charts are imported where they are used, which keeps start-up short.
if TYPE_CHECKING:
    from storyjudge.analysis.tuning import Sweep
    from storyjudge.measures.resampling import Resampler
    from storyjudge.reports.exploring import Explorer
    from storyjudge.runs.detecting import Detection
    from storyjudge_engine.contract import Names


def _resampler(resamples: int, seed: int, progress: Progress) -> "Resampler":
    from storyjudge.measures.resampling import Resampler

    return Resampler(resamples, seed, progress)


class Project:
    """One project or packet file. Use it from the thread that opened it; other threads `reopen` it."""

    def __init__(self, path: AnyPath, *, create: bool = False) -> None:
        self._store = Store.open(Path(path).absolute(), create=create)
        self._workspace = Workspace()
        self.articles = Articles(self._store)
        self.runs = Collections(self._store, "run")
        self.golds = Golds(self._store)
        self.schemes = Schemes(self._store)
        self.tasks = Tasks(self._store)
        self.register = Register(self._store)
        self.feeds = Feeds(self._store)
        self.backups = RestorableBackups(self._store)
        self.presets = Presets(self._store)

    @property
    def path(self) -> Path:
        """Where the file is now. It is followed when it is renamed."""
        return self._store.path

    def reopen(self) -> "Project":
        """Another connection to the same file, which shares the features already computed."""
        other = Project(self.path)
        other._workspace = self._workspace
        return other

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def packet_judge(self) -> str | None:
        """The judge whose packet this is, or None for a whole project."""
        return self._store.packet_judge

    def owns_packet(self, path: AnyPath) -> bool:
        """Whether a file is a packet that this project wrote."""
        try:
            with Project(path) as other:
                return bool(other.packet_judge) and other._store.meta("project_id") == self._store.meta("project_id")
        except StoryjudgeError:
            return False

    @property
    def is_demo(self) -> bool:
        return bool(self._store.meta("demo"))

    def mark_as_demo(self) -> None:
        self._store.set_meta("demo", "yes")

    def collections(self, role: Role) -> Collections:
        return self.runs if role == "run" else self.golds

    def before_commits(self, check: Callable[[], None]) -> None:
        """Have `check` called just before each change becomes final. If it raises, the change is not made."""
        self._store.before_commit = check

    def revision(self) -> tuple[int, int, int]:
        """Changes whenever this or any other connection writes to the file."""
        return self._store.revision()

    def detect(
        self,
        detector: str,
        name: str,
        settings: Mapping[str, Any] | None = None,
        *,
        preset: str | None = None,
        selection: Selection = EVERYTHING,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Collection:
        """Run a detector and keep what it finds. `settings` override those of the preset.

        With the address of a Dask `scheduler`, its workers do the linguistic analysis.
        """
        detection = self._detection(detector, selection, scheduler)
        values = {**(self.presets.get(detector, preset) if preset else {}), **(settings or {})}
        return detection.save(name, detection.detector.configure(values), progress)

    def choices_for(self, setting: "Names") -> list[str]:
        """The values that a setting which names a run, a gold or a scheme can take in this project."""
        from storyjudge.runs.detecting import setting_choices

        return setting_choices(self._store, setting)

    def vary(self, run: str, changes: Mapping[str, Any], progress: Progress = silent) -> list[Candidate]:
        """What a run would hold with some settings changed. Nothing is saved."""
        detection, settings = self._again(run, changes, same_articles=True)
        return detection.find(detection.detector.configure(settings), progress)

    def save_varied(self, run: str, changes: Mapping[str, Any], name: str, progress: Progress = silent) -> Collection:
        detection, settings = self._again(run, changes, same_articles=True)
        return detection.save(name, detection.detector.configure(settings), progress)

    def can_fit_stories(self, run: str) -> bool:
        made = self.runs.get(run).provenance
        return can_be_fitted(made.detector, made.settings)

    def fit_stories(
        self,
        run: str | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        selection: Selection = EVERYTHING,
        questions: int = QUESTIONS,
        seed: int = 0,
        progress: Progress = silent,
    ) -> StoryFit:
        """Prepare the questions that fit `breadth` to a person, on a run's articles and settings or on a selection."""
        # Earlier stories can be neither split nor joined, so the articles are grouped afresh.
        values = {**(settings or {}), "extends": ""}
        if run is None:
            detection = self._detection("stories", selection)
        elif selection != EVERYTHING:
            raise StoryjudgeError("A run has its own articles. Give a run or a selection, not both.")
        else:
            detection, values = self._again(run, values, same_articles=True)
        if not can_be_fitted(detection.detector.name, values):
            raise StoryjudgeError("Only the stories detector with its learned method can be fitted to answers.")
        return detection.fit_stories(detection.detector.configure(values), questions, seed, progress)

    def save_fit(
        self, fit: StoryFit, name: str, *, preset: str | None = None, progress: Progress = silent
    ) -> Collection:
        """Save the stories at the fitted breadth as a run and, for other news, their settings as a `preset`."""
        detection = self._detection("stories", fit.selection, up_to_key=fit.last_article_key)
        values = {**fit.settings, "breadth": fit.breadth}
        run = detection.save(name, detection.detector.configure(values), progress, fit.summary)
        if preset:
            self.presets.save("stories", preset, values)
        return run

    def update(self, run: str, name: str, progress: Progress = silent) -> Collection:
        """Make a run that extends an earlier one with the articles that have arrived since."""
        detection, settings = self._again(run, {"extends": run}, same_articles=False)
        if "extends" not in detection.detector.references():
            raise StoryjudgeError(f"A run of {detection.detector.name} cannot be extended. Run the detector afresh.")
        return detection.save(name, detection.detector.configure(settings), progress)

    def new_articles(self, run: str) -> int:
        """How many articles `update` would add to a run: none, if it cannot be extended."""
        made = self.runs.get(run).provenance
        if "extends" not in made.settings or made.last_article_key == self.articles.last_key():
            return 0
        return self.articles.count(made.selection) - made.articles

    def update_again(self, run: str, progress: Progress = silent) -> Collection | None:
        """Extend the latest descendant of a run, if there are new articles, under a name with the time in it."""
        latest = self.runs.get(run).name
        for later in self.runs.all():
            if later.provenance.settings.get("extends") == latest:
                latest = later.name
        if not self.new_articles(latest):
            return None
        return self.update(latest, f"{run} at {datetime.now():%Y-%m-%d %H:%M:%S}", progress)

    def _again(self, run: str, changes: Mapping[str, Any], same_articles: bool) -> tuple["Detection", dict[str, Any]]:
        made = self.runs.get(run).provenance
        if not made.detector:
            raise StoryjudgeError(f"The run {run!r} was imported, so it has no detector to run again.")
        up_to_key = made.last_article_key if same_articles else None
        detection = self._detection(made.detector, made.selection, up_to_key=up_to_key)
        return detection, detection.detector.changed(made.settings) | dict(changes)

    def _detection(
        self, detector: str, selection: Selection, scheduler: str | None = None, up_to_key: int | None = None
    ) -> "Detection":
        from storyjudge.runs.detecting import Detection
        from storyjudge_engine.parallel.workers import Workers

        workers = Workers(scheduler)
        detection = Detection(self._store, detector, selection, self._workspace, workers, up_to_key)
        workers.check()
        return detection

    def agreement(
        self,
        task: str,
        *,
        question: int | str | None = None,
        with_models: bool = False,
        epsilon: float = DEFAULT_EPSILON,
        resamples: int = 1000,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Report:
        """`epsilon` is how far a model may fall short of a person, and still be fit to replace them."""
        from storyjudge.analysis.agreement import add_models, analyse

        ballots = self.tasks.ballots(task, with_models=with_models)
        result = analyse(self._store, ballots, _resampler(resamples, seed, progress), question)
        if ballots.task.models:
            add_models(result, self.tasks.ballots(task, with_models=True), question, epsilon, with_models)
        return Report.of(result)

    def evaluate(
        self,
        run: str,
        gold: str | None = None,
        *,
        beta: float = 1.0,
        cutoff: int = 10,
        tolerances: Tolerances | None = None,
        resamples: int = 1000,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Report:
        """Score a run against a gold. Without one, measure how compact its stories are.

        `tolerances` say how events are aligned with reference data, which cite no articles.
        """
        resampler = _resampler(resamples, seed, progress)
        if gold is not None:
            from storyjudge.analysis.evaluation import Evaluator, evaluate

            evaluator = Evaluator(self._store, gold, beta, cutoff, tolerances)
            return Report.of(evaluate(evaluator, evaluator.entrant(run), resampler))
        from storyjudge.analysis.cohesion import cohesion

        if not self.runs.get(run).kind.has_members:
            raise StoryjudgeError("Only stories can be measured without a gold. Name one.")
        stories = self.runs.candidates(run)
        return Report.of(
            cohesion(run, stories, self.articles.get([a for story in stories for a in story.article_ids]), resampler)
        )

    def compare(
        self,
        runs: Sequence[str],
        gold: str,
        *,
        measure: str | None = None,
        tolerances: Tolerances | None = None,
        resamples: int = 1000,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Report:
        from storyjudge.analysis.comparison import compare
        from storyjudge.analysis.evaluation import Evaluator

        evaluator = Evaluator(self._store, gold, tolerances=tolerances)
        return Report.of(compare(evaluator, runs, _resampler(resamples, seed, progress), measure))

    def tune(
        self,
        detector: str,
        gold: str,
        vary: Mapping[str, Sequence[Any]],
        settings: Mapping[str, Any] | None = None,
        *,
        sweep: "Sweep" = "grid",
        measure: str | None = None,
        tolerances: Tolerances | None = None,
        selection: Selection = EVERYTHING,
        seed: int = 0,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Report:
        """Try the values in `vary` on top of `settings`. The winner's settings are `result["best"]`."""
        from storyjudge.analysis.evaluation import Evaluator
        from storyjudge.analysis.tuning import tune

        detection = self._detection(detector, selection, scheduler)
        evaluator = Evaluator(self._store, gold, tolerances=tolerances)
        return Report.of(
            tune(detection, evaluator, vary, settings or {}, sweep, _resampler(1000, seed, progress), measure)
        )

    def pool(self, task: str, rule: str = "auto", *, seed: int = 0, progress: Progress = silent) -> Report:
        """The share of each run's candidates that a task's judges accepted."""
        from storyjudge.analysis.pools import judged_pool

        return Report.of(judged_pool(self._store, self.tasks.ballots(task), rule, _resampler(1000, seed, progress)))

    def audit(self, task: str, runs: Sequence[str] = (), *, rule: str = "auto", with_models: bool = False) -> Report:
        """Estimate the B-cubed scores of runs of stories from an audit. By default, of those that it was made for."""
        from storyjudge.analysis.audit import audit

        return Report.of(audit(self._store, task, [runs] if isinstance(runs, str) else runs, rule, with_models))

    def simulate(
        self, gold: str, until: float = 0.98, progress: Progress = silent, *, error_rate: float = 0.0
    ) -> Report:
        """How many answers the grouping queue needs to rebuild a gold to this B-cubed F1, with a share wrong."""
        from storyjudge.analysis.simulation import simulate
        from storyjudge.store.cache import StoredCache

        if not self.golds.get(gold).kind.has_members:
            raise StoryjudgeError(f"Simulating needs a gold of stories, and {gold!r} is not one.")
        stories = self.golds.candidates(gold)
        # In the order of their ids, as in a task. The gold's own order would give its stories away.
        articles = self.articles.get(sorted(article for story in stories for article in story.article_ids))
        return Report.of(simulate(articles, stories, until, progress, error_rate, StoredCache(self._store)))

    def report(
        self,
        path: AnyPath,
        *,
        runs: Sequence[str] = (),
        golds: Sequence[str] = (),
        tasks: Sequence[str] = (),
        progress: Progress = silent,
    ) -> None:
        """With nothing named, it covers every run, task and latest gold."""
        from storyjudge.reports.page import write_report

        chosen_runs = list(map(self.runs.get, runs)) or self.runs.all()
        chosen_golds = list(map(self.golds.get, golds)) or list({gold.name: gold for gold in self.golds.all()}.values())
        planned: list[Callable[[], Result]] = []
        for task in list(map(self.tasks.get, tasks)) or self.tasks.all():
            planned.append(partial(self.agreement, task.name, progress=progress))
            if task.setup.runs and task.accepting and not task.kind.scheme:
                planned.append(partial(self.pool, task.name, progress=progress))
            if task.setup.audited and (audited := [run.name for run in chosen_runs if run.name in task.setup.runs]):
                planned.append(partial(self.audit, task.name, audited))
        for gold in chosen_golds:
            fitting = [run.name for run in chosen_runs if run.kind == gold.kind]
            if len(fitting) > 1:
                planned.append(partial(self.compare, fitting, gold.reference, progress=progress))
            planned += [partial(self.evaluate, run, gold.reference, progress=progress) for run in fitting]
        listings = [golds_table(chosen_golds), self.tasks.table()]
        write_report(Path(path), self._store, planned, chosen_runs, listings, progress)

    def explorer(self, source: Collection | Kind) -> "Explorer":
        """What to show of a run or a gold, or of any candidates of one kind."""
        from storyjudge.reports.exploring import Explorer

        if isinstance(source, Kind):
            return Explorer(self.articles, source)
        return Explorer(self.articles, source.kind, source.provenance.findings)

    def prepare_descriptions(self) -> None:
        """Count the words that headlines and highlights need, ahead of their first use."""
        background(self.articles)

    def cases(self, table: Table) -> Table:
        """The items behind each row of a result's table."""
        return cases_table(table, self.articles)
