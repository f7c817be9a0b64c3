"""Proposes one-slot patterns from the words around phrases whose role is confirmed, but which no pattern finds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from storyjudge_engine.detectors.lexicon.confirming import confirmed_roles
from storyjudge_engine.detectors.lexicon.grammar import Grammar, Piece
from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES, Span, proposal
from storyjudge_engine.detectors.lexicon.trials import Outcome, Trials, Use
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article, Candidate

_SLOT = "{}"
_LONGEST = 4  # Elements besides the slot.
_ARTICLES_A_STORY = 20
_MOST_ARTICLES = 5000
_LEAST_SCORE = 0.05


def propose_patterns(
    grammar: Grammar, articles: Sequence[Article], events: Sequence[Candidate], most: int, progress: Progress
) -> list[Candidate]:
    """The best first."""
    trials = _gather(grammar, articles, events, progress)
    scored = [one for one in trials.outcomes() if one.score >= _LEAST_SCORE]
    proposals: list[Candidate] = []
    covered, by_id = set[Span](), {article.id: article for article in articles}
    for score, role, pattern, phrases, right, wrong in sorted(scored, key=_best_first):
        progress("Trying patterns", len(proposals), most)
        # Longer and shorter forms of a better pattern find the same phrases again.
        if len(phrases - covered) * 2 > len(phrases):
            covered |= phrases
            # The judge should see the pattern fail too.
            uses = [*right[: EXAMPLES - 2], *wrong[:2], *right[EXAMPLES - 2 :]]
            figures = {"confirmed": len(right), "stories": len(right) + len(wrong)}
            found = proposal(grammar.lang, role, pattern.replace(_SLOT, f"{{{role}}}"), score, uses, figures=figures)
            if _works(grammar.with_entry(found), role, phrases, [by_id[key] for key in found.article_ids]):
                proposals.append(found)
        if len(proposals) == most:
            break
    return proposals


def _best_first(outcome: Outcome) -> tuple[float, str, str]:
    return -outcome.score, outcome.role, outcome.pattern


def _works(extended: Grammar, role: str, phrases: set[Span], examples: Sequence[Article]) -> bool:
    """A pattern can look good and do nothing, as when the pack takes its words for a figure of speech."""
    pieces = (piece for article in examples for sentence in extended.pieces(article, phrases) for piece in sentence)
    return any(role in piece.roles and piece.span in phrases for piece in pieces)


def _gather(grammar: Grammar, articles: Sequence[Article], events: Sequence[Candidate], progress: Progress) -> Trials:
    story_of, trials = _stories(articles, events), Trials()
    read = evenly_spaced([article for article in articles if article.id in story_of], _MOST_ARTICLES)
    for article in paced(read, "Looking for patterns", progress, every=1):
        story = story_of[article.id]
        roles = confirmed_roles(events[story])
        for pieces in grammar.pieces(article):
            for place, phrase in enumerate(pieces):
                if phrase.group:
                    trials.add(story, phrase, roles.verdicts(phrase), list(_contexts(pieces, place)))
    return trials


def _stories(articles: Sequence[Article], events: Sequence[Candidate]) -> dict[str, int]:
    """Each article's event. An article with several cannot say which of them a phrase is about."""
    uses, present = Counter(key for event in events for key in event.article_ids), {one.id for one in articles}
    return {
        key: story
        for story, event in enumerate(events)
        for key in [key for key in event.article_ids if uses[key] == 1 and key in present][:_ARTICLES_A_STORY]
    }


def _contexts(pieces: Sequence[Piece], place: int) -> Iterator[Use]:
    """The patterns that reach out from the phrase to a word with a meaning."""
    slot = pieces[place].span
    for side, beside in ((1, pieces[place + 1 :]), (-1, pieces[:place][::-1])):
        elements, has_content, is_used = [_SLOT], False, False
        for piece in beside:
            if not piece.element or len(elements) > _LONGEST:
                break
            if piece.element == "@be":
                # Kept as required, since "was attacked" and "attacked" give opposite roles.
                if elements[-1] != "@be+":
                    elements.append("@be+")
                continue
            elements.append(piece.element)
            has_content |= piece.is_content
            is_used |= piece.is_content and piece.is_used
            if has_content and (piece.is_content or piece.element.isalpha()):
                span = slot._replace(start=min(slot.start, piece.span.start), end=max(slot.end, piece.span.end))
                yield Use(" ".join(elements[::side]), span, is_used)
