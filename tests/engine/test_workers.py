import multiprocessing
import os
import pickle
import time

import pytest

from storyjudge.model.problems import Refusal
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.language.models import MissingModel
from storyjudge_engine.parallel import workers
from storyjudge_engine.parallel.workers import Workers


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 2)


def test_workers_give_results_in_order():
    assert list(Workers().map(abs, range(0, -20, -1), lambda: None, seconds=60)) == list(range(20))
    assert not multiprocessing.active_children()


def test_little_work_starts_no_process():
    assert list(Workers().map(lambda _: os.getpid(), [0], lambda: None, seconds=1)) == [os.getpid()]


def test_cancelling_ends_busy_workers():
    ticks = iter(range(2))

    def tick():
        if next(ticks, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(Workers().map(time.sleep, [600] * 4, tick, seconds=60))
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_is_reported():
    with pytest.raises(StoryjudgeError, match="worker process stopped"):
        list(Workers().map(os._exit, [1], lambda: None, seconds=60))


@pytest.mark.parametrize("error", [Cancelled(), MissingModel("it"), Refusal("news.csv", 3, "it has no title")])
def test_errors_cross_between_processes_whole(error):
    crossed = pickle.loads(pickle.dumps(error))
    assert (type(crossed), str(crossed), vars(crossed)) == (type(error), str(error), vars(error))
