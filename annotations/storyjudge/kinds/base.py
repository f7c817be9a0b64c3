"""What every kind of candidate can do. The defaults suit a plain record about some articles."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from random import Random
from types import MappingProxyType

import orjson

from storyjudge.formats.columns import text_of
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.answers import Answer, Span
from storyjudge.model.choice_fields import NESTING
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.event_form import EventForm
from storyjudge.model.fields import POINT, Count, Date, Field, Phrases, Place, Record, Value, is_blank, join_entries
from storyjudge.model.items import Description, Item, Location, NamedPlace
from storyjudge.model.problems import Refuse, Where, refusing_at
from storyjudge.model.questions import Question, parse_question
from storyjudge.model.results import Chart, Correction
from storyjudge.model.schemes import Scheme
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

NOT_LABELLED = "?"  # In a table of gold, where an empty cell says that nothing was reported.
ARTICLE_IDS = Phrases("article_ids", "Articles")
ABOUT_THE_ARTICLE = ("headline", "published", "link")  # Columns that exports add for people.

Marked = Mapping[str, Sequence[tuple[Span, Record]]]  # Each article's marks, with the details for their candidates.
ReadArticles = Callable[[Sequence[str]], Sequence[Article]]


class Kind:
    name: str
    noun: str
    plural: str
    description = ""  # One line for someone who has to choose between kinds.
    signature: tuple[str, ...]  # The columns by which a file of this kind is known.
    fields: tuple[Field, ...] = ()
    scheme: Scheme | None = None

    # Showing it.
    titled_by: tuple[str, ...] = ()  # The fields that make its headline. Without any, its articles do.
    columns: Mapping[str, int] = MappingProxyType({})  # Explore's columns, with the characters at which they wrap.
    typed_by = ""  # The field that says what type of thing it is.
    has_timeline = False
    has_coverage_chart = False
    cites_examples = False  # Whether its articles are only a few of those behind it.
    has_infobox = False  # Whether one can be made of a candidate.
    is_infobox = False

    # Judging it.
    ways: tuple[str, ...] = ("verdict",)  # The first is the default.
    ways_without_runs: tuple[str, ...] = ()
    question = ""  # What a verdict asks, unless the task has its own questions.
    has_members = False  # Whether it is only a set of articles, which a verdict may trim.
    is_label = False  # Whether it is only the answer to the task's first question.
    can_be_missed = False  # Whether a form can add records.
    splits_by_articles = False  # Whether each record of a form can cite just some of the item's articles.
    least_articles = 0  # Smaller candidates need no judging.
    has_register = False  # Whether a lasting list of them can be kept.
    span_label = ""  # What other tools call its marks, if it can be marked.

    # Its files and scores.
    own_details: tuple[str, ...] = ()  # Further columns that mean something to it.
    other_names: Mapping[str, Sequence[str]] = MappingProxyType({})  # What other programs call its columns.
    loose_names: Mapping[str, Sequence[str]] = MappingProxyType({})  # These count only if no kind fits without.
    has_one_row_for_each_article = False  # Then two rows with the same title are about two articles.
    can_be_unlabelled = False  # Whether a gold may label only some fields.
    grows = False  # Whether a new version of a gold keeps the earlier entries.
    has_cutoff = False  # Whether it is scored on the top of a ranking.
    event_form: EventForm | None = None  # If it can be scored against reference data.

    def __eq__(self, other: object) -> bool:
        """The versions of a scheme are one kind."""
        return isinstance(other, Kind) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<kind {self.name}>"

    @property
    def is_ranking(self) -> bool:
        """Whether a run is one ranked list about the whole collection, not a set of claims about articles."""
        return not {"article_id", "article_ids", "item"} & set(self.signature)

    @property
    def editable_fields(self) -> list[Field]:
        return [field for field in self.fields if field.editable]

    def candidate_id(self, candidate: Candidate) -> str:
        """Derived from the claim alone, so that runs which find the same thing share judgments."""
        claim = {name: value for name, value in candidate.fields.items() if value is not None and value != []}
        articles = [] if self.is_ranking and claim else sorted(candidate.article_ids)  # There, they are only examples.
        content = orjson.dumps([self.name, articles, claim], option=orjson.OPT_SORT_KEYS)
        return blake2b(content, digest_size=8).hexdigest()

    def upgraded(self, record: Record) -> Record:
        """A stored record, in the words of this version of the kind."""
        return record

    # Describing

    def count(self, number: int) -> str:
        return counted(number, self.noun, self.plural)

    def count_of(self, candidates: Sequence[Candidate]) -> str:
        return self.count(len(candidates))

    def in_order(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """As a reader wants them listed."""
        return candidates

    def title(self, record: Record) -> str:
        shown = (field.show(record.get(field.name)) for field in self.fields if field.name in self.titled_by)
        return " · ".join(filter(None, shown))

    def describe(self, candidate: Candidate, story: Description) -> Description:
        """`story` is what its articles alone suggest."""
        return Description(self.headline(candidate, story), self.claimed_words(candidate))

    def headline(self, candidate: Candidate, story: Description) -> str:
        if self.titled_by and (title := self.title(candidate.fields)):
            return title
        return story.title if candidate.article_ids else self.summary(candidate.fields) or story.title

    def summary(self, record: Record) -> str:
        """In place of a headline, for what cites no article."""
        shown = (
            self.in_brief(field, record.get(field.name))
            for field in self.fields
            if field.name in self.columns and not isinstance(field, Count)
        )
        return " · ".join(filter(None, shown))

    def in_brief(self, field: Field, value: Value) -> str:
        """A value for a cell of a list."""
        if value and isinstance(field, Place) and "name" in value:
            return place_in_brief(value["name"].split(", "))
        return field.show(value)

    def claimed_words(self, candidate: Candidate) -> list[str]:
        found: list[str] = []
        for field in self.fields:
            value = candidate.fields.get(field.name)
            if isinstance(field, Phrases):
                found += field.phrases(value)
            elif field.name in ("name", "entry", "phrase") and isinstance(value, str):
                found.append(value)
        return list(dict.fromkeys(filter(None, found)))

    def facts(self, record: Record) -> list[tuple[str, str]]:
        """The fields that have a value, for reading."""
        shown = ((field.label, field.show(record.get(field.name))) for field in self.editable_fields)
        return [(label, text) for label, text in shown if text]

    def in_words(self, record: Record) -> str:
        return ", ".join(f"{label} {text}" for label, text in self.facts(record))

    def reach_km(self, candidate: Candidate) -> float:
        """How far apart the places in two reports of it may lie."""
        return 50

    def is_minor(self, name: str) -> bool:
        """Whether a field is a list of people or things, which grows with every report."""
        return len(self.going_with(name)) == 1 and any(one.name == name and one.type == "names" for one in self.fields)

    def going_with(self, name: str) -> tuple[str, ...]:
        """The fields that only ever change together with this one, such as a place and its point. It is among them."""
        return (name,)

    @property
    def listed_fields(self) -> list[Field]:
        """Those to show under a candidate's headline."""
        return [field for field in self.editable_fields if field.name not in (*self.titled_by, "lat", "lon")]

    def evidence(self, candidate: Candidate) -> list[Span]:
        """The spans that support a claim."""
        try:
            return list(map(Span.from_json, candidate.details.get("evidence", ())))
        except (ValueError, TypeError, KeyError):
            return []  # An imported run's column of this name may hold anything.

    def tags(self, candidate: Candidate) -> dict[str, str]:
        """A word on some of a candidate's articles, by their ids."""
        return {}

    def disagreements(self, candidate: Candidate) -> dict[str, str]:
        """For each field on which the articles differ, the figures that they give."""
        return {}

    def reported(self, candidate: Candidate, count: str) -> list[Span]:
        """Where each article gives its own figure for a count. The figure is the span's `value`."""
        try:
            spans = list(map(Span.from_json, candidate.details.get("reported", {}).get(count, ())))
        except (ValueError, TypeError, KeyError, AttributeError):
            return []  # As for evidence.
        return [span for span in spans if type(span.values.get("value")) is int]

    def search_for(self, candidate: Candidate) -> str:
        """A search that finds all the articles about it, if it cites only examples and has a name."""
        return ""

    def term_searches(self, candidate: Candidate) -> dict[str, str]:
        """Searches whose counts by day show how it arose, each under a caption."""
        return {}

    def comparison(self, candidates: Sequence[Candidate]) -> Chart | None:
        """A chart that sets the candidates side by side."""
        return None

    def location(self, candidate: Candidate) -> Location | None:
        """Where it goes on a map."""
        return None

    def infobox_settings(self, candidate: Candidate, source: str) -> dict[str, str]:
        """For the detector `infobox`. `source` is the candidate's run or gold."""
        raise NotImplementedError

    # Filtering

    @cached_property
    def type_field(self) -> Field | None:
        return next((field for field in self.fields if field.name == self.typed_by), None)

    @cached_property
    def date_field(self) -> Field | None:
        return next((field for field in self.fields if isinstance(field, Date)), None)

    @property
    def toll_fields(self) -> list[Field]:
        return []

    @property
    def has_days(self) -> bool:
        """A ranking's articles are only examples, unless it shows them through time."""
        return self.has_timeline or not self.is_ranking

    @property
    def has_places(self) -> bool:
        return any(field in POINT or isinstance(field, Place) for field in self.fields)

    def type_paths(self, candidate: Candidate) -> tuple[tuple[str, ...], ...]:
        """Each of its types, after the wider types that it lies under."""
        value = candidate.fields.get(self.typed_by)
        labels = value if isinstance(value, list) else [value]
        return tuple(tuple(str(label).split(NESTING)) for label in labels if not is_blank(label))

    def period(self, candidate: Candidate) -> tuple[str, str] | None:
        """Its own first and last day, if it has any. Either may be only a month or a year."""
        day = candidate.fields.get(self.date_field.name) if self.date_field else None
        return (day, day) if day else None

    def named_place(self, candidate: Candidate) -> NamedPlace | None:
        return None

    # Reading and writing

    def known_columns(self) -> set[str]:
        fields = (column for field in self.fields for column in field.columns)
        return {*self.signature, *fields, *self.own_details, "article_ids", "score"}

    def fits(self, columns: Set[str]) -> bool:
        return columns >= set(self.signature)

    def is_surely_in(self, rows: Sequence[Record]) -> bool:
        """Whether these first rows, under the file's own names, are from a program known to write this kind."""
        return False

    def read(self, path: Path, rows: Iterable[tuple[Where, Record]], refuse: Refuse) -> list[Candidate]:
        candidates = []
        for line, row in rows:
            with refusing_at(path, line, refuse):
                candidates.append(self.read_row(row))
        return candidates

    def read_answer_row(self, row: Record) -> Record | None:
        """A row of a judge's answer, in a table with a column for each field. None if it says nothing."""
        raise NotImplementedError

    def answers_of(self, records: Sequence[Record]) -> list[Answer]:
        """What one judge's rows about one item come to."""
        raise NotImplementedError

    def read_row(self, row: Record) -> Candidate:
        if missing := [name for name in self.signature if name not in row]:
            raise ValueError(f"the file holds {self.plural}, but this row has no {missing[0]}")
        given = [field for field in self.fields if field.name in row]
        if self.can_be_unlabelled:
            given = [field for field in given if row[field.name] != NOT_LABELLED]
        record = self.checked({field.name: field.from_cells(row) for field in given})
        if "article_id" in self.signature:
            articles = [text_of(row, "article_id", required=True)]
        else:
            ids = row.get("article_ids")
            articles = ARTICLE_IDS.parse([str(one) for one in ids] if isinstance(ids, list) else ids)
        taken = self.known_columns().difference(self.own_details).union(ABOUT_THE_ARTICLE)
        details = {name: value for name, value in row.items() if name not in taken and value != ""}
        return Candidate(tuple(dict.fromkeys(articles)), record, read_score(row), details)

    def checked(self, record: Record) -> Record:
        """A parsed record from a file. Raises ValueError if its values do not go together."""
        for field in self.fields:
            if field.required and field.name in record and is_blank(record[field.name]):
                raise ValueError(f"{field.name} is empty")
        return record

    def filled_in(self, record: Record) -> Record:
        """A judge's record, parsed, with every editable field. Raises ValueError if it cannot be saved."""
        return self.checked({field.name: field.parse(record.get(field.name)) for field in self.editable_fields})

    def linked(self, candidates: list[Candidate], read: ReadArticles) -> list[Candidate]:
        """A file's candidates, completed from the project's articles. Raises ValueError if they do not fit them."""
        return candidates

    def rows(self, candidate: Candidate) -> Iterator[dict[str, Value]]:
        """The candidate as JSON."""
        ids = candidate.article_ids
        articles = {"article_id": ids[0]} if "article_id" in self.signature else {"article_ids": ids}
        yield {**articles, **candidate.fields, **score_cell(candidate), **candidate.details}

    def cells(self, row: Record) -> dict[str, Value]:
        """One of `rows` for a table. What a cell cannot hold in plain words is left out."""
        fields, cells = {field.name: field for field in self.fields}, dict[str, Value]()
        for name, value in row.items():
            if name in fields:
                cells |= fields[name].to_cells(value)
            elif isinstance(value, list | tuple) and not any(isinstance(one, list | tuple | dict) for one in value):
                cells[name] = join_entries(value)
            elif not isinstance(value, list | tuple | dict):
                cells[name] = value
        return cells

    def tool_labels(self, candidate: Candidate) -> Iterator[tuple[str, dict[str, str]]]:
        """For other annotation tools: items, each with a label for some questions."""
        raise StoryjudgeError(f"That format has no place for {self.plural}. Use JSON Lines.")

    def trec_lines(self, candidate: Candidate, score: float | None) -> Iterator[trec.Line]:
        """With a `score` for a run, and without for a gold."""
        raise StoryjudgeError(f"TREC files have no place for {self.plural}. Use JSON Lines.")

    def topic_and_document(self, item: Item) -> tuple[str, str]:
        """For qrels."""
        topic, _, document = item.id.rpartition(" ")
        return topic or "-", document

    def from_answers(self, ratings: Sequence[Rating]) -> list[Candidate]:
        """From another tool's file, which has one answer for each item."""
        return self.from_marks({one.item: [(span, {}) for span in one.answer.spans or ()] for one in ratings})

    # Judging

    def can_pool(self, other: "Kind") -> bool:
        """Whether a task of this kind can take its items from a run of the other."""
        return other == self

    def default_questions(self, runs: Sequence[Sequence[Candidate]]) -> tuple[Question, ...]:
        return (parse_question(0, self.question),)

    def item_id(self, candidate: Candidate) -> str:
        return self.candidate_id(candidate)

    def blank(self, article: str) -> Candidate:
        """What a judge starts from in an article in which no run found anything."""
        return Candidate((article,))

    def item(self, candidate: Candidate, description: Description, with_evidence: bool) -> Item:
        ids = tuple(sorted(candidate.article_ids))  # A run's order may be its ranking.
        item = Item(self.item_id(candidate), ids, candidate.fields, *description)
        if with_evidence:
            return replace(item, evidence=self.evidence(candidate), disagreements=self.disagreements(candidate))
        return item

    def usual_values(self, field: Field) -> Sequence[str]:
        """What a form suggests for a field of free text."""
        return ()

    def new_record(self, item: Item) -> dict[str, Value]:
        """What a record that a judge adds to this item starts with."""
        return {}

    def decoys(self, true: Sequence[Candidate], real: Sequence[Item], random: Random) -> list[Candidate]:
        """Wrong candidates made from right ones, to check judges with."""
        if self.titled_by:
            return []  # A name put to other articles would still be a real name.
        return [
            Candidate(one.article_ids, other.fields)
            for one, other in zip(true[::2], true[1::2], strict=False)
            if one.fields != other.fields and set(one.article_ids).isdisjoint(other.article_ids)
        ]

    @property
    def mark_fields(self) -> Sequence[Field]:
        """What a judge can say about each mark."""
        return ()

    def mark_values(self, given: Record) -> Record:
        """What a judge says about a mark, parsed. Raises ValueError if it cannot be saved."""
        return {field.name: field.parse(given[field.name]) for field in self.mark_fields if field.name in given}

    def to_marks(self, article: Article, claim: Candidate) -> Iterator[Span]:
        """Where a claim shows in an article: the first mention of each of its phrases."""
        for phrase in self.claimed_words(claim):
            pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
            for part in ("text", "title"):
                if found := pattern.search(getattr(article, part)):
                    yield Span(found.start(), found.end(), part, found[0])
                    break

    def from_marks(self, marked: Marked) -> list[Candidate]:
        raise NotImplementedError

    def tool_label(self, mark: Span) -> str:
        return self.span_label

    def from_tool_label(self, label: str) -> Record:
        """What another tool's label says about a mark."""
        return {}

    # Comparing and scoring

    def subjects(self, candidate: Candidate) -> Sequence[str]:
        """What it is about. Two versions of a gold differ on a subject if they have other candidates for it."""
        if self.titled_by:
            return [f"{candidate.article_ids}{candidate.fields.get('start')}{self.title(candidate.fields)}"]
        if self.event_form and not candidate.article_ids:
            return [str(candidate.details.get("reference_id") or self.candidate_id(candidate))]
        return candidate.article_ids or [""]

    def corrected_gold(self, gold: Gold, corrections: Sequence[Correction]) -> Gold:
        """What is struck out has been judged, and found wrong."""
        coverage, struck = gold.coverage, [answer for correction in corrections for answer in correction.remove]
        if coverage.judged is not None:
            coverage = replace(coverage, judged=sorted({*coverage.judged, *map(self.candidate_id, struck)}))
        elif coverage.articles or not self.is_ranking:
            cited = (article for answer in struck for article in answer.article_ids)
            coverage = replace(coverage, articles=sorted({*coverage.articles, *cited}))
        return Gold(self.corrected(gold.candidates, corrections), coverage)

    def corrected(self, gold: Sequence[Candidate], corrections: Sequence[Correction]) -> list[Candidate]:
        answers = list(gold)
        latest: dict[str, Candidate] = {}  # What has become of each answer that was mended.
        for correction in corrections:
            remove = list(correction.remove)
            add = [replace(new, details={**new.details, **CORRECTED}) for new in correction.add]
            if len(remove) == len(add) == 1:
                # Several corrections may each mend another field of the same answer.
                original, id_ = remove[0], self.candidate_id(remove[0])
                changes = {name: value for name, value in add[0].fields.items() if original.fields.get(name) != value}
                remove = [latest.get(id_, original)]
                latest[id_] = replace(add[0], fields={**remove[0].fields, **changes})
                add = [latest[id_]]
            for old in remove:
                claims = list(map(self.candidate_id, answers))
                if self.candidate_id(old) not in claims:
                    raise StoryjudgeError(
                        "A correction is about an answer that this version of the gold does not have."
                    )
                del answers[claims.index(self.candidate_id(old))]
            answers += add
        return answers

    def score(self, contest: Contest) -> Tally:
        raise NotImplementedError

    def examples(self, gold: Sequence[Candidate], coverage: Coverage, read: ReadArticles) -> Sequence[Candidate]:
        """A run or a gold, as a detector that names it gets it."""
        return gold

    def completed(self, candidates: list[Candidate]) -> list[Candidate]:
        """A detector's candidates, as they are to be kept."""
        return candidates


CORRECTED = {"decided": "corrected"}


def place_in_brief(names: Sequence[str]) -> str:
    """Its own name and its country's, without what lies between."""
    return f"{names[0]}, {names[-1]}" if len(names) > 1 else "".join(names)


def read_score(row: Record) -> float | None:
    text = text_of(row, "score")
    try:
        score = float(text.replace(",", ".")) if text else None
    except ValueError:
        raise ValueError(f"score must be a number, not {text!r}") from None
    return None if score is None or math.isnan(score) else score


def score_cell(candidate: Candidate) -> dict[str, Value]:
    return {} if candidate.score is None else {"score": candidate.score}
