"""The kinds that a team's schemes make: one class for each unit."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.spans import OFFSETS, SpanKind, overlap, same_span
from storyjudge.measures.similarity import record_similarity, shared_articles
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.answers import Answer, Span
from storyjudge.model.choice_fields import Choice, Choices, top_label
from storyjudge.model.coverage import Coverage
from storyjudge.model.event_form import EventForm
from storyjudge.model.fields import Count, Date, Field, Place, Record, Value, has_point, is_blank
from storyjudge.model.items import Location, NamedPlace
from storyjudge.model.problems import Refuse, Where, refusing_at
from storyjudge.model.questions import Question
from storyjudge.model.schemes import Scheme, Unit
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

if TYPE_CHECKING:
    from storyjudge.kinds.scoring.detection import Detections

_LISTED_FIELDS = 4


class SchemeKind(Kind):
    scheme: Scheme
    ways = ways_without_runs = ("form",)
    can_be_unlabelled = True

    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.name = scheme, scheme.name
        self.fields = scheme.fields
        thing = {"article": "record"}.get(scheme.unit, scheme.unit)
        self.noun, self.plural = f"{thing} of {scheme.name}", f"{thing}s of {scheme.name}"
        sort = self._first(Choice) or self._first(Choices)
        self.typed_by = sort.name if sort else ""
        filtered = (sort, self._first(Date), self._first(Place), *self.toll_fields[:1])
        listed = (field for at, field in enumerate(scheme.fields) if at < _LISTED_FIELDS or field in filtered)
        self.columns = {field.name: 13 for field in listed}

    def _first(self, type_: type[Field]) -> Field | None:
        return next((field for field in self.scheme.fields if type(field) is type_), None)

    def upgraded(self, record: Record) -> Record:
        return self.scheme.upgraded(record)

    @property
    def toll_fields(self) -> list[Field]:
        return [field for field in self.scheme.fields if isinstance(field, Count)]

    def named_place(self, candidate: Candidate) -> NamedPlace | None:
        """The first that has a point, or else the first."""
        given = (candidate.fields.get(field.name) for field in self.fields if isinstance(field, Place))
        if not (place := max(filter(None, given), key=has_point, default=None)):
            return None
        names = tuple(filter(None, map(str.strip, place.get("name", "").split(","))))
        return NamedPlace(names, place.get("lat"), place.get("lon"), place.get("precision", ""))

    def location(self, candidate: Candidate) -> Location | None:
        record, place = candidate.fields, self.named_place(candidate)
        if place is None or place.lat is None or place.lon is None:
            return None
        sort, date = self._first(Choice), self._first(Date)
        type_ = top_label(record.get(sort.name) or "") if sort else ""
        return Location(place.lat, place.lon, type_, (date and record.get(date.name)) or "")

    def fits(self, columns: Set[str]) -> bool:
        return super().fits(columns) and any(field.name in columns for field in self.scheme.fields)

    def checked(self, record: Record) -> Record:
        """An empty cell of a required field cannot mean that nothing was reported, so it is not labelled."""
        asked = self.scheme.asked(record)
        unlabelled = {field.name for field in asked if field.required and is_blank(record.get(field.name))}
        return {name: value for name, value in record.items() if name not in unlabelled}

    def read_answer_row(self, row: Record) -> Record | None:
        record = {field.name: field.from_cells(row) for field in self.fields if field.name in row}
        return None if all(map(is_blank, record.values())) else record

    def filled_in(self, record: Record) -> Record:
        """Only the fields that apply."""
        values: dict[str, Value] = {}
        for field in self.scheme.fields:
            if not field.depends_on or field in self.scheme.asked(values):
                values[field.name] = field.parse(record.get(field.name))
                if field.required and is_blank(values[field.name]):
                    raise ValueError(f"{field.name} is required")
        return values

    def can_pool(self, other: Kind) -> bool:
        """Any run will do to say which articles are to be coded."""
        return True

    def item_id(self, candidate: Candidate) -> str:
        """An item is its articles, whatever is proposed for them."""
        ids = candidate.article_ids
        return ids[0] if len(ids) == 1 else self.candidate_id(Candidate(ids))

    def default_questions(self, runs: Sequence[Sequence[Candidate]]) -> tuple[Question, ...]:
        return ()

    def tool_labels(self, candidate: Candidate) -> Iterator[tuple[str, dict[str, str]]]:
        raise StoryjudgeError(f"That format has no place for {self.plural}. Use a table or JSON Lines.")

    def examples(self, gold: Sequence[Candidate], coverage: Coverage, read: ReadArticles) -> Sequence[Candidate]:
        """One for each article, with the fields that can be learnt. Its details have its `text` and `is_there`."""
        learnt = [field for field in self.scheme.fields if field.options]
        if not learnt:
            raise StoryjudgeError(f"The scheme {self.name!r} has no choice, choices, yes-no or scale field to learn.")
        cited = {article for answer in gold for article in answer.article_ids}
        nothing = [Candidate((article,)) for article in coverage.articles if article not in cited]
        texts = {one.id: f"{one.title}\n{one.text}" for one in read(sorted(cited.union(coverage.articles)))}
        examples = []
        for answer in (*gold, *nothing):
            asked = self.scheme.asked(answer.fields)
            record = {f.name: answer.fields[f.name] for f in learnt if f in asked and f.name in answer.fields}
            details = {"is_there": not cited.isdisjoint(answer.article_ids)}
            examples += [
                Candidate((article,), record, None, details | {"text": texts[article]})
                for article in answer.article_ids
                if article in texts
            ]
        return examples

    def completed(self, candidates: list[Candidate]) -> list[Candidate]:
        """A detector's proposals, without the fields that do not apply."""
        return [replace(found, fields=self._applying(found.fields)) for found in candidates]

    def _applying(self, record: Record) -> Record:
        return {field.name: record[field.name] for field in self.scheme.asked(record) if field.name in record}

    def _similarity(self, found: Candidate, answer: Candidate) -> float:
        return shared_articles(found, answer) + record_similarity(self.scheme.fields, found.fields, answer.fields) / 100

    def _tally(self, records: "Detections", headline: str | None, unit_name: str, note: str) -> Tally:
        from storyjudge.kinds.scoring.fields import score_fields

        charts = score_fields(records, self.scheme.fields)
        notes = [
            f"{note} What the run lacks counts as wrong in every field. An empty field equals only another empty one, "
            "and a field that the gold leaves unlabelled is not scored."
        ]
        return records.tally(unit_name, headline or "fields_right", charts=charts, notes=notes)


