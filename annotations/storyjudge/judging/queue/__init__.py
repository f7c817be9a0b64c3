"""The queue of "same story?" questions from which a judge builds a partition."""

from storyjudge.judging.queue.pair_queue import Offer, PairQueue

__all__ = ["Offer", "PairQueue"]
