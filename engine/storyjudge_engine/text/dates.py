"""The days of articles. Light enough to import anywhere."""

from storyjudge_engine.records import Article

DAY = 86_400  # Seconds.

_DATE_LENGTH = len("2026-01-03")


def written_day(article: Article) -> str:
    """The day that the source wrote, whatever its time zone. Empty if it gave none, or only a month."""
    day = (article.published or "")[:_DATE_LENGTH]
    return day if len(day) == _DATE_LENGTH else ""


def has_time_of_day(article: Article) -> bool:
    return len(article.published or "") > _DATE_LENGTH
