"""Makes entries of an event's best key-phrases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from storyjudge_engine.detectors.infobox.entry import Entry, Mention
from storyjudge_engine.detectors.keyphrases.extractors import hashtags
from storyjudge_engine.detectors.keyphrases.tagging.frequencies import UNSEEN_RARITY, frequencies
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, singular, usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.progress import Progress, paced

_WEAK_CONCEPT = 0.7  # For a lone word, or a phrase that opens with a name.
_TELLING_RARITY = 4  # Commoner words, such as "deal", say less.


def find_concepts(
    scores: Mapping[Key, float], tagged_articles: list[TaggedArticle], names: list[Entry], progress: Progress
) -> list[Entry]:
    """The key-phrases that are not names, nor titles such as "prime minister", which belong in a role."""
    taken = {
        mention.use.key: len(entry.mentions)
        for entry in paced(names, "Finding concepts", progress)
        for mention in entry.mentions
    }
    found, concepts = _mentions(scores, tagged_articles, progress), []
    for key, score in paced(scores.items(), "Listing concepts", progress, every=50):
        mentions = found[key]
        uses = [mention.use for mention in mentions[:: len(mentions) // 50 + 1]]
        is_name = 2 * taken.get(key, 0) > len(mentions) or 2 * sum(map(_ends_in_a_name, uses)) >= len(uses)
        if not is_name and key[-1] not in vocabulary().titles and not _is_a_figure(uses[0]):
            is_weak = len(key) == 1 or uses[0].passage.kinds[uses[0].first] in "plot"
            weighed = score * (_WEAK_CONCEPT if is_weak else 1)
            weighed *= min(1, sum(frequencies().rarities.get(stem, UNSEEN_RARITY) for stem in key) / _TELLING_RARITY)
            concepts.append(Entry(usual_spelling(uses), [], "concept", mentions, is_name=False, score=weighed))
    return concepts


def _mentions(
    keys: Iterable[Key], tagged_articles: list[TaggedArticle], progress: Progress
) -> dict[Key, list[Mention]]:
    found: dict[Key, list[Mention]] = {key: [] for key in keys}
    lengths: dict[str, set[int]] = defaultdict(set)
    for key in filter(None, found):
        lengths[key[-1]].add(len(key))
    for tagged in paced(tagged_articles, "Finding concepts", progress, every=10):
        for passage in tagged.passages:
            stems = tuple(map(singular, passage.words))
            for stop, stem in enumerate(stems, 1):
                for length in lengths.get(stem, ()):
                    is_noun = length > 1 or passage.tags[stop - 1] in "NP"
                    if is_noun and length <= stop and (key := stems[stop - length : stop]) in found:
                        found[key].append(Mention(tagged.article, Use(passage, stop - length, stop)))
            for use in hashtags(passage):
                found.get(use.key, []).append(Mention(tagged.article, use))
    return found


def _is_a_figure(use: Use) -> bool:
    return use.passage.tags[use.first] == "D" or (not use.is_hashtag and use.words[-1][0].isdigit())


def _ends_in_a_name(use: Use) -> bool:
    """Or stands before one, or begins inside one."""
    passage, last = use.passage, use.stop - 1
    is_proper = passage.field == "text" and "P" in passage.tags[last : last + 2]
    is_cut = use.first > 0 and passage.tags[use.first - 1 : use.first + 1] == "PP"
    return not use.is_hashtag and (passage.kinds[last] in "plont" or is_proper or is_cut)
