"""What every detector takes and gives."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, cast

from pydantic import BaseModel, ConfigDict, ValidationError

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article, Candidate

T = TypeVar("T")
ANY_SCHEME = "scheme"  # As a kind: that of whichever scheme, or scheme's gold, the detector is given.


class Settings(BaseModel):
    """A detector's settings. The window's form, `--set` and the docs all come from the fields.

    A field is a bool, int, float, str or Literal, with a default, a title and a description.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def refuse_idle(self, name: str, when: str) -> None:
        """For a validator: a setting that would be ignored may not be changed."""
        if getattr(self, name) != type(self).model_fields[name].default:
            raise ValueError(f"{name} has no effect {when}")


@dataclass(frozen=True)
class Names:
    """Annotates a text setting that names a run or a gold. Its candidates arrive in `Context.named`.

    It may name a scheme instead, which arrives in `Context.scheme`.
    """

    role: Literal["run", "gold", "run or gold", "scheme"]
    kind: str
    words: tuple[str, ...] = ()  # Values that name nothing, but have a meaning to the detector.
    usual: str = ""  # Taken when the setting is empty, if the project has one of this name.
    as_stored: bool = False  # Otherwise its kind first makes it into examples to learn from.


@dataclass(frozen=True)
class Advanced:
    """Annotates a setting for researchers, which the form folds away."""


class Cache(Protocol):
    """Keeps costly results, such as an article's parse, between runs. A key names all that its value depends on."""

    def get(self, keys: Sequence[str]) -> dict[str, bytes]: ...

    def put(self, values: Mapping[str, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._values: dict[str, bytes] = {}

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: self._values[key] for key in keys if key in self._values}

    def put(self, values: Mapping[str, bytes]) -> None:
        self._values |= values


@dataclass
class Context:
    """What a detector may use besides its articles and settings."""

    progress: Progress = silent
    named: Mapping[str, Sequence[Candidate]] = field(default_factory=dict)  # By the setting's name.
    memory: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)  # Only ever for the same articles.
    cache: Cache = field(default_factory=MemoryCache)
    findings: dict[str, Any] = field(default_factory=dict)  # The detector may fill this, as JSON, about the whole run.
    workers: Workers = field(default_factory=Workers)
    keywords: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By article, if the detector reads them.
    scheme: Mapping[str, Any] = field(default_factory=dict)  # The tables of its TOML file.
    # Whether judges have ruled on a claim, for or against, in making a gold that the settings name.
    was_judged: Callable[[Candidate], bool] = lambda _: False

    def inner(self, named: Mapping[str, Sequence[Candidate]] | None = None) -> "Context":
        """For another detector that this one runs."""
        return Context(self.progress, named or {}, cache=self.cache, workers=self.workers)

    def memoize(self, step: str, inputs: Hashable, compute: Callable[[], T]) -> T:
        """Reuse a step's last result while its inputs stay the same, as in a sweep. Never alter the result."""
        known = self.memory.get(step)
        if known is None or known[0] != inputs:
            known = self.memory[step] = (inputs, compute())
        return cast(T, known[1])


class Followed(NamedTuple):
    """Known events, after new articles were read."""

    events: list[Candidate]  # The known ones in their order, the very same where nothing is new; then the new ones.
    alike: Sequence[tuple[int, int, float]] = ()  # Two places in that list, and the chance that they are one event.


class Follower(Protocol):
    """A module that can tell which known event a new article is about. `articles` has those of the known ones too."""

    def follow(
        self, articles: Sequence[Article], known: Sequence[Candidate], settings: Any, context: Context
    ) -> Followed: ...

    def refill(
        self, articles: Sequence[Article], known: Sequence[Candidate], settings: Any, context: Context
    ) -> list[Candidate | None]: ...


class Dial(NamedTuple):
    """A setting that a slider can move."""

    setting: str
    title: str
    description: str
    least: float
    most: float


@dataclass(frozen=True)
class Detector:
    """A detector's description. Its code is imported only to run it, so that listing detectors is quick."""

    name: str
    version: int  # Raised whenever the same input can give other candidates.
    kind: str
    summary: str
    settings: type[Settings]
    module: str  # Has detect(articles, settings, context), which returns candidates, best first.
    streams: bool = False  # It only goes through its articles in order, so they need not all be in memory.
    uses_geonames: bool = False  # Its results depend on the GeoNames files that the user has added.
    reads_keywords: bool = False  # It wants the keywords that pages give for themselves, in `Context.keywords`.
    follower_module: str = ""  # A `Follower`, for the register. Without one, records of one story are one event.

    def configure(self, values: Mapping[str, object]) -> Settings:
        """Check settings, which may be given as text."""
        known = self.settings.model_fields
        if unknown := [name for name in values if name not in known]:
            raise StoryjudgeError(f"{self.name} has no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
        try:
            return self.settings.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            what = f"The setting {problem['loc'][0]}={problem['input']}" if problem["loc"] else "This mix of settings"
            raise StoryjudgeError(f"{what} is not valid: {problem['msg'].removeprefix('Value error, ')}.") from None

    def changed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        fields = self.settings.model_fields
        return {name: value for name, value in values.items() if name not in fields or value != fields[name].default}

    def bounds(self, setting: str) -> list[float]:
        """The least and the most that a number may be, where they are given."""
        marks = self.settings.model_fields[setting].metadata
        return [getattr(mark, side) for side in ("ge", "le") for mark in marks if hasattr(mark, side)]

    def dial(self, values: Mapping[str, Any]) -> Dial | None:
        """The first everyday setting that is a number between bounds, if it can change beside these values."""
        for name, info in self.settings.model_fields.items():
            if info.annotation is float and Advanced() not in info.metadata and len(bounds := self.bounds(name)) == 2:
                try:
                    self.configure({**self.changed(values), name: bounds[1]})
                except StoryjudgeError:
                    return None
                return Dial(name, info.title or name, info.description or "", *bounds)
        return None

    def references(self) -> dict[str, Names]:
        """The settings that name a run, a gold or a scheme."""
        fields = self.settings.model_fields.items()
        return {name: mark for name, info in fields for mark in info.metadata if isinstance(mark, Names)}

    def detect(
        self, articles: Sequence[Article], settings: Settings | None = None, context: Context | None = None
    ) -> list[Candidate]:
        module = self._imported(self.module)
        with self.running():
            return list(module.detect(articles, settings or self.settings(), context or Context()))

    def follower(self) -> Follower | None:
        return cast(Follower, self._imported(self.follower_module)) if self.follower_module else None

    def running(self) -> AbstractContextManager[object]:
        """Threads only slow our many small products on a busy machine, and they add up sums in any order."""
        from threadpoolctl import threadpool_limits

        return cast(AbstractContextManager[object], threadpool_limits(1))

    def _imported(self, module: str) -> ModuleType:
        try:
            return import_module(module)
        except ImportError as error:
            raise StoryjudgeError(f"The detector {self.name!r} cannot run: {error}. Install it again.") from error
