"""Takes each subject from its articles to its entries, and notes what the user should know of the result."""

from collections.abc import Sequence
from typing import Any

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.infobox.assembling import assemble
from storyjudge_engine.detectors.infobox.facts import dates_and_toll
from storyjudge_engine.detectors.infobox.gathering import Gathered, gather
from storyjudge_engine.detectors.infobox.novelty import Background
from storyjudge_engine.detectors.infobox.settings import InfoboxSettings
from storyjudge_engine.detectors.infobox.subjects import Subject, find_subjects
from storyjudge_engine.detectors.keyphrases.tagging.reader import spacy_languages, tag_articles
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import in_time_order


def make_infoboxes(
    articles: Sequence[Article], settings: InfoboxSettings, context: Context
) -> tuple[list[Candidate], dict[str, Any]]:
    """The entries, and the run's findings."""
    subjects = find_subjects(articles, settings, context)
    by_time = in_time_order([article for article in articles if article.time is not None])
    entries: list[Candidate] = []
    facts = {}
    timeless = 0
    for subject in subjects:
        sample = subject.sample(settings.most_articles)
        background = Background(subject.articles, by_time, settings.novelty == "around")
        timeless += not background
        gathered = _gather(subject, sample, settings, context)
        entries += assemble(subject.name, len(sample), gathered, background, settings, context.progress)
        facts[subject.name] = dates_and_toll(subject.articles, sample, context)
    notes = []
    if undated := len(articles) - len(by_time):
        notes.append(f"Articles without a date, which cannot tell novel from active: {undated:,} of {len(articles):,}.")
    if timeless:
        notes.append(f"Infoboxes with no status, for want of articles dated before or after the event: {timeless:,}.")
    if sampled := sum(len(subject.articles) > settings.most_articles for subject in subjects):
        notes.append(f"Infoboxes made from a sample of {settings.most_articles:,} of their articles: {sampled:,}.")
    sizes = {subject.name: len(subject.articles) for subject in subjects}
    languages = spacy_languages(settings.tagger)
    return entries, {"subjects": sizes, "facts": facts, "spacy_languages": languages, "notes": notes}


def _gather(subject: Subject, sample: list[Article], settings: InfoboxSettings, context: Context) -> Gathered:
    inputs = (subject.name, tuple(subject.weights.items()), len(sample), settings.method, settings.tagger)
    tagged_articles = tag_articles(sample, settings.tagger, context)
    return context.memoize(
        "gathered", inputs, lambda: gather(tagged_articles, subject, settings.method, context.progress)
    )
