"""The keywords that a page gives for itself."""

from storyjudge_engine.detectors.keyphrases.tagging.passages import split
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, is_news_talk, singular
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle

KEYWORDS_FIELD = "keywords"  # Of the passage that a keyword is.


def listed_keywords(tagged: TaggedArticle) -> list[Use]:
    """Each keyword as a passage of its own. Those like "breaking news" are left out."""
    passages = (split(KEYWORDS_FIELD, keyword, tagged.text.lang) for keyword in tagged.keywords)
    uses = (Use(passage, 0, len(passage.words)) for passage in passages)
    return [use for use in uses if not is_news_talk(use.words)]


def used_keywords(tagged: TaggedArticle) -> dict[Key, list[Use]]:
    """The uses of each keyword that the title or the text has. The others are mostly sections, or bait for search."""
    keys = list(dict.fromkeys(use.key for use in listed_keywords(tagged)))
    found: dict[Key, list[Use]] = {}
    for passage in tagged.passages if keys else ():
        stems = tuple(map(singular, passage.words))
        for key in keys:
            for first, stem in enumerate(stems):
                if stem == key[0] and stems[first : first + len(key)] == key:
                    found.setdefault(key, []).append(Use(passage, first, first + len(key)))
    return found
