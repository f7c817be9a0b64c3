"""What a judge says about an item."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from storyjudge.model.decisions import Decision
from storyjudge.model.fields import Record, Value
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

_QUESTION_ID = re.compile(r"q\d+")
_DECISION = "its decision"  # No field's name has a space.
# How many articles each step of grouping names at least.
_ARTICLES_NAMED = {"same": 2, "different": 2, "unsure": 2, "move": 2, "split": 1, "merge": 2, "name": 1, "finish": 0}


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple | set | frozenset) or not all(isinstance(value, str) for value in values):
        raise ValueError(f"{values!r} is not a list of ids")
    return tuple(values)


@dataclass(frozen=True)
class Span:
    """A stretch of an article: a judge's mark, or a detector's evidence. Offsets count code points."""

    start: int
    end: int
    field: str = "text"  # Or "title".
    surface: str = ""
    values: Record = dataclasses.field(default_factory=dict)  # What is said about a mark, such as its point.
    article_id: str = ""  # Of evidence, which may be in any of a candidate's articles.
    slot: str = ""  # The field that the evidence supports.
    sentence: tuple[int, int] | None = None  # The one around the evidence.

    @classmethod
    def from_json(cls, data: Record) -> Self:
        values = dict(data)
        start, end, part = values.pop("start"), values.pop("end"), values.pop("field", "text")
        if type(start) is not int or type(end) is not int or part not in ("title", "text"):
            raise ValueError(f"{start}-{end} is not a span of the title or the text")
        surface, article, slot = (str(values.pop(name, "")) for name in ("surface", "article_id", "slot"))
        sentence = values.pop("sentence", None)
        return cls(start, end, part, surface, values, article, slot, sentence and (sentence[0], sentence[1]))

    def to_json(self) -> dict[str, Value]:
        more = {"surface": self.surface, "article_id": self.article_id, "slot": self.slot, "sentence": self.sentence}
        given = {name: value for name, value in more.items() if value}
        return {"field": self.field, "start": self.start, "end": self.end, **given, **self.values}

    @property
    def key(self) -> tuple[bool, int, int]:
        """Equal for marks at the same place. It sorts them in reading order."""
        return self.field != "title", self.start, self.end

    def overlaps(self, other: "Span") -> bool:
        return self.field == other.field and self.start < other.end and other.start < self.end

    def quoted(self, article: Article) -> Self:
        text = getattr(article, self.field)
        if self.end > len(text):
            raise ValueError(f"the span {self.start}-{self.end} runs past the end of the article")
        return replace(self, surface=text[self.start : self.end])


@dataclass(frozen=True)
class Step:
    """One step of grouping. It names articles, never groups, so it keeps its meaning whatever came before."""

    action: str
    articles: tuple[str, ...] = ()
    name: str = ""  # For naming a group.
    after: tuple[str, ...] | None = None  # The steps that it came straight after. Format 1 did not record that.
    settles: str = ""  # The conflict that it settles, by saying of `pair` whether they are the `same` story.
    pair: tuple[str, ...] = ()
    same: bool = False
    leaving: tuple[str, ...] = ()  # If "different" was said of two articles of one group: those that it splits off.

    def __post_init__(self) -> None:
        if self.action not in _ARTICLES_NAMED:
            raise StoryjudgeError("That is not a step of grouping.")
        is_about_a_pair = self.action in ("same", "different", "unsure")
        if len(self.articles) < _ARTICLES_NAMED[self.action] or (is_about_a_pair and len(self.articles) > 2):
            raise StoryjudgeError(f"Too few or too many articles were chosen to {self.action}.")

    @classmethod
    def from_json(cls, data: Record) -> Self:
        after = _texts(data["after"]) if "after" in data else None
        name, settles = _texts([data.get("name", ""), data.get("settles", "")])
        pair, same = _texts(data.get("pair", [])), bool(data.get("same"))
        return cls(
            data["do"], _texts(data["articles"]), name, after, settles, pair, same, _texts(data.get("leaving", []))
        )

    def to_json(self) -> dict[str, Value]:
        data: dict[str, Value] = {"do": self.action, "articles": list(self.articles)}
        if self.action == "name":
            data["name"] = self.name
        if self.leaving:
            data["leaving"] = list(self.leaving)
        if self.after is not None:
            data["after"] = list(self.after)
        if self.settles:
            data |= {"settles": self.settles, "pair": list(self.pair), "same": self.same}
        return data


@dataclass(frozen=True)
class Answer:
    """A part that is None was not asked for, or does not matter since the judge rejected the candidate."""

    choices: Mapping[str, str] = field(default_factory=dict)  # An option's id for each question's id.
    values: Record = field(default_factory=dict)  # The fields of a form.
    members: tuple[str, ...] | None = None  # The articles of a story that belong in it.
    spans: tuple[Span, ...] | None = None  # What was marked.
    missed: tuple[Record, ...] | None = None  # Records that the system did not find.
    events: tuple[Record, ...] | None = None  # The records of a scheme whose unit is the event.
    groups: tuple[tuple[str, ...], ...] | None = None  # A ruling on how some articles are grouped.
    step: Step | None = None
    decision: Decision | None = None  # A step in the register.

    @classmethod
    def from_json(cls, data: Record) -> Self:
        """Raises ValueError, TypeError or KeyError if a part has the wrong shape."""
        if "do" in data:
            return cls(step=Step.from_json(data))
        values = dict(data)
        parts: dict[str, Any] = {}
        if _DECISION in values:
            parts["decision"] = Decision.from_json(values.pop(_DECISION))
        if "members" in values:
            parts["members"] = _texts(values.pop("members"))
        if "spans" in values:
            parts["spans"] = tuple(one if isinstance(one, Span) else Span.from_json(one) for one in values.pop("spans"))
        if "groups" in values:
            parts["groups"] = tuple(map(_texts, values.pop("groups")))
        for name in ("missed", "events"):
            if name in values:
                parts[name] = tuple({**record} for record in values.pop(name))
        choices = {name: values.pop(name) for name in data if _QUESTION_ID.fullmatch(name)}
        return cls(choices, values, **parts)

    def to_json(self) -> dict[str, Value]:
        if self.step:
            return self.step.to_json()
        data = {**self.choices, **self.values}
        for name, entries in (("members", self.members), ("missed", self.missed), ("events", self.events)):
            if entries is not None:
                data[name] = list(entries)
        if self.decision:
            data[_DECISION] = self.decision.to_json()
        if self.spans is not None:
            data["spans"] = [span.to_json() for span in self.spans]
        if self.groups is not None:
            data["groups"] = list(map(list, self.groups))
        return data

    def records(self) -> list[Record]:
        """Every set of fields in it."""
        marks = (span.values for span in self.spans or ())
        return [record for record in (self.values, *(self.missed or ()), *(self.events or ()), *marks) if record]

    def with_records(self, change: Callable[[Record], Record]) -> Self:
        return replace(
            self,
            values=change(self.values),
            missed=self.missed and tuple(map(change, self.missed)),
            events=self.events and tuple(map(change, self.events)),
            spans=self.spans and tuple(replace(span, values=change(span.values)) for span in self.spans),
        )

    def __getitem__(self, part: str) -> Value:
        """A field, or any other part, as JSON has it."""
        return self.to_json()[part]

    def __bool__(self) -> bool:
        return self != NO_ANSWER

    def __or__(self, other: "Answer") -> "Answer":
        """This answer, with whatever the other gives in its place."""
        return Answer.from_json(self.to_json() | other.to_json())


NO_ANSWER = Answer()


def as_answer(given: Answer | Record) -> Answer:
    """Programs and files give answers as JSON."""
    try:
        return given if isinstance(given, Answer) else Answer.from_json(given)
    except (ValueError, TypeError, KeyError, IndexError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise StoryjudgeError(f"That answer cannot be saved: {problem}.") from None
