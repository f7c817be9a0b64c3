"""Proposes one-slot patterns from the words around phrases whose role is confirmed, but which no pattern finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt

from storyjudge_engine.lexicon.confirming import confirmed_roles
from storyjudge_engine.lexicon.grammar import Grammar, Piece
from storyjudge_engine.lexicon.proposals import Span, proposal, spread
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate

_SLOT = "{}"
_LONGEST = 4  # Elements besides the slot.
_ARTICLES_A_STORY = 20
_MOST_ARTICLES = 5000
_FEWEST_STORIES = 2
_LEAST_SCORE = 0.05
_BREVITY = 0.93  # For each element. Of two patterns that fare alike, the shorter finds more.
_CAUTION = 1.0  # Standard errors taken off a pattern's precision.
_OPEN_OUTCOME = {"hit"}  # Shot or stabbed, which agrees with both killed and injured.

Kind = tuple[str, bool]  # A role, and whether the phrase is one person, who matches a count of 1 all too easily.


@dataclass
class _Record:
    """How a pattern fares for one role. A story counts once, however often its articles repeat a phrase."""

    tried: dict[int, Kind] = field(default_factory=dict)
    confirmed: dict[int, Span] = field(default_factory=dict)
    phrases: set[Span] = field(default_factory=set)


def propose_patterns(
    grammar: Grammar, articles: Sequence[Article], events: Sequence[Candidate], most: int, progress: Progress
) -> list[Candidate]:
    """The best first."""
    records, chance, found_already = _gather(grammar, articles, events, progress)
    scored = [
        (score, role, pattern, record)
        for (role, pattern), record in records.items()
        if len(record.confirmed) >= _FEWEST_STORIES
        and (score := _score(record, chance) * _worth(pattern, record, found_already[role])) >= _LEAST_SCORE
    ]
    proposals: list[Candidate] = []
    covered, by_id = set[Span](), {article.id: article for article in articles}
    for score, role, pattern, record in sorted(scored, key=lambda one: (-one[0], len(one[2].split()), one[1:3])):
        progress("Trying patterns", len(proposals), most)
        # Longer and shorter forms of a better pattern find the same phrases again.
        if len(record.phrases - covered) * 2 > len(record.phrases):
            covered |= record.phrases
            entry, uses = pattern.replace(_SLOT, f"{{{role}}}"), record.confirmed.values()
            figures = {"confirmed": len(uses), "stories": len(record.tried)}
            found = proposal(grammar.lang, role, entry, score, uses, figures=figures)
            if _works(grammar.with_entry(found), role, record.phrases, [by_id[key] for key in found.article_ids]):
                proposals.append(found)
        if len(proposals) == most:
            break
    return proposals


def _works(extended: Grammar, role: str, phrases: set[Span], examples: Sequence[Article]) -> bool:
    """A pattern can look good and do nothing, as when the pack takes its words for a figure of speech."""
    pieces = (piece for article in examples for sentence in extended.pieces(article) for piece in sentence)
    return any(role in piece.roles and piece.span in phrases for piece in pieces)


def _gather(
    grammar: Grammar, articles: Sequence[Article], events: Sequence[Candidate], progress: Progress
) -> tuple[dict[tuple[str, str], _Record], dict[Kind, float], dict[str, set[int]]]:
    """Each role and pattern's record, how often any phrase is confirmed, and the stories where the pack finds a role."""
    story_of = _stories(articles, events)
    read = spread([article for article in articles if article.id in story_of], _MOST_ARTICLES)
    records: defaultdict[tuple[str, str], _Record] = defaultdict(_Record)
    tried, confirmed = Counter[Kind](), Counter[Kind]()
    found_already = defaultdict(set[int])
    for done, article in enumerate(read):
        progress("Looking for patterns", done, len(read))
        story = story_of[article.id]
        roles = confirmed_roles(events[story])
        for pieces in grammar.pieces(article):
            for place, phrase in enumerate(pieces):
                if not phrase.group or phrase.roles & _OPEN_OUTCOME:
                    continue
                contexts = list(_contexts(pieces, place))
                for role, fits in roles.test(phrase).items():
                    if role in phrase.roles:
                        if fits:
                            found_already[role].add(story)
                        continue
                    # A project's pattern comes before the pack's, so it must not take a phrase from another role.
                    is_confirmed, kind = fits and not phrase.roles, (role, phrase.number == 1)
                    tried[kind] += 1
                    confirmed[kind] += is_confirmed
                    for pattern, span in contexts:
                        record = records[role, pattern]
                        if story not in record.tried and is_confirmed:
                            record.confirmed[story] = span
                            record.phrases.add(phrase.span)
                        record.tried.setdefault(story, kind)
    return records, {kind: confirmed[kind] / count for kind, count in tried.items()}, found_already


def _stories(articles: Sequence[Article], events: Sequence[Candidate]) -> dict[str, int]:
    """Each article's event. An article with several cannot say which of them a phrase is about."""
    uses, present = Counter(key for event in events for key in event.article_ids), {one.id for one in articles}
    return {
        key: story
        for story, event in enumerate(events)
        for key in [key for key in event.article_ids if uses[key] == 1 and key in present][:_ARTICLES_A_STORY]
    }


def _contexts(pieces: Sequence[Piece], place: int) -> Iterator[tuple[str, Span]]:
    """The patterns that reach out from the phrase to a word with a meaning, and the text that each matches."""
    slot = pieces[place].span
    for side, beside in ((1, pieces[place + 1 :]), (-1, pieces[:place][::-1])):
        elements, has_content = [_SLOT], False
        for piece in beside:
            if not piece.element or len(elements) > _LONGEST:
                break
            if piece.element == "@be":
                # Kept as required, since "was attacked" and "attacked" give opposite roles.
                elements += ["@be+"] * (elements[-1] != "@be+")
                continue
            elements.append(piece.element)
            has_content |= piece.is_content
            if has_content and (piece.is_content or piece.element.isalpha()):
                span = slot._replace(start=min(slot.start, piece.span.start), end=max(slot.end, piece.span.end))
                yield " ".join(elements[::side]), span


def _worth(pattern: str, record: _Record, found_already: set[int]) -> float:
    """From 0 to 1: more for a short pattern, and for one that finds a role in stories where the pack finds it nowhere."""
    gained = len(record.confirmed.keys() - found_already)
    return _BREVITY ** pattern.count(" ") * (gained + 1) / (gained + 3)


def _score(record: _Record, chance: dict[Kind, float]) -> float:
    """How far the low end of Wilson's interval for the pattern's precision lies above chance, up to 1."""
    tries, hits, square = len(record.tried), len(record.confirmed), _CAUTION**2
    low = (hits + square / 2 - _CAUTION * sqrt(hits * (tries - hits) / tries + square / 4)) / (tries + square)
    expected = sum(chance[kind] for kind in record.tried.values()) / tries
    return (low - expected) / (1 - expected) if expected < 1 else 0.0
