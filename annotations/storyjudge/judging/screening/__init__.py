"""Screening: brings the wanted articles first, and says when nearly all have been found."""

from storyjudge.judging.screening.screener import Screener

__all__ = ["Screener"]
