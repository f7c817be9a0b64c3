"""Says what part a person or an organisation has in the event, in the articles' own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from storyjudge_engine.infoboxes.entries.entry import Entry, Mention
from storyjudge_engine.infoboxes.keyphrases.phrases import Key, Use, plain, singular, usual_spelling
from storyjudge_engine.infoboxes.reading.vocabulary import vocabulary

# Patterns over the tags of the words before or after a name. In them f is "of", "for" or "at", and "," a comma.
_TITLE = re.compile(r"(?:[NPJ]{1,3}S)?[NPJ]{0,5}[NP](?:fP{1,2})?$")
_INTRODUCTION = re.compile(r"(?:^|[V.,C])(?:T|T?[NPJ]{1,3}S)?((?:[NPJ]{1,3}S)?[NPJ]{0,4}N(?:fT?[NPJ]{0,3}[NP])?),$")
_NOUN_PHRASE = r"(?:[NPJ]{1,3}S)?[NPJGD]{0,5}[NP]"
_APPOSITION = re.compile(rf"(?:,D)?,T?(({_NOUN_PHRASE})(?:(?:[fI]|CN?[fI]?)T?{_NOUN_PHRASE}){{0,2}})(?=[,.w]|$)")
_ACTION = re.compile(r"(?:,D,|,w)?(O?V[VGO]{0,3}[fI]?[TNPJDGSfIOV]{0,8}[NP])(?![NPS])")
_MARKS = {"of": "f", "for": "f", "at": "f", ",": ",", "who": "w", "which": "w", "that": "w", "whose": "w"}
_ENOUGH = 300  # Mentions.
_LEAST_SHARE = 0.04  # Of the articles that name someone. A rarer description is likely to be a misreading.


class Role(NamedTuple):
    text: str
    basis: str  # "description", "action" or "co-occurrence".
    mention: Mention | None = None


class _Found(NamedTuple):
    head: str
    words: Use
    mention: Mention


def described_role(entry: Entry, importance: Mapping[str, float]) -> Role | None:
    """What they are called, or failing that what they did. `importance` is that of words to the event."""
    mentions = [m for m in entry.mentions if m.use.passage.lang in ("en", "xx")]
    mentions = sorted(mentions, key=lambda m: m.use.stop - m.use.first == 1)[:_ENOUGH]
    described = [found for mention in mentions for found in _descriptions(mention, entry.type == "person")]
    least = _LEAST_SHARE * len({mention.article.id for mention in mentions})
    return _commonest(described, least) or _main_action(mentions, importance)


def _marks(use: Use, first: int, stop: int) -> str:
    passage, times = use.passage, vocabulary().times
    words = zip(passage.words[first:stop], passage.tags[first:stop], strict=True)
    return "".join(_MARKS.get(word) or ("t" if plain(word) in times else tag) for word, tag in words)


def _descriptions(mention: Mention, is_person: bool) -> Iterator[_Found]:
    use, passage = mention.use, mention.use.passage
    opening, end = passage.sentence(use.first)
    opening = max(opening, use.first - 12)
    before, after = _marks(use, opening, use.first), _marks(use, use.stop, min(end, use.stop + 20))
    if after.startswith(("N", "P")):
        return  # The name only qualifies another noun.
    spans = []
    if title := _TITLE.search(before):
        spans.append((opening + title.start(), use.first, title[0]))
    elif after.startswith((",", ".")) and (introduction := _INTRODUCTION.search(before)):
        spans.append((opening + introduction.start(1), use.first - 1, introduction[1]))
    if apposition := _APPOSITION.match(after):
        # After a preposition, as in "In a letter to Ryan, the senator said", the next phrase is someone else.
        spans.append((use.stop + apposition.start(1), use.stop + apposition.end(1), apposition[1]))
    for first, stop, marks in spans:
        link = re.search("[fIC]", marks)
        head = first + (link.start() if link else len(marks)) - 1
        if link and stop == use.first and plain(passage.words[stop - 1]) in vocabulary().titles:
            head = stop - 1
        if _can_describe(passage.words[head], is_person):
            yield _Found(_full_title(singular(passage.words[head])), Use(passage, first, stop), mention)


def _can_describe(head: str, is_person: bool) -> bool:
    lists, word = vocabulary(), plain(head)
    if not is_person:
        return head.islower() and word in lists.organisation_nouns | lists.organisation_heads
    if word in lists.titles or word in lists.person_nouns:
        return True
    return head.islower() and word.endswith(lists.person_endings) and word not in lists.not_people


def _full_title(word: str) -> str:
    return vocabulary().clipped_titles.get(word, word)


def _commonest(described: list[_Found], least: float) -> Role | None:
    """The head noun that most articles use, in the fullest wording that is not rare."""
    articles: dict[str, set[str]] = defaultdict(set)
    for found in described:
        articles[found.head].add(found.mention.article.id)
    if not articles or len(articles[head := max(articles, key=lambda head: len(articles[head]))]) < least:
        return None
    wordings: dict[Key, list[_Found]] = defaultdict(list)
    for found in described:
        if found.head == head:
            wordings[found.words.key].append(found)
    best = wordings[max(wordings, key=lambda key: len(wordings[key]) * min(len(key), 4) ** 1.5)]
    *start, last = usual_spelling([found.words for found in best]).split()
    last = _full_title(plain(last)).title() if plain(last) in vocabulary().clipped_titles else last
    return Role(" ".join([*start, last]), "description", best[0].mention)


def _main_action(mentions: list[Mention], importance: Mapping[str, float]) -> Role | None:
    """Of the clauses that have the name as their subject, the one nearest to the event and to the others."""
    actions = [(mention, action) for mention in mentions if (action := _action(mention))]
    if not actions:
        return None
    stems = [_content(action) for _, action in actions]
    shared = Counter(stem for found in stems for stem in found)

    def merit(at: int) -> float:
        worth = sum(importance.get(stem, 0) + (shared[stem] - 1) / len(actions) for stem in stems[at])
        use = actions[at][1]
        return float((worth + 0.2) / (len(stems[at]) + 3) ** 0.5 * (0.5 if use.passage.field == "title" else 1))

    mention, action = actions[max(range(len(actions)), key=merit)]
    return Role(action.text, "action", mention)


def _action(mention: Mention) -> Use | None:
    use, passage = mention.use, mention.use.passage
    opening, end = passage.sentence(use.first)
    before = _marks(use, opening, use.first).rstrip("TPJS")
    clause = _ACTION.match(_marks(use, use.stop, min(end, use.stop + 18)))
    # After a preposition, the verb belongs to an earlier noun.
    if not clause or (before.endswith(("f", "I", "C")) and not clause[0].startswith(",w")):
        return None
    action = Use(passage, use.stop + clause.start(1), use.stop + clause.end(1))
    verbs = [word for at, word in enumerate(action.words[:3]) if passage.tags[action.first + at] in "VG"]
    return None if all(plain(verb) in vocabulary().light_verbs for verb in verbs) else action


def _content(use: Use) -> list[str]:
    tags = use.passage.tags[use.first : use.stop]
    return list(dict.fromkeys(singular(word) for word, tag in zip(use.words, tags, strict=True) if tag in "NPJGV"))
