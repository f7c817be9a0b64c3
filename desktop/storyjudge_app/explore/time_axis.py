"""Round moments at which to label an axis of time."""

import math
from datetime import UTC, datetime

from storyjudge_engine.text.dates import DAY, to_datetime

_HOUR, _MONTH = 3600, 30.44 * DAY
_STEPS = (600, 1800, _HOUR, 3 * _HOUR, 6 * _HOUR, 12 * _HOUR, DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 1200, 12_000, 120_000)


def time_ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """In UTC. A period too short for any has its start."""
    least = (end - start) / most
    if step := next((step for step in _STEPS if step >= least), None):
        times = [float(at * step) for at in range(math.ceil(start / step), int(end // step) + 1)]
        form = "%d %b" if step >= DAY else "%d %b %H:%M"
    else:
        months = next((months for months in _MONTHS if months * _MONTH >= least), _MONTHS[-1])
        first, last = (12 * moment.year + moment.month - 1 for moment in map(to_datetime, (start, end)))
        starts = range((first // months + 1) * months, last + 1, months)
        times = [datetime(at // 12, at % 12 + 1, 1, tzinfo=UTC).timestamp() for at in starts]
        form = "%Y" if months >= 12 else "%b %Y"
    if not times or start == end:
        times, form = [start], "%d %b %Y"
    return [(time, to_datetime(time).strftime(form)) for time in times]
