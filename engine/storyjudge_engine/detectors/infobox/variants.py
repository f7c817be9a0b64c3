"""Merges the variants of a name: surnames, middle names, initials and short forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from storyjudge_engine.detectors.infobox.entry import Entry, EntryType, Mention
from storyjudge_engine.detectors.infobox.name_types import is_storm, type_of
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, plain, usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.words import without_accents

_STAGE = "Merging names"
_MOST_ALIASES = 5
_LEAST_SHARE = 0.003  # Of the mentions. A rarer form is likely to be a misprint or a misreading.
_OVERWHELMING = 6  # Times as often as anyone else of that surname.

Names = dict[Key, list[Mention]]


def merge_names(mentions: Sequence[Mention], progress: Progress) -> list[Entry]:
    names: Names = defaultdict(list)
    for mention in paced(mentions, _STAGE, progress, every=1000):
        names[_name_key(mention.use.words)].append(mention)
    types = _types(names, progress)
    # The commonest form of a long name stands for the others.
    usual: dict[Key, Key] = {}
    long_names: Names = defaultdict(list)
    for key in _commonest_first({key: found for key, found in names.items() if len(key) > 1}, progress):
        long_names[usual.setdefault(_essence(key, types[key]), key)] += names[key]
    expansions: dict[Key, list[Key]] = defaultdict(list)
    for key in _commonest_first(long_names, progress):
        for short in dict.fromkeys(_short_forms(key, types[key], names, types)):
            expansions[short].append(key)
    articles = {key: {mention.article.id for mention in found} for key, found in long_names.items()}
    merged: Names = defaultdict(list, {key: list(found) for key, found in long_names.items()})
    for key in (key for key in names if len(key) == 1):
        for mention in paced(names[key], _STAGE, progress):
            merged[_meant(mention, types[key], expansions[key], articles, types) or key].append(mention)
    return [_entry(key, found) for key, found in paced(merged.items(), _STAGE, progress)]


def _commonest_first(names: Names, progress: Progress) -> Iterator[Key]:
    return paced(sorted(names, key=lambda key: -len(names[key])), _STAGE, progress)


def _types(names: Names, progress: Progress) -> dict[Key, EntryType]:
    types = {key: type_of(found) for key, found in paced(names.items(), _STAGE, progress)}
    for key in paced(names, _STAGE, progress):
        # Keith Lamont Scott is a person if Scott is.
        if len(key) > 1 and types.get(key[-1:]) == "person" and not _is_plainly_impersonal(key):
            types[key] = type_of(names[key] + names[key[-1:]][: 2 * len(names[key])])
    return types


def _is_plainly_impersonal(key: Key) -> bool:
    lists = vocabulary()
    return any(word in lists.heads or word in lists.name_links or word in lists.place_openers for word in key)


def _name_key(words: list[str]) -> Key:
    """Without accents, middle initials, or an ending such as Inc. Jr. stays, as it tells a son from his father."""
    key = [_folded(word) for at, word in enumerate(words) if len(word.rstrip(".")) > 1 or at in (0, len(words) - 1)]
    lists = vocabulary()
    if len(key) == 1:
        return tuple(lists.other_names.get(words[0], key[0]).split())
    return tuple(key[:-1] if key[-1] in lists.company_endings else key)


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return without_accents(plain(word).removeprefix("al-").removeprefix("el-"))


def _essence(key: Key, type_: EntryType) -> Key:
    """The same for Chris and Christopher Wray, and for the Justice Department and the Department of Justice."""
    lists = vocabulary()
    if is_storm(key):
        return ("storm", key[-1])  # A tropical storm grows into a hurricane.
    if type_ == "person":
        return ("person", lists.nicknames.get(key[0], key[0])[:3], *key[-2 if key[-1] in lists.generations else -1 :])
    return tuple(sorted(word for word in key if word not in lists.name_links))


def _short_forms(key: Key, type_: EntryType, names: Names, types: dict[Key, EntryType]) -> Iterator[Key]:
    lists = vocabulary()
    if is_storm(key):
        yield key[-1:]
        return
    if type_ == "person":
        if key[-1] not in lists.generations and key[-1] not in lists.heads:
            yield from (key[-1:], key[:1])
        return
    essential = [word for word in key if word not in lists.name_links]
    for words in (essential, key):
        initials = ("".join(word[0] for word in words),)
        is_used = initials in names and names[initials][0].use.words[0].isupper()
        if is_used and (len(words) > 2 or _agree(types[initials], type_)):
            yield initials
    short = names.get(key[:1], [])
    is_place = types.get(key[:1]) == "place" and (key[-1] in lists.heads or len(key) > 2 or any(map(_is_where, short)))
    stands_alone = is_place or not 0.05 < len(short) / len(names[key]) <= 4
    is_offshoot = key[0] in lists.heads or key[-1] in lists.offshoots or names[key][0].use.words[0].isupper()
    if type_ != "place" and not stands_alone and not is_offshoot:
        yield key[:1]


def _agree(one: EntryType, other: EntryType) -> bool:
    return (one == "place") == (other == "place")


def _is_where(mention: Mention) -> bool:
    use = mention.use
    return use.first > 0 and plain(use.passage.words[use.first - 1]) in vocabulary().locatives


def _meant(
    mention: Mention,
    type_: EntryType,
    full_names: list[Key],
    articles: dict[Key, set[str]],
    types: dict[Key, EntryType],
) -> Key | None:
    """Which longer name a single word stands for: one in the same article, or else by far the commonest."""
    if not full_names:
        return None
    use = mention.use
    word, is_initials = _folded(use.words[0]), use.words[0].isupper()
    here = [key for key in full_names if mention.article.id in articles[key]]
    if type_ == "place" and not is_initials:
        return here[0] if here and not _is_where(mention) else None
    best, counts = full_names[0], [len(articles[key]) for key in full_names]
    if here and len(articles[here[0]]) * _OVERWHELMING > counts[0]:
        return here[0]
    is_first_name = types[best] == "person" and best[-1] != word
    if 2 * counts[0] > sum(counts) and not is_first_name:
        return best
    return here[0] if here else None


def _entry(key: Key, mentions: list[Mention]) -> Entry:
    forms: Names = defaultdict(list)
    for mention in mentions:
        forms[tuple(map(plain, mention.use.words))].append(mention)
    counts = Counter({usual_spelling([one.use for one in found[:30]]): len(found) for found in forms.values()})
    spellings = [spelling for spelling, _ in counts.most_common()]
    full = (one for one in spellings if (" " in one) == (len(key) > 1) and one not in vocabulary().other_names)
    phrase = next(full, spellings[0])
    aliases = [one for one in spellings if one != phrase and counts[one] >= _LEAST_SHARE * len(mentions)]
    phrase = phrase.title() if _is_shouted(phrase, mentions) else phrase
    type_ = "concept" if is_storm(key) else type_of(mentions)
    if type_ != "place" and len(key) == 1 and not phrase.isupper() and _only_qualifies(mentions):
        type_ = "concept"
    return Entry(phrase, aliases[:_MOST_ALIASES], type_, mentions, is_name=True)


def _only_qualifies(mentions: list[Mention]) -> bool:
    """As "Confederate" does in "Confederate statue"."""
    before_nouns = sum(use.passage.tags[use.stop : use.stop + 1] in ("N", "J") for _, use in mentions)
    return len(mentions) > 2 and before_nouns > 0.7 * len(mentions)


def _is_shouted(phrase: str, mentions: list[Mention]) -> bool:
    """As in a dateline."""
    return phrase.isupper() and len(phrase.replace(".", "")) > 3 and all(one.use.first == 0 for one in mentions)
