"""Measures screening: how much is left unread at 95% recall, and at the advice to stop.

OMP_NUM_THREADS=1 python tests/benchmarks/screening_effort.py DATA [--only PART]
"""

import csv
import random
import time
from collections import defaultdict

import numpy as np

from storyjudge.judging.screening import Screener
from training.corpora import data_and_parts, imported_rows, raw_articles, read_lines

SEEDS = range(3)
MOST_ARTICLES = 1500
# The corpus and the wanted label. The method was chosen on the first group.
TASKS = {
    "development": [("glocon-protests", "1"), ("muc4", "kidnapping"), ("satp", "bombing")],
    "unseen": [
        ("aid-workers", "Kidnapping"),
        ("headlines-india", "science"),
        ("muc4", "arson"),
        ("satp", "surrender"),
    ],
}


def labels_of(folder):
    labels = defaultdict(set)
    if (folder / "gold-labels.csv").exists():
        with (folder / "gold-labels.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                labels[row["item"]].add(row["label"])
    elif (folder / "gold-events.jsonl").exists():
        for event in read_lines(folder / "gold-events.jsonl"):
            for article in event["article_ids"]:
                labels[article].update(event.get("types") or [event.get("type")])
    else:
        for row in read_lines(folder / "articles.jsonl.gz"):
            labels[row["id"]].add(row.get("category"))
    return labels


def screen(articles, wanted, seed):
    """The share unread at 95% recall, and the recall and share unread at the advice to stop."""
    screener, found, at_95, at_stop = Screener(articles, seed), 0, None, None
    for read in range(1, len(articles) + 1):
        index = screener.next()
        screener.tell(index, wanted[index])
        found += wanted[index]
        if at_95 is None and found >= 0.95 * sum(wanted):
            at_95 = 1 - read / len(articles)
        if at_stop is None and screener.can_stop():
            at_stop = found / sum(wanted), 1 - read / len(articles)
        if at_95 is not None and at_stop:
            break
    return at_95, *at_stop


def report_task(folder, label):
    articles, labels = raw_articles(folder), labels_of(folder)
    if len(articles) > MOST_ARTICLES:
        articles = random.Random(1).sample(articles, MOST_ARTICLES)
    wanted = [label in labels[article.id] for article in articles]
    figures = np.array([screen(articles, wanted, seed) for seed in SEEDS])
    ranges = " | ".join(f"{column.min():.3f} to {column.max():.3f}" for column in figures.T)
    print(f"| {folder.name}, {label} | {sum(wanted)} of {len(articles):,} | {ranges} |", flush=True)


def report_speed(data):
    articles = [article for article, _ in imported_rows(data / "aggregator-full")][:100_000]
    screener, times = Screener(articles), []
    screener.restore((index, index % 5 == 0) for index in range(10_000))
    for step in range(100):
        began = time.process_time()
        screener.tell(screener.next(), step % 5 == 0)
        screener.advice()
        times.append(1000 * (time.process_time() - began))
    print(f"An answer at 100,000 headlines, after 10,000: median {np.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    data, parts = data_and_parts(__doc__, [*TASKS, "speed"])
    print("| Task | Wanted | Unread at 95% | Recall at the stop | Unread at the stop |")
    for part in parts:
        for name, label in TASKS.get(part, []):
            report_task(data / name, label)
    if "speed" in parts:
        report_speed(data)
