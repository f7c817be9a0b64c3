"""The kinds of candidate. Viewing, judging, storing and scoring know kinds, never detectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Literal

import orjson

from storyjudge.model.fields import Field
from storyjudge.model.wording import choices, counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

Way = Literal["verdict", "form", "marking", "grouping"]

COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
ROLES = ("perpetrators", "victims", "targets", "weapons")


@dataclass(frozen=True)
class Kind:
    name: str
    noun: str
    plural: str
    question: str  # What a verdict asks, unless the task has its own questions.
    ways: tuple[Way, ...]  # The first is the default.
    signature: tuple[str, ...]  # The columns by which a file of this kind is known.
    fields: tuple[Field, ...] = ()
    titled_by: tuple[str, ...] = ()  # The fields that make its headline. Without any, its articles do.

    def __reduce__(self) -> tuple[Any, ...]:
        return find_kind, (self.name,)  # Kinds are compared by identity, also after crossing from another process.

    @property
    def is_ranking(self) -> bool:
        """Whether a run is one ranked list about the whole collection, not a set of claims about articles."""
        return not {"article_id", "article_ids", "item"} & set(self.signature)

    def count(self, number: int) -> str:
        return counted(number, self.noun, self.plural)

    def candidate_id(self, candidate: Candidate) -> str:
        """Derived from the claim alone, so that runs which find the same thing share judgments."""
        claim = {name: value for name, value in candidate.fields.items() if value is not None and value != []}
        articles = [] if self.is_ranking and claim else sorted(candidate.article_ids)  # There, they are only examples.
        content = orjson.dumps([self.name, articles, claim], option=orjson.OPT_SORT_KEYS)
        return blake2b(content, digest_size=8).hexdigest()

    def title(self, values: Mapping[str, Any]) -> str:
        shown = (field.show(values.get(field.name)) for field in self.fields if field.name in self.titled_by)
        return " · ".join(filter(None, shown))

    def evidence(self, candidate: Candidate) -> list[Mapping[str, Any]]:
        """The spans that support a claim: article_id, start, end and, for the title, field."""
        if self is PLACES and candidate.fields:
            return [
                {
                    "article_id": candidate.article_ids[0],
                    "start": candidate.fields["start"],
                    "end": candidate.fields["end"],
                }
            ]
        spans = candidate.details.get("evidence")
        # An imported run's column of this name may hold anything.
        return (
            [s for s in spans if isinstance(s, dict) and type(s.get("start")) is type(s.get("end")) is int]
            if isinstance(spans, list)
            else []
        )

    def tags(self, fields: Mapping[str, Any], details: Mapping[str, Any]) -> dict[str, str]:
        """A word on some of a candidate's articles, by their ids."""
        if self is BOUNDARIES:
            return {fields["boundary"]: "The new event starts here"}
        return dict.fromkeys(details.get("copies", ()), "Copy") if self is CLUSTERING else {}

    def disagreements(self, details: Mapping[str, Any]) -> dict[str, str]:
        """For each count on which the articles differ, the figures that they give."""
        found = details.get("disagreements")
        return {
            slot: ", ".join(f"{one['value']} ({counted(len(one['article_ids']), 'article')})" for one in figures)
            for slot, figures in (found.items() if isinstance(found, dict) else ())
        }

    def facts(self, values: Mapping[str, Any]) -> list[tuple[str, str]]:
        """The fields that have a value, for reading."""
        shown = ((field.label, field.show(values.get(field.name))) for field in self.fields if field.editable)
        return [(label, text) for label, text in shown if text]


def has_point(fields: Mapping[str, Any]) -> bool:
    return fields.get("lat") is not None and fields.get("lon") is not None


_POINT = (Field("lat", "Latitude", "degrees"), Field("lon", "Longitude", "degrees"))

