"""From articles to their mentions, each with the evidence of its own surroundings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyjudge_engine.language.identify import language_of
from storyjudge_engine.places.cues import cues_for
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.habits import Habits, Tally
from storyjudge_engine.places.lexicon import Lexicon
from storyjudge_engine.places.mentions import Mention, find_mentions
from storyjudge_engine.places.passages import SplitText
from storyjudge_engine.places.recognition import describe, share_evidence
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_TALLIED_CHARACTERS = 3_000_000


class ScannedArticle(NamedTuple):
    article: Article
    lang: str
    story: int
    mentions: list[Mention]  # Those of the title first.


def scan_stories(
    stories: Sequence[Sequence[Article]], gazetteer: Gazetteer, progress: Progress
) -> Iterator[ScannedArticle]:
    articles = [(number, article) for number, story in enumerate(stories) for article in story]
    step = 1 + sum(len(article.title) + len(article.text) for _, article in articles) // _TALLIED_CHARACTERS
    langs, tallies = [], dict[str, Tally]()
    for done, (_, article) in enumerate(paced(articles, "Learning the articles' words", progress, every=10)):
        langs.append(lang := language_of(article))
        if lang not in tallies:
            tallies[lang] = Tally(cues_for(lang))
        if done % step == 0:
            tallies[lang].add(SplitText(article.text or article.title))
    tools = {lang: (Lexicon(gazetteer, lang), Habits(lang, tally), cues_for(lang)) for lang, tally in tallies.items()}
    for (story, article), lang in zip(paced(articles, "Finding place names", progress, every=10), langs, strict=True):
        lexicon, habits, cues = tools[lang]
        mentions = []
        for in_title, passage in ((True, SplitText(article.title)), (False, SplitText(article.text))):
            for mention in find_mentions(passage, lexicon, cues, in_title):
                describe(mention, passage, habits, cues)
                mentions.append(mention)
        share_evidence(mentions)
        yield ScannedArticle(article, lang, story, mentions)
