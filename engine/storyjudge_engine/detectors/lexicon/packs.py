"""Without a scheme, proposes entries for the language packs. It knows `events` only by what goes in and comes out."""

from collections import defaultdict
from collections.abc import Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.lexicon.proposals import Proposal
from storyjudge_engine.detectors.lexicon.rounds import Round, in_turn, typed_seeds
from storyjudge_engine.detectors.lexicon.settings import LexiconSettings
from storyjudge_engine.detectors.patterns.entries import Categories, Entry, Phrase
from storyjudge_engine.detectors.patterns.reader import Reader
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.words import words

_COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
_SCHEME = {"name": "events", "field": [{"name": name, "type": "count"} for name in _COUNTS]}


def propose_for_packs(this: Round, settings: LexiconSettings, context: Context) -> list[Candidate]:
    lexicon = [entry for entry in context.named.get("lexicon", ()) if not entry.fields.get("scheme")]
    own = [Entry(one.fields["category"], one.fields["entry"]) for one in lexicon if one.fields["lang"] == this.lang]
    typed = [Entry(name.lower(), text) for name, text in typed_seeds(settings.seeds)]
    if unclassed := [seed.text for seed in typed if not seed.category]:
        raise StoryjudgeError(
            f"The seed {unclassed[0]!r} has no class. Choose a scheme, or give a class of the language packs "
            "with examples, like 'weapon: sabre, club'."
        )
    this.accepted.update(own)
    seeds = [Proposal(seed, 1) for seed in dict.fromkeys(typed) if this.is_new(seed)]
    _events(this.articles[:1], [*lexicon, *map(this.candidate, seeds)], context)  # It refuses a class that it lacks.
    classes = defaultdict[str, list[Phrase]](list)
    for category, text in (*own, *typed):
        if settings.words and category in {seed.category for seed in typed} and words(text):
            classes[category].append(tuple(words(text)))
    found = [*seeds, *in_turn((this.words.like(*one, (), set()) for one in classes.items()), settings.words)]
    if settings.patterns:
        events = context.named["events"] if settings.events else _events(this.articles, lexicon, context)
        counted = [event for event in events if any(event.fields.get(name) for name in _COUNTS)]
        reader = Reader(Categories(_SCHEME), (), this.lang)
        patterns = this.patterns(reader, this.passages(reader, counted), counted)
        found += _lacking(in_turn(patterns.values(), 5 * settings.patterns), lexicon, context)[: settings.patterns]
    return list(map(this.candidate, found))


def _lacking(patterns: Sequence[Proposal], lexicon: Sequence[Candidate], context: Context) -> list[Proposal]:
    """Those in most of whose examples `events` reads no such count."""
    examples = {
        f"{row} {at}": Article(f"{row} {at}", text=sentence.text, lang=sentence.lang)
        for row, pattern in enumerate(patterns)
        for at, (sentence, _) in enumerate(pattern.uses)
    }
    events = _events(list(examples.values()), lexicon, context, stories="none")
    read = {(id_, name) for event in events for id_ in event.article_ids for name in _COUNTS if event.fields.get(name)}
    return [
        pattern
        for row, pattern in enumerate(patterns)
        if 2 * sum((f"{row} {at}", pattern.entry.category) in read for at in range(len(pattern.uses)))
        < len(pattern.uses)
    ]


def _events(
    articles: Sequence[Article], lexicon: Sequence[Candidate], context: Context, **settings: str
) -> list[Candidate]:
    return EVENTS.detect(articles, EVENTS.configure(settings), context.inner({"lexicon": lexicon}))
