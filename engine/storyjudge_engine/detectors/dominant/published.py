"""The relscore of Gupta and Ranganathan: how many of an article's keywords and places are trending."""

import numpy as np

from storyjudge_engine.detectors.dominant.trends import Trends
from storyjudge_engine.learning.arrays import Floats


def published_relscores(keywords: Trends, places: Trends, trending: int) -> Floats:
    """Keywords trend by their uses times their articles, and places by their uses."""
    key_shares = _shares(keywords, [trend.uses * trend.articles for trend in keywords.ranked], trending)
    return (key_shares + _shares(places, [trend.uses for trend in places.ranked], trending)) / 2


def _shares(trends: Trends, weights: list[int], trending: int) -> Floats:
    top = set(np.argsort(np.negative(weights), kind="stable")[:trending].tolist())
    return np.array([sum(rank in top for rank in ranks) / max(len(ranks), 1) for ranks in trends.mentions])
