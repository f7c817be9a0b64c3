"""Turns a labelled corpus into other kinds of collection, so that no trait of one corpus decides what a story is."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY
from storyjudge_engine.text.tokens import WORD, sentence_spans
from training.story_corpora import Labelled, Random

_HAN_START, _HAN_CHARACTERS = 0x4E00, 2500
_ARTICLES_PER_COMMON_WORD = 15  # A word in more than one article of so many is no one story's own.


def by_story(labelled: Labelled) -> dict[int, list[Article]]:
    stories = defaultdict(list)
    for article, story in labelled:
        stories[story].append(article)
    return stories


# Which articles there are.


def thinned(labelled: Labelled, share: float, random: Random) -> Labelled:
    return [pair for pair in labelled if random.random() < share]


def excerpt(labelled: Labelled, size: int, random: Random) -> Labelled:
    """So many articles in a row or, without dates, from some of the stories."""
    if labelled[0][0].time is None:
        places = random.random(max(story for _, story in labelled) + 1)
        labelled = sorted(labelled, key=lambda pair: places[pair[1]])
    start = random.integers(max(1, len(labelled) - size))
    return labelled[start : start + size]


def mostly_alone(labelled: Labelled, random: Random) -> Labelled:
    """As on a wire: a few big stories, some small ones, and many of which one article is left."""
    kept = []
    for story, articles in by_story(labelled).items():
        size = int(random.random() ** -1.1)
        kept += [(articles[row], story) for row in random.permutation(len(articles))[:size]]
    return kept


def largest_stories(labelled: Labelled, share: float) -> Labelled:
    """As in a dossier, for which someone has collected the coverage of some events."""
    stories = Counter(story for _, story in labelled).most_common()
    wanted = {story for story, _ in stories[: max(5, int(share * len(stories)))]}
    return [pair for pair in labelled if pair[1] in wanted]


def syndicated(labelled: Labelled, random: Random) -> Labelled:
    """Most articles stay single, and a few are run by many outlets."""
    copies = [
        (article._replace(id=f"{article.id}+{number}", source=f"outlet {number}"), story)
        for article, story in labelled
        for number in range(1, min(12, int(random.random() ** -0.8)))
    ]
    return labelled + copies


def with_look_alikes(labelled: Labelled, share: float, random: Random) -> Labelled:
    """Some stories get a twin, told in the same way but with other names and figures."""
    users = Counter(word for one, _ in labelled for word in set(WORD.findall(f"{one.title} {one.text[:3000]}")))
    twins = max(story for _, story in labelled) + 1
    most_users = len(labelled) / _ARTICLES_PER_COMMON_WORD
    names = [word for word in users if word.istitle() and word.lower() not in users and users[word] < most_users]
    made = []
    for story, articles in by_story(labelled).items():
        rename = _renamer(names, random)
        particulars = [len(set(WORD.findall(one.title)) - set(WORD.findall(rename(one.title)))) for one in articles]
        moved = set()
        if random.random() < share and len(articles) > 1:
            told_apart = [row for row, count in enumerate(particulars) if count > 1 or len(articles[row].text) > 400]
            moved = set(random.permutation(told_apart)[: len(articles) // 2].tolist())
        for row, article in enumerate(articles):
            twin = article._replace(title=rename(article.title), text=rename(article.text), url=None)
            made.append((twin, twins + story) if row in moved else (article, story))
    return made


def _renamer(names: Sequence[str], random: Random) -> Callable[[str], str]:
    """Replaces nearly all of these names, and every number, each always in the same way."""
    known, others = set(names), dict[str, str]()

    def other(match: re.Match[str]) -> str:
        word = match[0]
        if word not in others and word.isdecimal():
            others[word] = str(int(word[:9]) + random.integers(1, 20))
        elif word not in others and word in known:
            others[word] = names[random.integers(len(names))] if random.random() < 0.9 else word
        return others.get(word, word)

    return lambda text: WORD.sub(other, text)


# When they came.


def squeezed(labelled: Labelled, days: int, random: Random) -> Labelled:
    """The stories all begin within so many days. At 1 all their articles come on one day, and at 0 at one moment."""
    firsts = {story: article.time or 0 for article, story in reversed(labelled)}
    starts = {story: random.random() * days * DAY for story in firsts}

    def moved(article: Article, story: int) -> Article:
        later = (article.time or 0) - firsts[story]
        return article._replace(time=starts[story] + later if days > 1 else random.random() * days * DAY)

    pairs = [(moved(article, story), story) for article, story in labelled]
    return sorted(pairs, key=lambda pair: (pair[0].time, pair[0].id))


def dates_only(labelled: Labelled) -> Labelled:
    return [(a._replace(time=a.time and a.time // DAY * DAY), story) for a, story in labelled]


# How they are written.


def shortened(labelled: Labelled, lengths: Sequence[int], random: Random) -> Labelled:
    """Each text is cut to one of these lengths. An article without a title keeps at least its first words."""
    return [(a._replace(text=a.text[: max(random.choice(lengths), 0 if a.title else 90)]), s) for a, s in labelled]


def bare(labelled: Labelled) -> Labelled:
    return [(a._replace(source=None, url=None), story) for a, story in _rewritten(labelled, str.lower)]


def ciphered(labelled: Labelled) -> Labelled:
    """ROT13 keeps the words apart but takes away their meanings."""
    return _rewritten(labelled, lambda text: codecs.encode(text, "rot13"))


def unspaced(labelled: Labelled, random: Random) -> Labelled:
    """As Chinese is written: each word becomes up to three characters, some much commoner than others, with no spaces."""
    spellings: dict[str, str] = {}

    def spelling(match: re.Match[str]) -> str:
        word = match[0].lower()[:6]
        if word not in spellings:
            length = 1 if len(word) < 4 else 2 + (random.random() < 0.2)
            codes = _HAN_START + (_HAN_CHARACTERS * random.random(length) ** 3).astype(int)
            spellings[word] = word if word.isdecimal() else "".join(map(chr, codes))
        return spellings[word]

    rewritten = _rewritten(labelled, lambda text: WORD.sub(spelling, text).replace(" ", ""))
    return [(article._replace(url=None), story) for article, story in rewritten]


def _rewritten(labelled: Labelled, change: Callable[[str], str]) -> Labelled:
    return [(a._replace(title=change(a.title), text=change(a.text), url=change(a.url or "")), s) for a, s in labelled]


# No corpus has both dated full texts and big stories. Without the next two, the rule learns that they never go together.


def with_bodies(sample: Labelled, corpus: Labelled, random: Random) -> Labelled:
    """Give each headline a text made of a few others from its story and many from anywhere."""
    stories = by_story(corpus)

    def body(story: int) -> str:
        length = random.integers(5, 30)
        own = [
            stories[story][row]
            for row in random.integers(len(stories[story]), size=random.integers(2, 2 + length // 3))
        ]
        lines = own + [corpus[row][0] for row in random.integers(len(corpus), size=length - len(own))]
        return ". ".join(lines[row].title for row in random.permutation(len(lines)))

    return [(article._replace(text=body(story)), story) for article, story in sample]


def crowded(sample: Labelled, random: Random) -> Labelled:
    """Swell each story with articles made of its own sentences."""
    made = []
    for story, articles in by_story(sample).items():
        spans = ((article.text, *span) for article in articles for span in sentence_spans(article.text))
        sentences = [text[start:end].strip() for text, start, end in spans if end - start > 30]
        extra = []
        for number in range(int(min(len(sentences) / 1.5, 3 * (len(articles) - 1) / random.random() ** 0.8, 80))):
            model = articles[random.integers(len(articles))]
            lead, *rest = (
                sentences[row] for row in random.permutation(len(sentences))[: 3 + min(10, len(sentences) // 8)]
            )
            title = " ".join(lead.split()[:12])
            extra.append(
                model._replace(id=f"{model.id}-{number}", title=title, text=" ".join(rest), source=None, url=None)
            )
        made += [(article, story) for article in articles + extra]
    return made
