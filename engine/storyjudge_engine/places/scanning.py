"""From articles to their mentions, each with the evidence of its own surroundings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from storyjudge_engine.language.identify import language_of
from storyjudge_engine.places.cues import Cues, cues_for
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.habits import Habits, Tally, has_case
from storyjudge_engine.places.lexicon import Lexicon
from storyjudge_engine.places.mentions import Mention, find_mentions
from storyjudge_engine.places.passages import SplitText
from storyjudge_engine.places.recognition import describe, share_evidence
from storyjudge_engine.places.villages import with_villages
from storyjudge_engine.places.weights import BRIEF, NO_CAPITALS, POST
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.titles import bare_titles

_TALLIED_CHARACTERS = 3_000_000
LONGEST_BRIEF = 300  # Characters of text.


class ScannedArticle(NamedTuple):
    article: Article
    lang: str
    story: int
    mentions: list[Mention]  # Those of the title first.
    styles: tuple[str, ...] = ()  # Each has weights of its own, which are added to those for whole articles.


def scan_stories(
    stories: Sequence[Sequence[Article]], gazetteer: Gazetteer, progress: Progress
) -> Iterator[ScannedArticle]:
    articles = [(number, article) for number, story in enumerate(stories) for article in story]
    step = 1 + sum(len(article.title) + len(article.text) for _, article in articles) // _TALLIED_CHARACTERS
    langs, tallies, split = [], dict[str, Tally](), dict[str, SplitText]()
    for done, (_, article) in enumerate(paced(articles, "Learning the articles' words", progress, every=10)):
        langs.append(lang := language_of(article))
        if lang not in tallies:
            tallies[lang] = Tally(cues_for(lang))
        if done % step == 0:
            tallied = SplitText(article.text or article.title)
            tallies[lang].add(split.setdefault(tallied.text, tallied))
    tools = {lang: (Lexicon(gazetteer, lang), Habits(lang, tally), cues_for(lang)) for lang, tally in tallies.items()}
    has_added = gazetteer.shipped < len(gazetteer.places)
    with_added = {lang: Lexicon(gazetteer, lang, with_added=True) for lang in tallies if has_added}
    titles = bare_titles([article for _, article in articles])
    finding = paced(articles, "Finding place names", progress, every=10)
    for (story, article), lang, bare_title in zip(finding, langs, titles, strict=True):
        lexicon, habits, cues = tools[lang]
        title = article.title[: len(bare_title)]  # " - Times of India" is no part of the news.
        texts = ((True, title), (False, article.text))
        passages = {in_title: split.pop(text) if text in split else SplitText(text) for in_title, text in texts if text}
        mentions = _find(passages, lexicon, cues)
        if has_added:
            mentions = with_villages(mentions, _find(passages, with_added[lang], cues), with_added[lang], habits)
        for in_title, passage in passages.items():
            if own := [mention for mention in mentions if mention.in_title == in_title]:
                describe(own, passage, habits, cues)
        share_evidence(mentions)
        yield ScannedArticle(article, lang, story, mentions, _styles(article, passages, mentions))


def _find(passages: Mapping[bool, SplitText], lexicon: Lexicon, cues: Cues) -> list[Mention]:
    return [one for in_title, passage in passages.items() for one in find_mentions(passage, lexicon, cues, in_title)]


def _styles(article: Article, passages: Mapping[bool, SplitText], mentions: Sequence[Mention]) -> tuple[str, ...]:
    if mentions and not has_case(mentions[0].name.key):
        return (NO_CAPITALS,)
    if any(passage.is_post for passage in passages.values()):
        return BRIEF, POST
    return (BRIEF,) if len(article.text) <= LONGEST_BRIEF else ()
