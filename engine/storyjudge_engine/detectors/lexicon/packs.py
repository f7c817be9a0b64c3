"""Without a scheme, proposes entries for the language packs. It uses only what their documentation promises."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.lexicon.proposals import Proposal
from storyjudge_engine.detectors.lexicon.rounds import Round, in_turn, typed_seeds
from storyjudge_engine.detectors.lexicon.settings import LexiconSettings
from storyjudge_engine.detectors.patterns.entries import Categories, Entry, Pattern, Phrase, parse_pattern
from storyjudge_engine.detectors.patterns.reader import Reader, is_plain
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.wording import content_stem, is_content
from storyjudge_engine.text.words import words
from storyjudge_resources import FOLDER

_USUAL = ("weapon", "target")  # The classes that grow if no seed names any.
_COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
_SCHEME = {"name": "events", "field": [{"name": name, "type": "count"} for name in _COUNTS]}


def propose_for_packs(this: Round, settings: LexiconSettings, context: Context) -> list[Candidate]:
    lexicon = [entry for entry in context.named.get("lexicon", ()) if not entry.fields.get("scheme")]
    own = [Entry(one.fields["category"], one.fields["entry"]) for one in lexicon if one.fields["lang"] == this.lang]
    typed = [Entry(name.lower(), text) for name, text in typed_seeds(settings.seeds)]
    this.accepted.update(own)
    seeds = [Proposal(seed, 1) for seed in dict.fromkeys(typed) if seed.category and this.is_new(seed)]
    _events(this.articles[:1], [*lexicon, *map(this.candidate, seeds)], context)  # It refuses what it cannot load.
    listed, rankings = _lists(this.lang), []
    known = {content_stem(word, this.lang) for entries in listed.values() for text in entries for word in words(text)}
    for name in dict.fromkeys([seed.category or seed.text for seed in typed] or _USUAL) if settings.words else ():
        texts = [*listed.get(name, ()), *(text for category, text in (*own, *typed) if category == name)]
        if typed and not texts:
            raise StoryjudgeError(
                f"The packs have no class {name!r}. Choose a scheme, or write seeds like 'weapon: sabre, club'."
            )
        proposals = this.words.like(name, [tuple(words(text)) for text in texts if words(text)], (), set())
        singles = (one for one in proposals if one.entry.text.isalpha())
        rankings.append(one for one in singles if content_stem(one.entry.text, this.lang) not in known)
    found = [*seeds, *in_turn(rankings, settings.words)]
    if settings.patterns:
        events = context.named["events"] if settings.events else _events(this.articles, lexicon, context)
        counted = [event for event in events if any(event.fields.get(name) for name in _COUNTS)]
        reader = Reader(Categories(_SCHEME), (), this.lang)
        patterns = this.patterns(reader, this.passages(reader, counted), counted)
        rewritten = {one.entry: one for one in map(_for_pack, in_turn(patterns.values(), 5 * settings.patterns))}
        new = [pattern for pattern in rewritten.values() if this.is_new(pattern.entry)]
        before, after = (_read(new, [*lexicon, *added], context) for added in ((), map(this.candidate, new)))
        gains = Counter(row for row, _ in after - before)
        found += [one for row, one in enumerate(new) if 2 * gains[row] > len(one.uses)][: settings.patterns]
    return list(map(this.candidate, found))


def _lists(lang: str) -> dict[str, list[str]]:
    """The entries of each class of a pack, in their first form."""
    pack = tomllib.loads((FOLDER / "events" / "packs" / f"{lang}.toml").read_text("utf-8"))
    lists = {**pack["types"], **pack["people"], **pack["words"]}
    return {
        name: [re.split("[(/*?]", one.strip().lstrip("/"))[0] for one in text.split(",")]
        for name, text in lists.items()
    }


def _for_pack(proposal: Proposal) -> Proposal:
    """A pack's slot is a whole noun phrase, so "{killed} ... crushed" must become "{killed} were crushed"."""
    step = parse_pattern(proposal.entry.text).step
    wordings = Counter[Phrase]()
    for sentence, places in proposal.uses:
        last, *others = places[::-step]
        is_small = [is_plain(sentence, at) and not is_content(sentence.words[at], sentence.lang) for at in others]
        kept = last, *others[: [*is_small, False].index(False)]
        wordings[tuple(sentence.words[at] for at in reversed(kept))] += 1
    category = proposal.entry.category
    return proposal._replace(
        entry=Entry(category, Pattern(wordings.most_common(1)[0][0], step).written(f"{{{category}}}"))
    )


def _read(patterns: Sequence[Proposal], lexicon: Sequence[Candidate], context: Context) -> set[tuple[int, int]]:
    """The examples in which `events` reads the count that their pattern is for, by their pattern's place and own."""
    examples = {f"{row} {at}": (row, at) for row, pattern in enumerate(patterns) for at in range(len(pattern.uses))}
    sentences = (sentence for pattern in patterns for sentence, _ in pattern.uses)
    articles = [one.article._replace(id=id_, text=one.text) for id_, one in zip(examples, sentences, strict=True)]
    events = _events(articles, lexicon, context, stories="none")
    found = ((examples[id_], event.fields) for event in events for id_ in event.article_ids)
    return {(row, at) for (row, at), fields in found if fields.get(patterns[row].entry.category)}


def _events(
    articles: Sequence[Article], lexicon: Sequence[Candidate], context: Context, **settings: str
) -> list[Candidate]:
    """Old incidents teach wording as well as current ones do."""
    return EVENTS.detect(
        articles, EVENTS.configure({"only_current": False, **settings}), context.inner({"lexicon": lexicon})
    )
