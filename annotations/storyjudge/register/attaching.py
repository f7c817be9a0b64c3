"""Attaching records to known events: those of a detector that cannot follow events, and those of a run."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyjudge.kinds.base import Kind
from storyjudge.measures.similarity import record_similarity, shared_articles
from storyjudge.model.fields import Count, is_blank
from storyjudge.register.duplicates import are_far_apart
from storyjudge_engine.records import Candidate


def combined(kind: Kind, earlier: Candidate, later: Candidate) -> Candidate:
    """The later one fills what is empty, and its counts replace the earlier ones, since tolls move."""
    values = dict(earlier.fields)
    for field in kind.fields:
        names = kind.going_with(field.name)
        is_wanted = isinstance(field, Count) or is_blank(earlier.fields.get(names[0]))
        if is_wanted and not is_blank(later.fields.get(field.name)):
            values[field.name] = later.fields[field.name]
    details = {**later.details, **earlier.details}
    if evidence := [span.to_json() for one in (earlier, later) for span in kind.evidence(one)]:
        details["evidence"] = list({repr(span): span for span in evidence}.values())
    scores = [one.score for one in (earlier, later) if one.score is not None]
    articles = tuple(dict.fromkeys((*earlier.article_ids, *later.article_ids)))
    return Candidate(articles, values, max(scores, default=None), details)


def by_story(
    kind: Kind, known: Sequence[Candidate], found: Sequence[Candidate], story_of: Mapping[str, int]
) -> list[Candidate]:
    """The known events and then the new ones. A record joins the first of its story that it does not contradict."""
    events, in_story = list(known), defaultdict[int | None, list[int]](list)
    for at, event in enumerate(known):
        for own in {story_of[article] for article in event.article_ids if article in story_of}:
            in_story[own].append(at)
    for record in found:
        story = story_of.get(record.article_ids[0])
        # Two records of one article are two events.
        others = (at for at in in_story[story] if set(record.article_ids).isdisjoint(events[at].article_ids))
        home = next((at for at in others if story is not None and not are_far_apart(kind, events[at], record)), None)
        if home is None:
            in_story[story].append(len(events))
            events.append(record)
        else:
            events[home] = combined(kind, events[home], record)
    return events


def by_articles(kind: Kind, known: Sequence[Candidate], found: Sequence[Candidate]) -> list[Candidate]:
    """The known events and then the new ones. A record is the event that has at least half its articles, one to one."""
    homes = defaultdict(list)
    for at, event in enumerate(known):
        for key in event.article_ids or [kind.candidate_id(event)]:
            homes[key].append(at)
    pairs = []
    for number, record in enumerate(found):
        keys = record.article_ids or [kind.candidate_id(record)]
        for at, shared in Counter(at for key in keys for at in homes.get(key, ())).items():
            if 2 * shared >= min(len(keys), len(known[at].article_ids)):
                overlap = shared_articles(record, known[at]) if record.article_ids else 1.0
                pairs.append((overlap + record_similarity(kind.fields, record.fields, known[at].fields), number, at))
    events, placed, taken = list(known), set(), set()
    for _, number, at in sorted(pairs, reverse=True):
        if number not in placed and at not in taken:
            articles = tuple(dict.fromkeys((*known[at].article_ids, *found[number].article_ids)))
            events[at] = replace(found[number], article_ids=articles)
            placed.add(number)
            taken.add(at)
    return events + [record for number, record in enumerate(found) if number not in placed]
