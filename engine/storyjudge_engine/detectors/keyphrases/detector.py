"""Gives each article its key-phrases."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.choosing import best_phrases
from storyjudge_engine.detectors.keyphrases.keywords import KEYWORDS_FIELD
from storyjudge_engine.detectors.keyphrases.settings import KeyphraseSettings
from storyjudge_engine.detectors.keyphrases.tagging.phrases import usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.reader import (
    parsed_languages,
    sizes,
    spacy_languages,
    tag_as_given,
    without_outlets,
)
from storyjudge_engine.language.identify import languages_of
from storyjudge_engine.learning.arrays import batches
from storyjudge_engine.records import Article, Candidate

_JOB_CHARACTERS, _CHARACTERS_A_SECOND = 100_000, 400_000


def detect(articles: Sequence[Article], settings: KeyphraseSettings, context: Context) -> list[Candidate]:
    """One candidate for each article, in the articles' order."""
    context.findings["spacy_languages"] = spacy_languages(settings.tagger)
    articles = without_outlets(articles)
    if not articles or parsed_languages(languages_of(articles, context.progress), settings.tagger):
        return _find(settings, articles, context)  # There the parsing is what is spread, and kept.
    costs, found = sizes(articles), list[Candidate]()
    parts = ([articles[at] for at in batch.tolist()] for batch in batches(costs, _JOB_CHARACTERS))
    jobs = ((part, {one.id: context.keywords.get(one.id, ()) for one in part}) for part in parts)
    find = partial(_find_in_job, settings.model_copy(update={"tagger": "built-in"}))

    def tick() -> None:
        context.progress("Reading phrases", len(found), len(articles))

    with closing(context.workers.map(find, jobs, tick, costs.sum() / _CHARACTERS_A_SECOND)) as results:
        for some in results:
            found += some
    return found


def _find_in_job(settings: KeyphraseSettings, job: tuple[list[Article], dict[str, Sequence[str]]]) -> list[Candidate]:
    articles, keywords = job
    return _find(settings, articles, Context(keywords=keywords))


def _find(settings: KeyphraseSettings, articles: Sequence[Article], context: Context) -> list[Candidate]:
    found = []
    for tagged in tag_as_given(articles, settings.tagger, context):
        best = best_phrases(tagged, settings.method, settings.phrases)
        fields = {"keyphrases": [usual_spelling(uses) for uses in best]}
        in_article = ([use for use in uses if use.passage.field != KEYWORDS_FIELD] for uses in best)
        evidence = [uses[0].span(tagged.article.id) for uses in in_article if uses]
        found.append(Candidate((tagged.article.id,), fields, details={"evidence": evidence}))
    return found
