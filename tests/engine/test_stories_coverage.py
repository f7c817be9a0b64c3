from datetime import datetime, timedelta

import pytest

from storyjudge_engine.detectors.stories.coverage import story_coverage

HOUR, DAY = 3600, 86400


def test_hours_of_coverage_go_in_ten_minute_steps():
    series = story_coverage([HOUR + minutes * 60 for minutes in (0, 5, 25, 250)] + [None])
    assert (series.step, series.window) == (600, 4 * HOUR)
    assert series.starts[0] == HOUR
    assert series.new[:3] == [2, 0, 1]
    assert (series.cumulative[-1], series.windowed[-1]) == (4, 2)
    assert series.breaking == [2]


def test_dates_without_times_go_by_day():
    series = story_coverage([0, 0, DAY, 4 * DAY])
    assert series.step == DAY
    assert series.new == [2, 1, 0, 0, 1]
    assert series.windowed == [2, 3, 3, 1, 1]


def test_each_surge_breaks_once():
    daily = [5, 4, 3, 1, 1, 1, 1, 1, 1, 9, 8, 2]
    assert story_coverage(day * DAY for day, count in enumerate(daily) for _ in range(count)).breaking == [0, 9]


@pytest.mark.parametrize("days", [0, 3, 30, 3000, 700_000])
def test_any_span_gives_a_drawable_series(days):
    series = story_coverage([61, 61 + days * DAY])
    assert 0 < len(series.new) <= 502
    assert series.cumulative[-1] == 2
    assert series.breaking == []


def test_no_dates_give_no_series():
    assert story_coverage([None]).starts == []


@pytest.mark.parametrize("published", ["0001-01-01T00:00+14:00", "0001-01-02T00:00Z", "9999-12-31T23:59-12:00"])
def test_every_step_starts_at_a_time_that_a_calendar_has(published):
    series = story_coverage([datetime.fromisoformat(published).timestamp(), 0, DAY])
    years = [(datetime(1970, 1, 1) + timedelta(seconds=start)).year for start in series.starts]
    assert years == sorted(years)
    assert len(years) <= 502
    assert series.cumulative[-1] == 3
