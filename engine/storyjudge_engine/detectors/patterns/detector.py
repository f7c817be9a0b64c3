"""Makes a record of each article, or story, that has a trigger."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.patterns.days import days_in
from storyjudge_engine.detectors.patterns.entries import TRIGGER, Categories
from storyjudge_engine.detectors.patterns.reader import Finding, Reader
from storyjudge_engine.detectors.patterns.sentences import by_language
from storyjudge_engine.detectors.patterns.settings import PatternsSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.locate import Location, locate_stories
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.words import lower

_MOST_EVIDENCE = 10  # For each field.
_MOST_NAMES = 3
_LEAD = 400  # Code points.


def detect(articles: Sequence[Article], settings: PatternsSettings, context: Context) -> list[Candidate]:
    if not articles:
        return []
    if settings.stories and context.scheme["unit"] != "event":
        raise StoryjudgeError(f"{context.scheme['name']!r} has a record for each article, so it cannot use stories.")
    categories = Categories(context.scheme)
    story_of = {id_: at for at, story in enumerate(context.named.get("stories", ())) for id_ in story.article_ids}
    stories = defaultdict[int | str, list[Finding]](list)
    for finding in _findings(articles, categories, context):
        stories[story_of.get(finding.sentence.article.id, finding.sentence.article.id)].append(finding)
    records = [_record(findings, categories) for findings in stories.values()]
    if place := _first(categories, "place"):
        by_id = {article.id: article for article in articles}
        locations = locate_stories([[by_id[id_] for id_ in record.article_ids] for record in records], context)
        records = [_placed(record, place, where) for record, where in zip(records, locations, strict=True)]
    return sorted(records, key=lambda record: -(record.score or 0))


def _first(categories: Categories, type_: str) -> str | None:
    return next((name for name, other in categories.types.items() if other == type_), None)


def _findings(articles: Sequence[Article], categories: Categories, context: Context) -> Iterator[Finding]:
    notes = context.findings["notes"] = []
    entries = categories.entries(context.named.get("lexicon", ()), notes)
    everything = [entry for listed in entries.values() for entry in listed]
    if not any(entry.category == TRIGGER for entry in everything):
        raise StoryjudgeError(
            f"No lexicon has a trigger for {categories.scheme!r}. Run the detector lexicon for that scheme, "
            "judge its proposals, and build a gold called lexicon."
        )
    date = _first(categories, "date")
    languages = by_language(articles)
    if others := sorted(languages.keys() - entries.keys()):
        notes.append(
            f"The lexicon has no entries in these languages, so all its others were tried: {', '.join(others)}."
        )
    for lang, some in languages.items():
        reader = Reader(categories, entries.get(lang, everything), lang)
        for article in paced(some, "Reading articles", context.progress):
            for sentence in reader.passages(article):
                yield from reader.findings(sentence)
                if date and sentence.triggers:
                    yield from (Finding(date, day, sentence, places) for places, day in days_in(sentence))


def _record(findings: Sequence[Finding], categories: Categories) -> Candidate:
    triggers = [finding for finding in findings if not finding.field]
    record, evidence = {}, [one.sentence.evidence(one.places) for one in triggers[:_MOST_EVIDENCE]]
    for field, type_ in categories.types.items():
        own = [finding for finding in findings if finding.field == field]
        record[field], used = _value(own, type_)
        evidence += [one.sentence.evidence(one.places) | {"slot": field} for one in used[:_MOST_EVIDENCE]]
    # An article that is about an event names it early, and again and again.
    weight = sum(2 if one.sentence.start < _LEAD else 1 for one in triggers)
    ids = tuple(dict.fromkeys(one.sentence.article.id for one in triggers))
    return Candidate(ids, record, round(weight / (weight + 2), 3), {"evidence": evidence})


def _value(findings: Sequence[Finding], type_: str) -> tuple[Any, list[Finding]]:
    """The value that is found most often or, of equals, first; and the findings that give it."""
    votes = Counter(lower(str(one.value)) for one in findings)
    kept = [key for key, _ in votes.most_common({"choices": None, "names": _MOST_NAMES}.get(type_, 1))]
    used = [one for key in kept for one in findings if lower(str(one.value)) == key]
    values = [next(one.value for one in used if lower(str(one.value)) == key) for key in kept]
    if type_ == "names":
        return [[name] for name in values], used
    return values if type_ == "choices" else next(iter(values), None), used


def _placed(record: Candidate, field: str, where: Location | None) -> Candidate:
    if where is None:
        return record
    place = {"name": ", ".join(where.names), "lat": where.lat, "lon": where.lon}
    evidence = [*record.details["evidence"], *({**span, "slot": field} for span in where.evidence)]
    return replace(record, fields={**record.fields, field: place}, details={"evidence": evidence})
