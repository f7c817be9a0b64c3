"""Gives each article its key-phrases."""

from collections.abc import Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.infoboxes.keyphrases.choosing import best_phrases
from storyjudge_engine.infoboxes.reading.phrases import usual_spelling
from storyjudge_engine.infoboxes.reading.reader import read, spacy_languages
from storyjudge_engine.infoboxes.settings import KeyphraseSettings
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: KeyphraseSettings, context: Context) -> list[Candidate]:
    """One candidate for each article, in the articles' order."""
    found = []
    context.findings["spacy_languages"] = spacy_languages(settings.tagger)
    for reading in read(articles, settings.tagger, context):
        best = best_phrases(reading, settings.method, settings.phrases)
        fields = {"keyphrases": [usual_spelling(uses) for uses in best]}
        evidence = [uses[0].span(reading.article.id) for uses in best]
        found.append(Candidate((reading.article.id,), fields, details={"evidence": evidence}))
    return found
