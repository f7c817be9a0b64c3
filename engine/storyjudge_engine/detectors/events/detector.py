"""Finds events: find the mentions of incidents, group them into incidents, and fuse each incident's own mentions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import mode

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.crises import is_crisis
from storyjudge_engine.detectors.events.extractor import Extractor
from storyjudge_engine.detectors.events.fusion.evidence import Finding
from storyjudge_engine.detectors.events.fusion.template import fill_template
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.confidence import chance_of_any, chance_of_current, likeliest_status
from storyjudge_engine.detectors.events.incidents.finding import (
    WORTH_READING,
    classify_mentions,
    find_mentions,
    first_impressions,
)
from storyjudge_engine.detectors.events.incidents.linking import (
    Incident,
    is_worth_linking,
    link_mentions,
    settled_incidents,
    with_story_mates,
)
from storyjudge_engine.detectors.events.incidents.profiles import Profiles, make_profiles
from storyjudge_engine.detectors.events.incidents.status import Impression, has_own_harm
from storyjudge_engine.detectors.events.models import Models, shipped_models
from storyjudge_engine.detectors.events.settings import PER_ARTICLE, EventSettings
from storyjudge_engine.detectors.events.stories import stories_of
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.locate import toponyms_by_article
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import in_time_order


def detect(
    articles: Sequence[Article], settings: EventSettings, context: Context, models: Models | None = None
) -> list[Candidate]:
    """The surest first. `models` stand in for the shipped ones."""
    run = Run(articles, settings, context, models or shipped_models())
    if run.extractor.unread:
        context.findings["notes"] = [f"Not read, for want of a language pack: {run.extractor.unread_text()}."]
    if settings.learn_from:
        return sorted(run.own_events(), key=_rank, reverse=True)
    events = sorted(run.events(run.incidents(run.mentions())), key=_rank, reverse=True)
    if settings.only_current:
        return [event for event in events if (event.score or 0) >= settings.min_confidence]
    return sorted(events, key=lambda event: event.details["in_passing"])


def _rank(event: Candidate) -> tuple[float, float]:
    """Among events that are as sure, coverage counts most, and then casualties."""
    casualties = sum(event.fields[slot] or 0 for slot in ("killed", "injured", "kidnapped"))
    return event.score or 0, math.log1p(len(event.article_ids)) + 0.1 * math.log1p(min(casualties, 1000))


class Run:
    """The steps, with what they share."""

    def __init__(self, articles: Sequence[Article], settings: EventSettings, context: Context, models: Models) -> None:
        self.articles, self.settings, self.context, self.models = articles, settings, context, models
        self.extractor = Extractor(articles, context)
        if not settings.learn_from:
            self.extractor.require_a_pack()
        self.stories = stories_of(articles, settings, context)
        self.gazetteer = open_gazetteer(context.progress)

    def mentions(self) -> list[IncidentMention]:
        """Classified, and in order of time."""
        extractor, models = self.extractor, self.models.mentions
        triggered = extractor.triggered([article for story in self.stories.articles for article in story])
        first = first_impressions(triggered, extractor, models.wording)
        wanted = self._worth_reading(triggered, first)
        stories = [story for story in self.stories.articles if any(article.id in wanted for article in story)]
        if self.stories.are_settled:
            quiet = [article for story in stories for article in story if article.id not in first]
            first |= first_impressions(quiet, extractor, models.wording)
        else:
            stories = [[article for article in story if article.id in wanted] for story in stories]
        return classify_mentions(self._read(stories), first, extractor, models, self.context.progress)

    def incidents(self, mentions: Sequence[IncidentMention]) -> list[Incident]:
        worthy = [mention for mention in mentions if is_worth_linking(mention, self.settings.only_current)]
        if not self.stories.are_settled:
            return with_story_mates(self._linked(worthy), self.stories.articles)
        asides = [mention for mention in worthy if not mention.is_main]
        others = [Incident([one]) for one in asides] if self.settings.stories == PER_ARTICLE else self._linked(asides)
        return settled_incidents(mentions, worthy, self.stories.articles) + others

    def events(self, incidents: Sequence[Incident]) -> Iterator[Candidate]:
        for incident in paced(incidents, "Filling templates", self.context.progress, every=1):
            event = self._template(incident.mentions)
            if self.settings.only_current:
                score = chance_of_current(incident, event, self.models.incidents.confidence)
            else:
                score = chance_of_any(incident)
            later = [mention.article for mention in incident.mentions if mention.reporting < 0.5] + [*incident.quiet]
            details: dict[str, object] = {
                "in_passing": not any(mention.is_main for mention in incident.mentions),
                "follow_ups": list(dict.fromkeys(article.id for article in in_time_order(later))),
            }
            if not self.settings.only_current and (status := likeliest_status(incident)) != "current":
                details["not_current"] = status
            if typical := self._with_the_toll(incident, event):
                details["typical"] = typical
            articles = in_time_order([*(mention.article for mention in incident.mentions), *incident.quiet])
            article_ids = tuple(dict.fromkeys(article.id for article in articles))
            yield Candidate(article_ids, event.fields, round(score, 2), {**event.details, **details})

    def _with_the_toll(self, incident: Incident, event: Candidate) -> str | None:
        """The first report in the usual language whose headline gives the dead. Any other may give an early figure."""
        languages, figures = self.extractor.languages, event.details["reported"].get("killed", ())
        reports = {mention.article.id for mention in incident.mentions if mention.is_main and mention.reporting >= 0.5}
        usual = mode(languages[mention.article.id] for mention in incident.mentions)
        saying = (
            one["article_id"] for one in figures if (one["field"], one["value"]) == ("title", event.fields["killed"])
        )
        return next((str(key) for key in saying if key in reports and languages[key] == usual), None)

    def own_events(self) -> Iterator[Candidate]:
        """One for each story that is like the examples of `learn_from`."""
        # Imported here because scikit-learn is slow to load.
        from storyjudge_engine.detectors.events.own_types import own_types

        stories, progress = self.stories.articles, self.context.progress
        types = own_types(stories, self.context.named["learn_from"], self.articles, self.extractor, progress)
        typed = [(story, found) for story, found in zip(stories, types, strict=True) if found]
        main = {one.article.id: one for one in self._read([story for story, _ in typed]) if one.is_main}
        for story, found in paced(typed, "Filling templates", progress, every=1):
            event = self._template([main[article.id] for article in story], found)
            yield replace(event, score=round(found.confidence, 3))

    def _worth_reading(self, triggered: Sequence[Article], first: Mapping[str, Impression]) -> set[str]:
        if self.settings.only_current:
            leads = (
                self.extractor.reports(triggered, None, "Reading leads") if self.context.named.get("lexicon") else {}
            )
            by_own_words = {key for key, lead in leads.items() if has_own_harm(lead)}
            return by_own_words | {key for key, seen in first.items() if seen.current >= WORTH_READING}
        leads = self.extractor.reports(triggered, None, "Reading leads")
        return {key for key, lead in leads.items() if is_crisis(lead, first[key].anything)}

    def _read(self, stories: Sequence[Sequence[Article]]) -> list[IncidentMention]:
        articles = in_time_order(list({article.id: article for story in stories for article in story}.values()))
        reports = self.extractor.reports(articles, self.settings.sentences)
        toponyms = toponyms_by_article(stories, self.gazetteer, self.context)
        model, progress = self.models.mentions.aside, self.context.progress
        return find_mentions(articles, reports, toponyms, self.extractor, self.gazetteer, model, progress)

    def _linked(self, mentions: Sequence[IncidentMention]) -> list[Incident]:
        if not mentions:
            return []
        return link_mentions(mentions, self.profiles(mentions), self.models.incidents.link, self.context.progress)

    def profiles(self, mentions: Sequence[IncidentMention]) -> Profiles:
        story_of = {article.id: number for number, story in enumerate(self.stories.articles) for article in story}
        return make_profiles(mentions, self.extractor.languages, story_of, self.gazetteer, self.context.progress)

    def _template(self, mentions: Sequence[IncidentMention], own_type: Finding[str] | None = None) -> Candidate:
        return fill_template(mentions, self.gazetteer, self.models.fusion, self.settings.fusion == "learned", own_type)
