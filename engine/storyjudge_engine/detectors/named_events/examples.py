"""The last pass: fetches the few headlines that are shown for each event."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from storyjudge_engine.detectors.named_events.headlines import LONGEST_TITLE
from storyjudge_engine.detectors.named_events.names import Name
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.tokens import compound_pattern

_EXAMPLES = 30


def example_spans(
    articles: Sequence[Article], events: Sequence[Name], progress: Progress
) -> list[list[dict[str, Any]]]:
    """For each event, mentions spread over its coverage, earliest first."""
    wanted = defaultdict(list)
    spans: list[list[dict[str, Any]]] = []
    for event in paced(events, "Choosing examples", progress, every=200):
        mentions = event.mentions[np.argsort(event.mentions["day"], kind="stable")]
        chosen = mentions[np.linspace(0, len(mentions) - 1, min(_EXAMPLES, len(mentions))).round().astype(int)]
        spans.append([{} for _ in chosen])
        for span, (row, start, end) in zip(spans[-1], chosen[["row", "start", "end"]].tolist(), strict=True):
            wanted[row].append((span, start, end))
    for row, article in enumerate(paced(articles if wanted else (), "Fetching examples", progress, every=5000)):
        for span, start, end in wanted.get(row, ()):
            tokens = list(compound_pattern(article.title).finditer(article.title, 0, LONGEST_TITLE))
            span.update(article_id=article.id, field="title", start=tokens[start].start(), end=tokens[end - 1].end())
    return spans
