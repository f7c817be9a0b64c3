"""Fits all the models of the event detector, each on what the earlier ones give."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.extractor import Extractor, Report
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.template import fill_template
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.confidence import confidence_features
from storyjudge_engine.detectors.events.incidents.finding import (
    WORTH_READING,
    classify_mentions,
    find_mentions,
    first_impressions,
    impressions_of,
)
from storyjudge_engine.detectors.events.incidents.linking import is_worth_linking, link_mentions
from storyjudge_engine.detectors.events.incidents.mentions import Clause, aside_of, later_clauses
from storyjudge_engine.detectors.events.incidents.profiles import make_profiles
from storyjudge_engine.detectors.events.incidents.status import Impression, status_features
from storyjudge_engine.detectors.events.models import FusionModels, IncidentModels, MentionModels, Models
from storyjudge_engine.detectors.events.settings import EventSettings
from storyjudge_engine.detectors.events.wording import TYPE_NAMES, WordingModels
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.network import Network
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.locate import toponyms_by_article
from storyjudge_engine.places.scenes import Toponym
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article
from training import fit_asides, fit_fusion, fit_mentions, incident_corpora
from training.fit_fusion import TrainingExample
from training.fit_incidents import Stream, confidence_examples, fit_link
from training.fit_mentions import StatusExample
from training.fit_places import Example, Ranking, fit_binary, fit_ranking
from training.incident_corpora import MAIN, ClauseLabel, Period, made_up_articles, read_cases, read_periods

CORPORA = sorted({*incident_corpora.CORPORA, *fit_fusion.CORPORA, "wikipedia-crisis"})
_SENTENCES = EventSettings.model_fields["sentences"].default
_FOLDS = 3
_LOOK_ALIKES = 900  # Mentions of local shootings, which teach that like reports need not be of one incident.


class Reading(NamedTuple):
    """A period as the detector would read it, by wording models that have not seen it."""

    period: Period
    wording: WordingModels
    first: dict[str, Impression]
    reports: dict[str, Report]
    toponyms: dict[str, list[Toponym]]

    @property
    def articles(self) -> list[Article]:
        return [report.article for report in self.reports.values()]

    @property
    def extractor(self) -> Extractor:
        return Extractor(self.articles, Context())


def fit_wordings(data: Path, periods: Sequence[Period]) -> tuple[WordingModels, dict[str, WordingModels]]:
    """The models to ship and, by each period's name, ones that have not seen it."""
    passages = [
        *fit_mentions.other_passages(data),
        *(one for period in periods for one in fit_mentions.passages(period)),
    ]
    unseen: dict[str, WordingModels] = {}
    for fold in range(_FOLDS):
        names = {period.name for period in periods[fold::_FOLDS]}
        unseen |= dict.fromkeys(names, fit_mentions.fit_wordings([one for one in passages if one.source not in names]))
    return fit_mentions.fit_wordings(passages), unseen


def read(period: Period, wording: WordingModels, context: Context | None = None) -> Reading:
    """A corpus of cases is read whole."""
    context = context or Context()
    extractor = Extractor(period.articles, context)
    first = first_impressions(
        extractor.triggered(period.articles) if period.is_whole else period.articles, extractor, wording
    )
    wanted = [
        article
        for article in period.articles
        if article.id in first and (first[article.id].current >= WORTH_READING or not period.is_whole)
    ]
    stories = [[article] for article in wanted] if period.is_whole else period.stories()
    toponyms = toponyms_by_article(stories, shipped_gazetteer(), context)
    return Reading(period, wording, first, extractor.reports(wanted, _SENTENCES), toponyms)


def labelled_clauses(reading: Reading) -> Iterator[tuple[Article, Clause, dict[str, float], ClauseLabel]]:
    extractor = reading.extractor
    for key, labels in reading.period.asides.items():
        if key in reading.reports:
            (report,) = settle_roles([reading.reports[key]])
            if pack := extractor.pack_of(report.article):
                named = reading.toponyms.get(key, [])
                for clause, features in later_clauses(report, named, pack, shipped_gazetteer(), fit_asides.PRIOR):
                    yield from ((report.article, clause, features, one) for one in fit_asides.labels_of(clause, labels))


def mentions_of(reading: Reading, aside: LinearModel) -> list[IncidentMention]:
    articles, extractor = reading.articles, reading.extractor
    return find_mentions(articles, reading.reports, reading.toponyms, extractor, shipped_gazetteer(), aside, silent)


