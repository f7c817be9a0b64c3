"""The project's register of events."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storyjudge.api.collections import write_collection_file
from storyjudge.kinds.base import Kind
from storyjudge.kinds.events import EVENTS
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.decisions import EventStatus
from storyjudge.model.fields import Record
from storyjudge.model.filters import NO_FILTER, CandidateFilter
from storyjudge.model.paths import AnyPath
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Table
from storyjudge.model.selection import Selection
from storyjudge.model.tolerances import Tolerances
from storyjudge.model.wording import choices
from storyjudge.register.editing import RegisterEditor
from storyjudge.register.freezing import frozen
from storyjudge.register.inbox import InboxEntry, Suggestion, inbox, suggestions
from storyjudge.register.state import State
from storyjudge.register.storage import RegisterStore, registers
from storyjudge.reports.exploring import Explorer
from storyjudge.reports.register import history_table, inbox_table
from storyjudge.reports.report import Report
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.database import Store, now
from storyjudge.store.schemes import SchemeStore
from storyjudge.tasks.packets import write_packets
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Candidate

if TYPE_CHECKING:
    from storyjudge.register.reading import Reader
    from storyjudge.register.updating import RegisterUpdate
    from storyjudge.reports.briefing.page import Briefing


class Register:
    """`project.register` is the project's first register or, before there is any, one of the crisis form."""

    def __init__(self, store: Store, kind: str | None = None) -> None:
        self._store, self._kind_name = store, kind
        self._last: State | None = None

    def kinds(self) -> list[Kind]:
        """Those that a register can be kept of."""
        return [kind for kind in SchemeStore(self._store).kinds().values() if kind.has_register]

    def all(self) -> list["Register"]:
        """Those that have been begun."""
        return [self.of(task.kind.name) for task in registers(self._store)]

    def of(self, kind: str | None) -> "Register":
        """The register of the crisis form, `events`, or of a scheme whose unit is the event."""
        if kind is None:
            return self
        if kind not in (names := [one.name for one in self.kinds()]):
            raise StoryjudgeError(f"A register needs a scheme whose unit is the event, not {kind!r}. {choices(names)}")
        return Register(self._store, kind)

    @property
    def kind(self) -> Kind:
        if self._kind_name:
            return SchemeStore(self._store).kind(self._kind_name)
        return next((task.kind for task in registers(self._store)), EVENTS)

    @property
    def exists(self) -> bool:
        return any(task.kind == self.kind for task in registers(self._store))

    @property
    def _stored(self) -> RegisterStore:
        return RegisterStore(self._store, self.kind)

    # Reading

    def state(self, earlier: State | None = None) -> State:
        """For an `editor` on another thread. What an `earlier` state has need not be read again."""
        return self._stored.load(earlier)

    def _current(self) -> State:
        earlier = self._last if self._last and self._last.kind == self.kind else None
        self._last = earlier if earlier and self.is_current(earlier) else self.state(earlier)
        return self._last

    def events(self, *, rejected: bool = False) -> list[Candidate]:
        """The latest first. Each has its `id` and its `status` among its details."""
        return self._current().candidates(rejected=rejected)

    def event(self, id_: str) -> Candidate:
        state = self._current()
        return state.candidate(state.get(id_))

    def inbox(self) -> list[InboxEntry]:
        return inbox(self._current())

    def suggestions(self, id_: str) -> list[Suggestion]:
        """Where later reports, or another person, differ from what was decided."""
        state = self._current()
        return suggestions(state, state.get(id_))

    def inbox_table(self, limit: int | None = None) -> Table:
        return inbox_table(self._current(), self.inbox()[:limit], ArticleStore(self._store))

    def history(self, id_: str | None = None, state: State | None = None) -> Table:
        """Of one event, or people's steps in the whole register."""
        state = state or self._current()
        return history_table(state, state.get(id_) if id_ else None)

    def unread(self) -> int:
        """About how many articles have come since the last update."""
        articles = ArticleStore(self._store)
        return min(articles.last_key() - self._stored.last_read, articles.count())

    def as_run(self) -> Collection:
        """For what shows or scores runs. It is not stored."""
        stored = self._stored
        return Collection(0, "run", "register", 1, stored.kind, now(), 0, Provenance(task=stored.task.name))

    # Updating

    @property
    def settings(self) -> Mapping[str, Any]:
        """Those of its detector that differ from the defaults."""
        return dict(self._stored.task.setup.plan.get("settings", {}))

    @property
    def detector(self) -> str:
        """Empty for a scheme that no detector can fill yet."""
        from storyjudge.register.reading import usual_detector

        return self._stored.task.setup.plan.get("detector") or usual_detector(self._store, self.kind)

    def update(
        self,
        settings: Mapping[str, Any] | None = None,
        *,
        detector: str | None = None,
        selection: Selection | None = None,
        progress: Progress = silent,
    ) -> "RegisterUpdate":
        """Read the articles that have come since. A detector, settings and a selection are kept for later updates."""
        from storyjudge.register.updating import Update

        self._refuse_in_packet()
        if not ArticleStore(self._store).count():
            raise StoryjudgeError("The project has no articles yet.")
        stored = self._stored
        old = stored.task.setup.plan
        plan = {**old, "detector": detector, "settings": {}} if detector else dict(old)
        if settings:
            plan["settings"] = {**plan.get("settings", {}), **settings}
        if selection is not None:
            plan["selection"] = asdict(selection)
        if not (reader := self._reader(plan, progress)):
            raise StoryjudgeError(
                f"No detector can find {stored.kind.plural} yet. Teach `patterns` its words with `lexicon`, or give "
                "`fields` a gold to learn from. Until then, enter events by hand or take them from a run."
            )
        update = Update(stored, self._current(), progress)
        update.read_new_articles(reader, plan, again=plan.get("selection") != old.get("selection"))
        update.refill(reader)
        return update.save(None if plan == old else plan)

    def update_all(self, progress: Progress = silent) -> list["RegisterUpdate"]:
        """Every register that has been updated before, as after a poll of the feeds."""
        return [one.update(progress=progress) for one in self.all() if one._stored.last_read]

    def is_current(self, state: State) -> bool:
        """Whether nothing has been saved that this state lacks."""
        return self._stored.signature() == (state.version, len(state.steps))

    def refill(self, progress: Progress = silent) -> None:
        """Have the detector fill in again the events whose articles people have moved."""
        if self._store.packet_judge or not any(event.is_stale for event in self._current().events()):
            return
        from storyjudge.register.updating import Update

        update = Update(self._stored, self._current(), progress)
        update.refill(self._reader(self._stored.task.setup.plan, progress))
        update.save()

    def take(self, source: str, *, accepted_by: str | None = None, progress: Progress = silent) -> "RegisterUpdate":
        """Take in the events of a run or a gold. The new ones may be accepted in someone's name."""
        from storyjudge.register.updating import Update

        self._refuse_in_packet()
        runs, golds = (CollectionStore(self._store, role) for role in ("run", "gold"))
        is_gold = any(source in (one.name, one.reference) for one in golds.all())
        collections = golds if is_gold and all(one.name != source for one in runs.all()) else runs
        found = collections.get(source)
        if self._kind_name and found.kind != self.kind:
            raise StoryjudgeError(
                f"{source!r} holds {found.kind.plural}, and this is a register of {self.kind.plural}."
            )
        if not found.kind.has_register:
            raise StoryjudgeError(f"{source!r} holds {found.kind.plural}, and a register holds events.")
        register = self.of(found.kind.name)
        update = Update(register._stored, register._current(), progress)
        update.take(collections.candidates(source))
        outcome = update.save()
        if accepted_by and outcome.new:
            register.accept(*outcome.new, by=accepted_by, why=f"From {found.reference}")
        return outcome

    def _reader(self, plan: Mapping[str, Any], progress: Progress) -> "Reader | None":
        from storyjudge.register.reading import Reader

        detector = plan.get("detector") or self.detector
        return Reader(self._store, self.kind, detector, plan.get("settings", {}), progress) if detector else None

    # Deciding. Each step returns what it did, in words, or the event that it made.

    def editor(self, by: str, state: State | None = None) -> RegisterEditor:
        """For many steps by one person, as in the window. It leaves `refill` to the caller."""
        return RegisterEditor(self._stored, state or self._current(), by)

    def accept(self, *ids: str, by: str, why: str = "") -> str:
        return self.editor(by).accept(*ids, why=why)

    def reject(self, *ids: str, by: str, why: str = "") -> str:
        return self.editor(by).reject(*ids, why=why)

    def set(
        self,
        id_: str,
        values: Record | None = None,
        *,
        by: str,
        status: EventStatus | None = None,
        parent: str | None = None,
        why: str = "",
    ) -> str:
        return self.editor(by).set(id_, values or {}, status=status, parent=parent, why=why)

    def settle(self, id_: str, *, take: bool, by: str, why: str = "") -> str:
        """Take what the inbox suggests for an event, or keep what it has."""
        return self.editor(by).settle(id_, take=take, why=why)

    def keep_apart(self, one: str, other: str, *, by: str, why: str = "") -> str:
        return self.editor(by).keep_apart(one, other, why=why)

    def merge(self, kept: str, *others: str, by: str, why: str = "") -> str:
        return self._refilled(self.editor(by).merge(kept, *others, why=why))

    def attach(self, id_: str, articles: Sequence[str], *, by: str, why: str = "") -> str:
        return self._refilled(self.editor(by).attach(id_, articles, why=why))

    def detach(self, id_: str, articles: Sequence[str], *, by: str, why: str = "") -> str:
        return self._refilled(self.editor(by).detach(id_, articles, why=why))

    def undo(self, step: str | None = None, *, by: str, why: str = "") -> str:
        return self._refilled(self.editor(by).undo(step, why=why))

    def split(self, id_: str, articles: Sequence[str], *, by: str, why: str = "") -> Candidate:
        return self.event(self._refilled(self.editor(by).split(id_, articles, why=why).details["id"]))

    def add(self, values: Record, articles: Sequence[str] = (), *, by: str, why: str = "") -> Candidate:
        return self.event(self._refilled(self.editor(by).add(values, articles, why=why).details["id"]))

    def _refilled(self, result: str) -> str:
        self.refill()
        return result

    # Passing it on

    def freeze(self, name: str) -> Collection:
        """The accepted events, as the next version of a gold."""
        self._refuse_in_packet()
        gold, provenance = frozen(self._current(), self._stored.task.name)
        return CollectionStore(self._store, "gold").add(name, self.kind, gold.candidates, provenance, gold.coverage)

    def compare(
        self,
        gold: str,
        *,
        tolerances: Tolerances | None = None,
        accepted_only: bool = False,
        beta: float = 1.0,
        resamples: int = 1000,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Report:
        """Score the events that are not rejected against a gold or reference data, as `evaluate` does a run."""
        from storyjudge.analysis.evaluation import Entrant, Evaluator, evaluate
        from storyjudge.measures.resampling import Resampler

        self._require()
        stored, evaluator = self._stored, Evaluator(self._store, gold, beta, tolerances=tolerances)
        evaluator.check_kind(self.kind, "The register")
        events = [event for event in self.events() if not accepted_only or event.details["status"] == "accepted"]
        selection = Selection(**stored.task.setup.plan.get("selection", {}))
        read = Provenance(task=stored.task.name, selection=selection, last_article_key=stored.last_read)
        entrant = Entrant("register", self.kind, events, read)
        return Report.of(evaluate(evaluator, entrant, Resampler(resamples, seed, progress)))

    def export(self, path: AnyPath, format: str | None = None, *, wanted: CandidateFilter = NO_FILTER) -> int:
        """By default, all but the rejected events. Returns how many were written."""
        self._require()
        fields = {field.name for field in self.kind.fields}

        def named_apart(event: Candidate) -> Candidate:
            """A scheme may have its own field called id, status or parent."""
            return replace(event, details={f"register_{k}" if k in fields else k: v for k, v in event.details.items()})

        events = Explorer(ArticleStore(self._store), self.kind).matching(self.events(rejected=True), wanted)
        contents = Gold(list(map(named_apart, events)), Coverage())
        return write_collection_file(self._store, Path(path), self.as_run(), contents, format)

    def brief(
        self,
        path: AnyPath,
        *,
        since: str = "",
        until: str = "",
        progress: Progress = silent,
    ) -> "Briefing":
        """Write the briefing of some days as one HTML file. By default, of the last seven days of the news."""
        from storyjudge.reports.briefing.page import write_briefing

        self._require()
        events, last_read = self.events(rejected=True), self._stored.last_read
        return write_briefing(Path(path), self._store, self.kind, events, since, until, progress, last_read)

    def last_week(self) -> tuple[str, str]:
        """The first and last day of the usual briefing. Both are empty if the news has no dates."""
        from storyjudge.reports.briefing.page import days_of_news
        from storyjudge.reports.briefing.period import choose_period

        period = choose_period(days_of_news(ArticleStore(self._store), self.kind, self.events()))
        return (period.since, period.until) if period else ("", "")

    def write_packet(self, folder: AnyPath, editor: str, progress: Progress = silent) -> Path:
        """The register with its articles, for one person to work on elsewhere. It is merged like any packet."""
        self._refuse_in_packet()
        self._require()
        if not (name := self.editor(editor).by):
            raise StoryjudgeError("Say whom the packet is for.")
        return write_packets(self._store, replace(self._stored.task, judges=(name,)), Path(folder), progress)[0]

    def _require(self) -> None:
        if not self.exists:
            raise StoryjudgeError("The project has no register yet. `storyjudge register update` begins it.")

    def _refuse_in_packet(self) -> None:
        if judge := self._store.packet_judge:
            raise StoryjudgeError(
                f"{self._store.path.name} is {judge}'s packet. Do this in the project that it came from."
            )
