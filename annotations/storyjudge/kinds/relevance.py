"""Documents ranked or graded for topics, as in TREC."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from storyjudge.formats.tools import trec
from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.labels import linked_by
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Count, Field, Value
from storyjudge.model.items import Item
from storyjudge.model.problems import Refuse, bad_line
from storyjudge.model.results import Case
from storyjudge_engine.records import Candidate


class Relevance(Kind):
    name, noun, plural = "relevance", "document for a topic", "documents for topics"
    description = "How relevant each article is to a search topic."
    signature = ("topic", "document")
    fields = (
        Field("topic", "Topic", required=True),
        Field("document", "Document", required=True, editable=False),
        Count("grade", "Grade"),
    )
    columns = MappingProxyType({"topic": 14, "grade": 5, "Score": 7})
    question = "Is this article relevant to the topic?"
    has_cutoff = True

    def linked(self, candidates: list[Candidate], read: ReadArticles) -> list[Candidate]:
        return linked_by("document", candidates, read)

    def trec_lines(self, candidate: Candidate, score: float | None) -> Iterator[trec.Line]:
        record = candidate.fields
        yield trec.Line(record["topic"], "0", record["document"], _grade(candidate) if score is None else score)

    def topic_and_document(self, item: Item) -> tuple[str, str]:
        return item.fields["topic"], item.fields["document"]

    def read_trec(self, path: Path, encoding: str | None, refuse: Refuse) -> list[Candidate]:
        is_run, lines = trec.read(path, encoding, refuse)
        found: dict[tuple[str, str], Candidate] = {}
        for line in lines:
            record: dict[str, Value] = {"topic": line.topic, "document": line.document}
            if (line.topic, line.document) in found:
                refuse(bad_line(path, line.number, f"{line.document} is there twice for the topic {line.topic}"))
            elif is_run:
                found[line.topic, line.document] = Candidate((line.document,), record, line.value)
            elif line.value >= 0:
                found[line.topic, line.document] = Candidate((line.document,), record | {"grade": int(line.value)})
        return list(found.values())

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES
        from storyjudge.kinds.scoring.rankings import Queries

        queries, grades, lists = Queries(contest), dict[str, dict[str, int]](), dict[str, list[str]]()
        for answer in contest.gold:
            grades.setdefault(answer.fields["topic"], {})[answer.fields["document"]] = _grade(answer)
        for found in _in_trec_order(contest.found):
            lists.setdefault(found.fields["topic"], []).append(found.fields["document"])
        for topic, known in grades.items():
            ranked = list(dict.fromkeys(lists.get(topic, [])))
            queries.add(topic, [known.get(document, 0) for document in ranked], list(filter(None, known.values())))
            wrong = {
                FALSE_ALARMS: [document for document in ranked[: contest.cutoff] if not known.get(document)],
                MISSES: [document for document in known.keys() - ranked if known[document]],
            }
            for sort, documents in wrong.items():
                for document in sorted(documents):
                    queries.sheet.mistake(sort, topic, Case("", f"Topic {topic}", {"": [document]}))
        judged = sum(document in grades.get(topic, ()) for topic, ranked in lists.items() for document in ranked)
        note = "As in trec_eval -c, an unjudged document is not relevant, and a topic without a hit scores 0."
        tally = queries.tally("topics", "map", (judged, len(contest.found)), note)
        return replace(tally, unjudged="count as not relevant")


def _in_trec_order(run: Sequence[Candidate]) -> list[Candidate]:
    """By falling score and, where scores tie, by falling id. What has no score comes last, as it is listed."""
    scored = [found for found in run if found.score is not None]
    scored.sort(key=lambda found: (found.score, found.fields["document"]), reverse=True)
    return [*scored, *(found for found in run if found.score is None)]


def _grade(answer: Candidate) -> int:
    grade: int | None = answer.fields.get("grade")
    return 1 if grade is None else grade


RELEVANCE = Relevance()