class ArticleScheme(SchemeKind):
    description = "A record for each article, with the fields of the team's own scheme."
    signature = ("article_id",)
    has_one_row_for_each_article = True

    def read(self, path: Path, rows: Iterable[tuple[Where, Record]], refuse: Refuse) -> list[Candidate]:
        found: dict[tuple[str, ...], Candidate] = {}
        for line, row in rows:
            with refusing_at(path, line, refuse):
                candidate = self.read_row(row)
                if found.setdefault(candidate.article_ids, candidate).fields != candidate.fields:
                    raise ValueError(
                        f"article {candidate.article_ids[0]} has two different rows, and {self.name} takes one"
                    )
        return list(found.values())

    def answers_of(self, records: Sequence[Record]) -> list[Answer]:
        return [Answer(values=record) for record in records]

    def tool_labels(self, candidate: Candidate) -> Iterator[tuple[str, dict[str, str]]]:
        shown = {field.name: field.show(candidate.fields.get(field.name)) for field in self.fields}
        yield candidate.article_ids[0], {name: text for name, text in shown.items() if text}

    def from_answers(self, ratings: Sequence[Rating]) -> list[Candidate]:
        return [self.read_row({"article_id": rating.item, **rating.answer.values}) for rating in ratings]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections

        records = Detections(self, contest, lambda record: record.article_ids, lambda *_: 1)
        if len(contest.articles()) > len(contest.gold):  # Some articles are known to have no record.
            records.report_found("Records found")
        return self._tally(records, None, "articles", "Records are matched by their article.")


