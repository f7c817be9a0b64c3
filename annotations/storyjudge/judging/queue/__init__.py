"""The queue of "same story?" questions from which a judge builds a partition."""

from storyjudge.judging.queue.pair_queue import CHECK, SECOND_OPINION, Offer, PairQueue

__all__ = ["CHECK", "SECOND_OPINION", "Offer", "PairQueue"]