def status_examples(reading: Reading, mentions: Sequence[IncidentMention]) -> Iterator[StatusExample]:
    period = reading.period
    labelled = [
        (mention, statuses, period.weight_of(mention.article))
        for mention in mentions
        if mention.is_main and (statuses := period.possible_statuses(mention.article))
    ]
    labelled += [
        (aside_of(article, clause), [label.status], 2.0)
        for article, clause, _, label in labelled_clauses(reading)
        if label.status != MAIN
    ]
    seen = impressions_of([mention for mention, _, _ in labelled], reading.first, reading.extractor, reading.wording)
    for (mention, statuses, weight), impression in zip(labelled, seen, strict=True):
        yield StatusExample(status_features(mention, impression), statuses, weight)


def type_rankings(reading: Reading, mentions: Sequence[IncidentMention]) -> Iterator[Ranking]:
    """From the first reports of each incident."""
    main = {mention.article.id: mention for mention in mentions if mention.is_main}
    for incident in reading.period.incidents:
        if (types := incident.get("type")) and types[0] in TYPE_NAMES:
            for key in filter(main.__contains__, incident.get("reports", [])[:2]):
                yield fit_mentions.type_ranking(main[key], reading.first[key], types[0], 1.0)


def fit_mention_models(
    readings: Sequence[Reading], wording: WordingModels
) -> tuple[MentionModels, dict[str, list[IncidentMention]]]:
    """With each period's classified mentions."""
    aside = fit_asides.fit_aside(
        [(features, label) for one in readings for _, _, features, label in labelled_clauses(one)]
    )
    found = {reading.period.name: mentions_of(reading, aside) for reading in readings}
    status = fit_mentions.fit_status(
        [one for each in readings for one in status_examples(each, found[each.period.name])]
    )
    types = fit_ranking([one for each in readings for one in type_rankings(each, found[each.period.name])])
    models = MentionModels(wording, aside, status, types)
    return models, {one.period.name: classified_of(one, found[one.period.name], models) for one in readings}


def classified_of(
    reading: Reading, mentions: Sequence[IncidentMention], models: MentionModels
) -> list[IncidentMention]:
    return classify_mentions(
        mentions, reading.first, reading.extractor, models._replace(wording=reading.wording), silent
    )


def fusion_examples(period: Period, mentions: Sequence[IncidentMention]) -> Iterator[TrainingExample]:
    main = [one for one in mentions if one.is_main and (is_worth_linking(one) or not period.is_whole)]
    by_incident: dict[int, list[IncidentMention]] = {}
    for mention in main:
        if len(places := period.incidents_of.get(mention.article.id, [])) == 1:
            by_incident.setdefault(places[0], []).append(mention)
    for place, own in by_incident.items():
        incident = period.incidents[place]
        weight = fit_fusion.CORPORA.get(period.name, period.weight * (0.5 if incident.get("optional") else 1.5))
        yield TrainingExample(incident, own, weight)


def fit_fusion_models(periods: Sequence[Period], mentions: Mapping[str, Sequence[IncidentMention]]) -> FusionModels:
    examples = [example for period in periods for example in fusion_examples(period, mentions[period.name])]
    return FusionModels(
        fit_fusion.fit_counts(examples),
        fit_fusion.fit_dates(examples),
        fit_fusion.fit_places(examples, shipped_gazetteer()),
    )


def stream_of(period: Period, mentions: Sequence[IncidentMention]) -> Stream:
    worthy = list(filter(is_worth_linking, mentions))
    languages = Extractor([mention.article for mention in worthy], Context()).languages
    return Stream(period, worthy, make_profiles(worthy, languages, {}, shipped_gazetteer(), silent))


def fit_confidence(streams: Sequence[Stream], link: Network, fusion: FusionModels) -> LinearModel:
    examples: list[Example] = []
    for period, mentions, profiles in streams:
        incidents = link_mentions(mentions, profiles, link)
        events = [fill_template(incident.mentions, shipped_gazetteer(), fusion) for incident in incidents]
        examples += confidence_examples(period, events, list(map(confidence_features, incidents, events)))
    return fit_binary(examples)


def fit(data: Path, periods: Sequence[Period], cases: Sequence[Period]) -> Models:
    """`periods` are labelled whole. `cases` are corpora in which every article is about an incident."""
    wording, unseen = fit_wordings(data, [*periods, *cases])
    readings = [read(period, unseen[period.name]) for period in (*periods, *cases)]
    mention_models, mentions = fit_mention_models(readings, wording)
    fusion = fit_fusion_models([*periods, *cases], mentions)
    streams = [stream_of(period, mentions[period.name]) for period in periods]
    look_alikes = [stream_of(one, mentions[one.name][-_LOOK_ALIKES:]) for one in cases if one.name == "gun-violence"]
    link = fit_link([*streams, *look_alikes])
    return Models(mention_models, fusion, IncidentModels(link, fit_confidence(streams, link, fusion)))


def train(data: Path) -> Models:
    return fit(
        data, list(read_periods(data)), [*(read_cases(data / name) for name in fit_fusion.CORPORA), made_up_articles()]
    )
