"""Says what part a person or an organisation has in the event, in the articles' own words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from storyjudge_engine.detectors.infobox.clauses import action, affiliation, context, involvement, statement
from storyjudge_engine.detectors.infobox.descriptions import Description, descriptions, full_title
from storyjudge_engine.detectors.infobox.entry import Entry, Mention
from storyjudge_engine.detectors.infobox.gathering import Gathered
from storyjudge_engine.detectors.infobox.surroundings import surroundings
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, singular, usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary

_ENOUGH = 400  # Mentions.
_LEAST_SHARE = 0.06  # Of the articles that name someone. A rarer description is likely to be a misreading,
_SAFE = 5  # unless this many articles give it.


class Role(NamedTuple):
    text: str
    basis: Literal["description", "clause", "co-occurrence"]
    mention: Mention | None = None


def described_role(entry: Entry, gathered: Gathered) -> Role | None:
    """What they are called, or failing that what they did, what was done to them, or what they said."""
    # Descriptions come with the full name, and the articles that are most about the event know best.
    mentions = sorted(entry.mentions, key=lambda one: (len(one.use.words) == 1, -gathered.weights[one.article.id]))
    seen = [(mention, surroundings(mention.use)) for mention in mentions[:_ENOUGH]]
    described = [(mention, found) for mention, around in seen for found in descriptions(around, entry.type == "person")]
    if role := _commonest(described, min(_SAFE, _LEAST_SHARE * len(entry.article_ids))):
        return role
    for find in (action, affiliation, involvement, statement, context):
        if clauses := [(mention, clause) for mention, around in seen if (clause := find(around))]:
            return _most_central(clauses, gathered)
    return None


def co_occurring_role(entry: Entry, gathered: Gathered) -> Role | None:
    """The thesis's rule: the concept that most often shares a sentence with the name."""
    concepts = [other for other in gathered.entries if other.type == "concept" and other.sentences & entry.sentences]
    best = max(concepts, key=lambda one: (len(one.sentences & entry.sentences), one.phrase.count(" ")), default=None)
    return Role(best.phrase, "co-occurrence") if best else None


def _commonest(described: Sequence[tuple[Mention, Description]], least: float) -> Role | None:
    """The noun that most articles use, in the fullest wording that several outlets share."""
    articles: dict[str, set[str]] = defaultdict(set)
    for mention, found in described:
        articles[found.head].add(mention.article.id)
    if not articles or len(articles[head := max(articles, key=lambda head: len(articles[head]))]) < least:
        return None
    wordings: dict[Key, list[Mention]] = defaultdict(list)
    named: dict[Key, Mention] = {}
    for mention, found in described:
        if found.head == head:
            wordings[found.words.key].append(Mention(mention.article, found.words))
            named.setdefault(found.words.key, mention)

    def merit(key: Key) -> float:
        return float(len({one.article.source or one.article.id for one in wordings[key]}) * min(len(key), 4) ** 1.3)

    best = max(wordings, key=merit)
    words = usual_spelling([one.use for one in wordings[best]]).split()
    clipped = vocabulary().clipped_titles
    text = " ".join(full_title(word).title() if singular(word) in clipped else word for word in words)
    return Role(text, "description", named[best])


def _most_central(clauses: Sequence[tuple[Mention, Use]], gathered: Gathered) -> Role:
    """The clause that is nearest to the event and to the other clauses. Early ones tell the main news."""
    stems = [_content(clause) for _, clause in clauses]
    shared = Counter(stem for found in set(map(tuple, stems)) for stem in found)  # A copy confirms nothing.

    def merit(at: int) -> float:
        worth = sum(gathered.importance.get(stem, 0) ** 0.5 + 2 * (shared[stem] - 1) / len(stems) for stem in stems[at])
        mention, clause = clauses[at]
        standing = gathered.weights[mention.article.id] ** 0.5 / (clause.first + 100) ** 0.2
        return float((worth + 0.2) / (len(stems[at]) + 3) ** 0.7 * standing)

    mention, clause = clauses[max(range(len(clauses)), key=merit)]
    return Role(clause.text, "clause", mention)


def _content(use: Use) -> list[str]:
    tags = use.passage.tags[use.first : use.stop]
    return list(dict.fromkeys(singular(word) for word, tag in zip(use.words, tags, strict=False) if tag in "NPJGV"))
