"""Gives each article its key-phrases."""

from collections.abc import Sequence
from typing import Any

from storyjudge_engine.contract import Context
from storyjudge_engine.infoboxes.keyphrases.extractors import thesis_phrases
from storyjudge_engine.infoboxes.keyphrases.phrases import Use, by_key, usual_spelling
from storyjudge_engine.infoboxes.keyphrases.ranker import Ranked, shipped_ranker
from storyjudge_engine.infoboxes.reading.reader import Reading, read
from storyjudge_engine.infoboxes.settings import KeyphraseSettings, Method
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: KeyphraseSettings, context: Context) -> list[Candidate]:
    """One candidate for each article, in the articles' order."""
    found = []
    for done, reading in enumerate(read(articles, settings.tagger, context)):
        context.progress("Ranking phrases", done, len(articles))
        best = rank_phrases(reading, settings.method, settings.phrases)
        fields = {"keyphrases": [usual_spelling(phrase.uses) for phrase in best]}
        evidence = [span_of(reading.article, phrase.uses[0]) for phrase in best]
        found.append(Candidate((reading.article.id,), fields, details={"evidence": evidence}))
    return found


def rank_phrases(reading: Reading, method: Method, most: int) -> list[Ranked]:
    if method == "learned":
        return shipped_ranker().rank(reading, most)
    counted = [Ranked(key, uses, len(uses)) for key, uses in by_key(thesis_phrases(reading, method)).items() if key]
    return sorted(counted, key=lambda phrase: -phrase.score)[:most]


def span_of(article: Article, use: Use) -> dict[str, Any]:
    start, end = use.passage.offsets(use.first, use.stop)
    return {"article_id": article.id, "field": use.passage.field, "start": start, "end": end}
