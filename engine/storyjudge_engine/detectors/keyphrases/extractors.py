"""The thesis's two extractors: punctuation in headlines, and runs of nouns in text."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from storyjudge_engine.detectors.keyphrases.keywords import listed_keywords
from storyjudge_engine.detectors.keyphrases.settings import Method
from storyjudge_engine.detectors.keyphrases.tagging.passages import Passage
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, is_news_talk
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle

_QUOTED = re.compile(r"""(?<!\w)(?:["“«„]|``)([^"“”«»]+?)(?:["”»“]|'')|(?<!\w)['‘](\w.*?)['’](?!\w)""")
_COLON = re.compile(r":\s")
_NOUN_FAMILY = re.compile(r"[NPJD](?:[NPJDCS]*[NPD])?")


def thesis_phrases(tagged: TaggedArticle, method: Method) -> list[Use]:
    uses = listed_keywords(tagged) if method == "thesis" else []
    if method != "linguistic":
        uses += [*marked(tagged.title), *hashtags(tagged.title), *hashtags(tagged.text)]
    if method != "syntactic":
        uses += noun_runs(tagged.text)
    return [use for use in uses if not is_news_talk(use.words)]


def hashtags(passage: Passage) -> Iterator[Use]:
    if "#" in passage.text:
        yield from (Use(passage, at, at + 1) for at, word in enumerate(passage.words) if re.match(r"#[^\W\d_]", word))


def marked(title: Passage) -> Iterator[Use]:
    """What stands in quotes, and the shorter side of a colon."""
    spans = [match.span(match.lastindex or 0) for match in _QUOTED.finditer(title.text)]
    if colon := _COLON.search(title.text):
        spans.append(min((0, colon.start()), (colon.end(), len(title.text)), key=lambda span: span[1] - span[0]))
    for start, end in spans:
        within = range(bisect_left(title.starts, start), bisect_left(title.starts, end))
        if worded := [at for at in within if title.words[at][0].isalnum()]:
            yield Use(title, worded[0], worded[-1] + 1)


def noun_runs(passage: Passage) -> Iterator[Use]:
    """Adjectives, numbers, conjunctions and possessives count as nouns."""
    for run in _NOUN_FAMILY.finditer(passage.tags):
        if "N" in run[0] or "P" in run[0]:
            yield Use(passage, *run.span())
