"""Merges the variants of a name: surnames, middle names, initials and short forms."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from storyjudge_engine.infoboxes.entries.entry import Entry, EntryType, Mention
from storyjudge_engine.infoboxes.entries.name_types import type_of
from storyjudge_engine.infoboxes.keyphrases.phrases import Key, plain, usual_spelling
from storyjudge_engine.infoboxes.reading.vocabulary import vocabulary

_MOST_ALIASES = 5
_OVERWHELMING = 6  # Times as often as another bearer of the surname.

Names = dict[Key, list[Mention]]


def merge_names(mentions: Iterable[Mention]) -> list[Entry]:
    names: Names = defaultdict(list)
    for mention in mentions:
        names[name_key(mention.use.words)].append(mention)
    types = {key: type_of(found) for key, found in names.items()}
    # The commonest form of a long name stands for the others.
    usual: dict[Key, Key] = {}
    long_names: Names = defaultdict(list)
    for key in sorted((key for key in names if len(key) > 1), key=lambda key: -len(names[key])):
        long_names[usual.setdefault(_essence(key, types[key]), key)] += names[key]
    expansions: dict[Key, list[Key]] = defaultdict(list)
    for key in sorted(long_names, key=lambda key: -len(long_names[key])):
        for short in dict.fromkeys(_short_forms(key, types[key], names, types)):
            expansions[short].append(key)
    articles = {key: {mention.article.id for mention in found} for key, found in long_names.items()}
    merged: Names = defaultdict(list, {key: list(found) for key, found in long_names.items()})
    for key, found in names.items():
        for mention in found if len(key) == 1 else ():
            merged[_meant(mention, types[key], expansions[key], articles, types) or key].append(mention)
    return [_entry(key, found) for key, found in merged.items()]


def name_key(words: list[str]) -> Key:
    """Without accents, middle initials, or an ending such as Inc. Jr. stays, as it tells a son from his father."""
    key = [_folded(word) for at, word in enumerate(words) if len(word.rstrip(".")) > 1 or at in (0, len(words) - 1)]
    return tuple(key[:-1] if len(key) > 1 and key[-1] in vocabulary().company_endings else key)


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", plain(word)) if not "\u0300" <= c <= "\u036f")


def _essence(key: Key, type_: EntryType) -> Key:
    """The same for Chris and Christopher Wray, and for the Justice Department and the Department of Justice."""
    lists = vocabulary()
    if type_ == "person":
        return ("person", lists.nicknames.get(key[0], key[0])[:3], *key[-2 if key[-1] in lists.generations else -1 :])
    return tuple(sorted(word for word in key if word not in lists.name_links))


def _short_forms(key: Key, type_: EntryType, names: Names, types: dict[Key, EntryType]) -> Iterator[Key]:
    lists = vocabulary()
    if type_ == "person":
        if key[-1] not in lists.generations:
            yield from (key[-1:], key[:1])
        return
    essential = [word for word in key if word not in lists.name_links]
    for words in (essential, key):
        initials = ("".join(word[0] for word in words),)
        if initials in names and names[initials][0].use.words[0].isupper():
            yield initials
    stands_alone = types.get(key[:1]) == "place" or len(names.get(key[:1], ())) > 4 * len(names[key])
    is_offshoot = key[0] in lists.heads or key[-1] in lists.offshoots or names[key][0].use.words[0].isupper()
    if type_ != "place" and not stands_alone and not is_offshoot:
        yield key[:1]


def _meant(
    mention: Mention, type_: EntryType, bearers: list[Key], articles: dict[Key, set[str]], types: dict[Key, EntryType]
) -> Key | None:
    """Which longer name a single word stands for: one in the same article, or else by far the commonest."""
    if not bearers:
        return None
    use = mention.use
    word, is_initials = _folded(use.words[0]), use.words[0].isupper()
    here = [key for key in bearers if mention.article.id in articles[key]]
    if type_ == "place" and not is_initials:
        is_where = plain(use.passage.words[use.first - 1]) in vocabulary().locatives
        return here[0] if here and not is_where and here[0][-1] == word else None
    best, counts = bearers[0], [len(articles[key]) for key in bearers]
    if here and len(articles[here[0]]) * _OVERWHELMING > counts[0]:
        return here[0]
    is_first_name = types[best] == "person" and best[-1] != word
    return best if 2 * counts[0] > sum(counts) and not is_first_name else here[0] if here else None


def _entry(key: Key, mentions: list[Mention]) -> Entry:
    forms: Names = defaultdict(list)
    for mention in mentions:
        forms[tuple(map(plain, mention.use.words))].append(mention)
    counts = Counter({usual_spelling([one.use for one in found[:30]]): len(found) for found in forms.values()})
    spellings = [spelling for spelling, _ in counts.most_common()]
    phrase = next((spelling for spelling in spellings if (" " in spelling) == (len(key) > 1)), spellings[0])
    aliases = [spelling for spelling in spellings if spelling != phrase][:_MOST_ALIASES]
    return Entry(phrase.title() if _is_shouted(phrase, mentions) else phrase, aliases, type_of(mentions), mentions)


def _is_shouted(phrase: str, mentions: list[Mention]) -> bool:
    """As in a dateline."""
    return phrase.isupper() and len(phrase.replace(".", "")) > 5 and all(one.use.first < 3 for one in mentions)