CLUSTERING = Kind(
    "clustering", "story", "stories", "Is this one real story?", ("verdict", "grouping"), ("article_id", "cluster")
)
LABELS = Kind(
    "labels",
    "label",
    "labels",
    "Which label fits?",
    ("verdict",),
    ("item", "label"),
    (Field("item", "Item", required=True, editable=False), Field("label", "Label", required=True)),
)
PLACES = Kind(
    "places",
    "place",
    "places",
    "Is this the place that is meant?",
    ("verdict", "form", "marking"),
    ("article_id", "start", "end"),
    (
        Field("start", "Start", "count", required=True, editable=False),
        Field("end", "End", "count", required=True, editable=False),
        Field("surface", "Name", editable=False),
        *_POINT,
    ),
    ("surface",),
)
KEYPHRASES = Kind(
    "keyphrases",
    "list of key-phrases",
    "lists of key-phrases",
    "Do these phrases sum up the article?",
    ("form", "verdict", "marking"),
    ("article_id", "keyphrases"),
    (Field("keyphrases", "Key-phrases", "phrases"),),
)
BURSTS = Kind(
    "bursts",
    "burst",
    "bursts",
    "Do these terms and dates match a real event?",
    ("verdict", "form"),
    ("terms", "start", "end"),
    (Field("terms", "Terms", "phrases", required=True), Field("start", "From", "date"), Field("end", "To", "date")),
    ("terms",),
)
NAMED_EVENTS = Kind(
    "named-events",
    "named event",
    "named events",
    "Is this the name of a real event?",
    ("verdict", "form", "marking"),
    ("name",),
    (
        Field("name", "Name", required=True),
        Field("aliases", "Also called", "phrases"),
        Field("category", "Category"),
        Field("type", "Type"),
    ),
    ("name",),
)
EVENTS = Kind(
    "events",
    "event",
    "events",
    "Do the articles report this event?",
    ("form", "verdict"),
    ("article_ids",),
    (
        Field("type", "Type"),
        Field("date", "Date", "date"),
        Field("place", "Place", "names"),
        *_POINT,
        *(Field(name, name.capitalize(), "count") for name in COUNTS),
        *(Field(name, name.capitalize(), "names") for name in ROLES),
    ),
)

BOUNDARIES = Kind(
    "boundaries",
    "boundary",
    "boundaries",
    "Does the story turn to a new event here?",
    ("verdict",),
    ("boundary",),
    (Field("boundary", "First article of the new event", required=True, editable=False),),
)
INFOBOX = Kind(
    "infobox",
    "infobox entry",
    "infobox entries",
    "Does this entry belong in the infobox?",
    ("form", "verdict"),
    ("subject", "phrase"),
    (
        Field("subject", "Infobox of", required=True),
        Field("phrase", "Entry", required=True),
        Field("aliases", "Also called", "phrases"),
        Field("type", "Type"),
        Field("status", "Status"),
        Field("role", "Role"),
        Field("connections", "Connections", "phrases"),
    ),
    ("phrase",),
)
SOURCES = Kind(
    "sources",
    "source",
    "sources",
    "Is this a good source for the category?",
    ("verdict",),
    ("query", "source"),
    (Field("query", "Category", required=True), Field("source", "Source", required=True)),
    ("source",),
)
RELEVANCE = Kind(
    "relevance",
    "document for a topic",
    "documents for topics",
    "Is this article relevant to the topic?",
    ("verdict",),
    ("topic", "document"),
    (
        Field("topic", "Topic", required=True),
        Field("document", "Document", required=True, editable=False),
        Field("grade", "Grade", "count"),
    ),
)
LEXICON = Kind(
    "lexicon",
    "lexicon entry",
    "lexicon entries",
    "Does this entry belong in its class?",
    ("verdict",),
    ("lang", "category", "entry"),
    (
        Field("lang", "Language", required=True),
        Field("category", "Class", required=True),
        Field("entry", "Entry", required=True),
    ),
    ("entry",),
)

# A file is of the first kind whose signature it has.
KINDS = {
    kind.name: kind
    for kind in (
        CLUSTERING,
        LABELS,
        PLACES,
        KEYPHRASES,
        BURSTS,
        BOUNDARIES,
        INFOBOX,
        SOURCES,
        RELEVANCE,
        LEXICON,
        NAMED_EVENTS,
        EVENTS,
    )
}


def find_kind(name: str) -> Kind:
    if name not in KINDS:
        raise StoryjudgeError(f"No kind of candidate is called {name!r}. {choices(KINDS)}")
    return KINDS[name]
