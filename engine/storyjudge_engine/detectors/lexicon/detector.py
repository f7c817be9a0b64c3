"""Proposes entries for a project's lexicon: patterns from confirmed roles, and words from seeds."""

from collections.abc import Iterable, Sequence
from itertools import chain

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.lexicon.contexts import usage_of
from storyjudge_engine.detectors.lexicon.grammar import Grammar, by_language
from storyjudge_engine.detectors.lexicon.patterns import propose_patterns
from storyjudge_engine.detectors.lexicon.settings import LexiconSettings
from storyjudge_engine.detectors.lexicon.words import propose_words
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.records import Article, Candidate

_MOST_TEXT = 8_000_000  # Code points read for the words of one language.
_READ = 1200  # About so much of an article is read.

Languages = Sequence[tuple[Grammar, list[Article]]]


def detect(articles: Sequence[Article], settings: LexiconSettings, context: Context) -> list[Candidate]:
    """The most promising first."""
    context.progress("Reading articles")
    context.findings["notes"] = []
    languages = list(by_language(articles, context))
    if not languages:
        return []
    typed = _typed_seeds(settings.seeds, languages)
    accepted = context.named.get("lexicon", ())
    key = repr([entry.fields for entry in accepted])
    found = []
    if settings.patterns:
        events = context.named["events"] if settings.events else _detected(articles, key, context)
        by_pack = (propose_patterns(*language, events, settings.patterns, context.progress) for language in languages)
        patterns = context.memoize("patterns", (key, repr(events), settings.patterns), lambda: list(chain(*by_pack)))
        found += _best(patterns, accepted)[: settings.patterns]
        if not found:
            context.findings["notes"].append("No new pattern was confirmed in two stories. More events would help.")
    if settings.words:
        words = context.memoize(
            "words", (key, settings.seeds, settings.likeness), lambda: _words(languages, typed, settings, context)
        )
        found += _best(words, accepted)[: settings.words]
        if not words:
            context.findings["notes"].append("No new word is used like the seeds, or no article has them.")
    return sorted(found, key=lambda one: -(one.score or 0))


def _detected(articles: Sequence[Article], key: str, context: Context) -> list[Candidate]:
    own = context.inner({"lexicon": context.named.get("lexicon", ())})
    return context.memoize("events", key, lambda: EVENTS.detect(articles, context=own))


def _words(
    languages: Languages, typed: dict[str, list[str]], settings: LexiconSettings, context: Context
) -> list[Candidate]:
    found = []
    for grammar, articles in languages:
        length = sum(len(article.title) + min(len(article.text), _READ) for article in articles)
        usage = usage_of(grammar, evenly_spaced(articles, len(articles) * _MOST_TEXT // (length + 1)), context.progress)
        found += propose_words(grammar, usage, typed, settings.likeness == "both", context.progress)
    return found


def _typed_seeds(setting: str, languages: Languages) -> dict[str, list[str]]:
    known = {name for grammar, _ in languages for name in grammar.categories}
    typed: dict[str, list[str]] = {}
    for part in filter(str.strip, setting.split(";")):
        name, _, listed = part.partition(":")
        if (name := name.strip().lower()) not in known:
            raise StoryjudgeError(
                f"The seeds name no class called {name!r}. Write them like 'weapon: sabre, club; worker', "
                f"and choose from: {', '.join(sorted(known))}."
            )
        typed.setdefault(name, []).extend(filter(str.strip, listed.split(",")))
    return typed


def _best(proposals: Iterable[Candidate], accepted: Sequence[Candidate]) -> list[Candidate]:
    new = (one for one in proposals if all(one.fields != entry.fields for entry in accepted))
    return sorted(new, key=lambda one: -(one.score or 0))
