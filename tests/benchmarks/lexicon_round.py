"""Measures whether one round of `lexicon` and judging raises the recall of `events` on other articles.

    OMP_NUM_THREADS=1 python tests/benchmarks/lexicon_round.py DATA [--draws N] [--corpus NAME] [--set KEY=VALUE]...

DATA has the folders satp and gun-violence, each with articles.jsonl.gz and gold-events.jsonl. Of each one's stories,
up to half give the proposals, a quarter is for testing, and a quarter (--tuning) was for choosing the method.

The stand-in for the judge sees only a proposal's examples. It accepts an entry that corrects more of their gold counts
than it spoils, and a word that the whole English pack has in the proposed class.
"""

import argparse
import json
import tomllib
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from storyjudge_engine.contract import Context, MemoryCache
from storyjudge_engine.detectors.events.grammar import pack
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.lexicon.grammar import Grammar
from storyjudge_engine.detectors.lexicon.settings import LEXICON
from training.corpora import read_articles, read_gold_events

COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
WITHHELD = 0.3
STORIES_TO_LEARN_FROM = {"satp": 2500, "gun-violence": 500}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(inner)}" for key, inner in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


@contextmanager
def young_pack(share, seed, open_classes):
    """English without a share of its patterns, and of the entries of its open classes."""
    data, random = tomllib.loads((pack.PACKS_FOLDER / "en.toml").read_text(encoding="utf-8")), Random(seed)
    for name in pack.RELIABILITY:
        data["patterns"][name] = [one for one in data["patterns"][name] if random.random() >= share]
    for section in ("words", "people"):
        for name, listed in data[section].items():
            if section == "people" or name in open_classes:
                data[section][name] = ", ".join(one for one in pack.entries(listed) if random.random() >= share)
    with TemporaryDirectory() as folder, patch.object(pack, "PACKS_FOLDER", Path(folder)):
        source = "\n".join(f"{name} = {toml(value)}" for name, value in data.items())
        (Path(folder) / "en.toml").write_text(source, encoding="utf-8")
        pack.load_pack.cache_clear()
        yield
    pack.load_pack.cache_clear()


class Corpus:
    def __init__(self, folder):
        self.articles, self.cache = {article.id: article for article in read_articles(folder)}, MemoryCache()
        gold = read_gold_events(folder / "gold-events.jsonl")
        Random(0).shuffle(gold)
        self.learning, self.tuning, self.testing = gold[::2], gold[1::4], gold[3::4]
        del self.learning[STORIES_TO_LEARN_FROM[folder.name] :]

    def articles_of(self, gold):
        return list({key: self.articles[key] for event in gold for key in event.article_ids}.values())

    def tallies(self, gold, lexicon):
        """For each story, its counts above 0 that are right, that are given, and that the gold has."""
        context = Context(named={"stories": gold, "lexicon": lexicon}, cache=self.cache)
        events = EVENTS.detect(self.articles_of(gold), EVENTS.configure({"stories": "gold"}), context)
        found, rows = {key: event.fields for event in events for key in event.article_ids}, []
        for event in gold:
            given = found.get(event.article_ids[0], {})
            pairs = [
                (given.get(slot) or 0, event.fields[slot]) for slot in COUNTS if event.fields.get(slot) is not None
            ]
            rows.append(np.sum([(0, 0, 0), *((0 < one == true, one > 0, true > 0) for one, true in pairs)], axis=0))
        return np.array(rows)

    def helps(self, proposal):
        examples = [event for event in self.learning if not set(event.article_ids).isdisjoint(proposal.article_ids)]
        right, given, _ = (self.tallies(examples, [proposal]) - self.tallies(examples, [])).sum(axis=0)
        return right > given - right


def report(name, tallies, before):
    right, given, true = tallies.sum(axis=0)
    samples = np.random.default_rng(0).integers(len(tallies), size=(1000, len(tallies)))
    gains = (tallies - before)[samples, 0].sum(axis=1) / tallies[samples, 2].sum(axis=1)
    low, high = np.percentile(gains, (2.5, 97.5))
    print(
        f"  {name:58} R {right / true:.3f}  P {right / given:.3f}  gain in R {low:+.3f} to {high:+.3f}  of {true}",
        flush=True,
    )


def is_listed(proposal, whole):
    return proposal.fields["category"] in whole.classes(proposal.fields["entry"].strip("/?"))


def words_recovered(corpus, whole):
    for likeness in ("both", "contexts"):
        settings = LEXICON.configure({"patterns": 0, "likeness": likeness})
        proposals = LEXICON.detect(corpus.articles_of(corpus.learning), settings)
        listed = [is_listed(one, whole) for one in proposals]
        print(f"  likeness={likeness}: withheld words in their class, {sum(listed[:20])} of 20, {sum(listed)} in all")


def one_round(corpus, tested, whole, settings):
    before = corpus.tallies(tested, [])
    report("before", before, before)
    articles, verdicts = corpus.articles_of(corpus.learning), {}
    context = Context(named={"events": corpus.learning}, cache=corpus.cache)
    for teacher, named in (("judged events", {"events": "gold"}), ("detected events", {})):
        proposals = LEXICON.detect(articles, LEXICON.configure(settings | named), context)
        for one in proposals:
            if (key := (one.fields["category"], one.fields["entry"])) not in verdicts:
                verdicts[key] = is_listed(one, whole) or corpus.helps(one)
        accepted = [one for one in proposals if verdicts[one.fields["category"], one.fields["entry"]]]
        patterns, kept = (sum("{" in one.fields["entry"] for one in some) for some in (proposals, accepted))
        counts = f"{kept} of {patterns} patterns, {len(accepted) - kept} of {len(proposals) - patterns} words"
        report(f"{teacher}: {counts}", corpus.tallies(tested, accepted), before)
        if named:
            report(f"{teacher}: all accepted unjudged", corpus.tallies(tested, proposals), before)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", action="append")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--draws", type=int, default=3, help="of what to withhold")
    parser.add_argument("--set", action="append", default=[])
    given = parser.parse_args()
    english = Grammar(pack.load_pack("en"), ())
    for corpus_name in given.corpus or STORIES_TO_LEARN_FROM:
        read = Corpus(given.data / corpus_name)
        for withheld, seed in ((0, 0), *((WITHHELD, draw) for draw in range(given.draws))):
            print(f"{corpus_name}, {withheld:.0%} of the pack withheld, seed {seed}")
            with young_pack(withheld, seed, english.open_categories):
                part = read.tuning if given.tuning else read.testing
                one_round(read, part, english, dict(setting.split("=", 1) for setting in given.set))
                if withheld:
                    words_recovered(read, english)
