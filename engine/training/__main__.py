"""Fits every weight that Storyjudge ships, and writes their manifest.

    python -m training DATA [--only NAME]...

DATA has a folder for each corpus. docs/training.md says what they hold.
"""

import json
import lzma
import time
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from storyjudge_engine.detectors.keyphrases.tagging.frequencies import FREQUENCIES_FILE
from storyjudge_engine.learning.weights import save_weights, weights_file
from storyjudge_engine.places.habits import HABITS_FILE
from training import (
    count_habits,
    count_news_words,
    fit_boundaries,
    fit_dominant,
    fit_events,
    fit_keyphrases,
    fit_named_events,
    fit_places,
    fit_posts,
    fit_queue,
    fit_stories,
    fit_tagger,
    joined_stories,
    post_corpora,
    story_samples,
)
from training.corpora import data_and_parts
from training.manifest import record


class Step(NamedTuple):
    train: Callable[[Path], object]
    corpora: Iterable[str]
    after: tuple[str, ...] = ()  # The steps whose results it uses.
    table: Path | None = None  # For counts of words, which are kept as compressed JSON.


# Each comes after those that it uses, so that no detector has loaded a file before it is replaced.
STEPS = {
    "habits": Step(count_habits.train, list(chain(*count_habits.CORPORA.values())), table=HABITS_FILE),
    "frequencies": Step(count_news_words.train, count_news_words.CORPORA, table=FREQUENCIES_FILE),
    "tagger": Step(fit_tagger.train, fit_tagger.CORPORA),
    "keyphrases": Step(fit_keyphrases.train, fit_keyphrases.CORPORA, ("frequencies", "tagger")),
    "named-events": Step(fit_named_events.train, fit_named_events.CORPORA, ("habits",)),
    "places": Step(fit_places.train, fit_places.CORPORA, ("habits",)),
    "events": Step(fit_events.train, fit_events.CORPORA),
    "boundaries": Step(fit_boundaries.train, joined_stories.CORPORA, ("events", "places")),
    "stories": Step(fit_stories.train, story_samples.CORPORA),
    "posts": Step(fit_posts.train, post_corpora.CORPORA),
    "dominant": Step(fit_dominant.train, fit_dominant.CORPORA),
    "queue": Step(fit_queue.train, fit_queue.CORPORA),
}


def main() -> None:
    data, chosen = data_and_parts(__doc__, STEPS)
    needed = {corpus for name in chosen for corpus in STEPS[name].corpora}
    if missing := sorted(corpus for corpus in needed if not (data / corpus / "articles.jsonl.gz").exists()):
        raise SystemExit(f"{data} lacks these corpora: {', '.join(missing)}. See docs/training.md.")
    for name in chosen:
        step, began = STEPS[name], time.monotonic()
        with threadpool_limits(1):  # Threads would add up sums in any order.
            model = step.train(data)
        file = step.table or weights_file(name)
        if step.table:
            file.write_bytes(lzma.compress(json.dumps(model, ensure_ascii=False, separators=(",", ":")).encode()))
        else:
            save_weights(file, model)
        is_same = record(name, file, [data / corpus for corpus in step.corpora], step.after)
        print(f"{name}: {'as before' if is_same else 'changed'}, in {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