class EventScheme(SchemeKind):
    description = "A record for each event, with its articles and the fields of the team's own scheme."
    signature = ("article_ids",)
    has_timeline = has_coverage_chart = has_register = can_be_missed = splits_by_articles = True

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        if (date := self._first(Date)) and (place := self._first(Place)):
            named = (field for field in scheme.fields if field.name == "type" and not field.is_list)
            self.event_form = EventForm(date, place, next(named, self._first(Choice)), (scheme.name,))

    def read_answer_row(self, row: Record) -> Record | None:
        """Our own table says "No event" where a judge found none."""
        if row.get("record") == "No event":
            return {}
        record = super().read_answer_row(row)
        return dict.fromkeys(field.name for field in self.fields) if record is None and row.get("record") else record

    def answers_of(self, records: Sequence[Record]) -> list[Answer]:
        return [Answer(events=tuple(filter(None, records)))]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections

        events = Detections(self, contest, lambda event: event.article_ids, self._similarity)
        events.report_found("Events found")
        note = "Events are aligned one to one by their shared articles, and then by their fields."
        return self._tally(events, "detection.f1", "events, with those of one article together", note)


class SpanScheme(SchemeKind, SpanKind):
    description = "Words marked in the text, each with the fields of the team's own scheme."
    ways = ways_without_runs = ("marking",)

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        self.fields, self.span_label = (*OFFSETS, *scheme.fields), scheme.name

    def mark_values(self, given: Record) -> Record:
        return self.filled_in(given)

    def read_answer_row(self, row: Record) -> Record | None:
        record = super().read_answer_row(row)
        if record is None:
            return None
        if record.get("start") is None or record.get("end") is None:
            raise ValueError("a span needs its start and its end")
        return Span.from_json(
            {**record, "field": row.get("field") or "text", "surface": record.get("surface") or ""}
        ).to_json()

    def answers_of(self, records: Sequence[Record]) -> list[Answer]:
        return [Answer(spans=tuple(map(Span.from_json, records)))]

    def tool_label(self, mark: Span) -> str:
        """Other tools' spans have one label, which is the first field that is a choice."""
        field = self._first(Choice)
        return (field and field.show(mark.values.get(field.name))) or self.span_label

    def from_tool_label(self, label: str) -> Record:
        field = self._first(Choice)
        return {field.name: field.parse(label)} if field and label != self.span_label else {}

    def examples(self, gold: Sequence[Candidate], coverage: Coverage, read: ReadArticles) -> Sequence[Candidate]:
        raise StoryjudgeError(f"The unit of {self.name!r} is the span. Only articles and events can be learnt.")

    def _similarity(self, found: Candidate, answer: Candidate) -> float:
        return super()._similarity(found, answer) + 0.1 * same_span(found, answer) if overlap(found, answer) else 0

    def _is_right(self, found: Candidate, answer: Candidate) -> bool:
        labelled = (field for field in self.fields if field.name in answer.fields and field.name != "surface")
        return all(field.matches(found.fields.get(field.name), answer.fields[field.name]) for field in labelled)

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections

        spans = Detections(self, contest, lambda span: span.article_ids, self._similarity)
        spans.count("labelled_span", self._is_right)
        spans.sheet.family("labelled_span", "Span and fields are right")
        spans.score_spans()
        return self._tally(spans, "labelled_span.f1", "articles", "Spans that overlap are aligned one to one.")


def scheme_kind(scheme: Scheme) -> SchemeKind:
    by_unit: dict[Unit, type[SchemeKind]] = {"article": ArticleScheme, "event": EventScheme, "span": SpanScheme}
    return by_unit[scheme.unit](scheme)
