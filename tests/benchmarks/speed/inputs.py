"""Inputs of any size, made from the public data sets by a seed."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import islice
from random import Random

import orjson

_PIECES = re.compile(r"(\w+)")
_KEPT_WORDS = 3000
_BAND = 400


class Corpus:
    """A data set, in as many editions as are wanted. No edition is the original.

    Each keeps the commonest words, so the text is still English and still reports crises. Every rarer word, which is
    most names, changes places with one about as rare, and a fifth of those are respelt. Numbers change too. Within an
    edition the changes are consistent, so its stories hold together, and no cache or check for copies is helped.
    """

    def __init__(self, folder, seed=0):
        self.name, self._seed, self._stories = folder.name, seed, {}
        with gzip.open(folder / "articles.jsonl.gz") as lines:
            self._articles = sorted(map(orjson.loads, lines), key=lambda row: row["published"] or "")
        if (gold := folder / "gold-clusters.csv").exists():
            self._stories = dict(csv.reader(gold.read_text().splitlines()))
        counts = Counter(word for row in self._articles for word in _PIECES.findall(f"{row['title']} {row['text']}"))
        self._numbers = [word for word in counts if word.isascii() and word.isdigit() and 2 <= len(word) <= 3]
        shapes = defaultdict(list)
        for word, _ in counts.most_common()[_KEPT_WORDS:]:
            if word.isalpha() and len(word) > 3:
                shapes[word[0].isupper(), word.endswith("s"), word.endswith("ed"), word.endswith("ing")].append(word)
        self._bands = [words[at : at + _BAND] for words in shapes.values() for at in range(0, len(words), _BAND)]
        days = [date.fromisoformat(row["published"][:10]) for row in self._articles if row["published"]]
        self._span = days[-1] - days[len(days) // 50] + timedelta(7) if days else timedelta()

    def _swaps(self, edition):
        random, swaps = Random(f"{self._seed}/{edition}"), {}
        for band in self._bands:
            for old, new in zip(band, random.sample(band, len(band)), strict=True):
                swaps[old] = (
                    new[:2] + "".join(random.choices("aeilnorst", k=2)) + new[2:] if random.random() < 0.2 else new
                )
        return swaps | {old: str(max(10, int(old) + random.randint(-3, 3))) for old in self._numbers}

    def rows(self, count, day=None):
        """Articles with their `story`, in order of time. With a `day`, all are published on it."""
        random = Random(self._seed)
        for edition in range(-(-count // len(self._articles))):
            swaps, moved = self._swaps(edition), self._span * edition

            def varied(text, swaps=swaps):
                pieces = _PIECES.split(text or "")
                return "".join(map(swaps.get, pieces, pieces))

            for row in islice(self._articles, count - edition * len(self._articles)):
                published = row["published"]
                if day:
                    published = f"{day}T{random.randrange(24):02}:{random.randrange(60):02}:{random.randrange(60):02}Z"
                elif published:
                    published = f"{date.fromisoformat(published[:10]) + moved}{published[10:]}"
                yield {
                    "id": f"{self.name[0]}{edition}-{row['id']}",
                    "title": varied(row["title"]),
                    "text": varied(row["text"]),
                    "published": published,
                    "source": row["source"],
                    "url": row["url"] and f"{row['url']}#{edition}",
                    "lang": row["lang"],
                    "story": f"{edition}-{self._stories.get(row['id'], row['id'])}",
                }


def write_articles(path, rows):
    """Returns each article's story."""
    stories = {}
    with path.open("wb") as file:
        for row in rows:
            story = row.pop("story")
            if len(stories) < 1_000_000:
                stories[row["id"]] = story
            file.write(orjson.dumps(row) + b"\n")
    return stories


def write_csv(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_clusters(path, stories, noise=0.0):
    """With noise, each story is cut in three, and strays tie the pieces into one tangle: the hard case for CEAF."""
    random, names = Random(noise), list(stories.values())
    rows = (
        (id_, f"{random.choice(names) if random.random() < noise else story}/{random.randrange(3 if noise else 1)}")
        for id_, story in stories.items()
    )
    return write_csv(path, ("article_id", "cluster"), rows)


def write_judgments(path, count):
    """Five answers an item, on four labels, from a crowd whose members differ in skill and in how much they do."""
    random, judges = Random(count), range(max(8, count // 120))
    skill = [random.uniform(0.3, 0.95) for _ in judges]
    rows = []
    for item in range(count // 5):
        truth, chosen = random.randrange(4), set()
        while len(chosen) < 5:
            chosen.add(int(len(judges) * random.random() ** 2))
        rows += [(item, f"j{j}", "abcd"[truth if random.random() < skill[j] else random.randrange(4)]) for j in chosen]
    return write_csv(path, ("item", "judge", "label"), rows)
