"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from multiprocessing import active_children

import pytest
from distributed import Client

from storyjudge import Article, StoryjudgeError
from storyjudge.analysis import trials
from storyjudge_cli.main import main
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events import extractor
from storyjudge_engine.language import models
from storyjudge_engine.language.analysis import analyse
from storyjudge_engine.parallel import cluster as pools
from storyjudge_engine.parallel import workers
from storyjudge_engine.parallel.workers import Workers

SWEEP = "stories", "model-labelled", {"breadth": [step / 20 for step in range(2, 19)]}


class Cluster:
    def __init__(self, folder):
        self._folder, self._workers, file = folder, [], folder / "scheduler.json"
        self._scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = Client(scheduler_file=str(file), set_as_default=False, timeout=60)
        self.address = self.client.scheduler.address

    def _start(self, *words):
        quiet = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        environment = os.environ | {"XDG_DATA_HOME": str(self._folder), "DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *quiet], env=environment, stderr=subprocess.DEVNULL
        )

    def fill(self):
        while len(self._workers) < 2:
            self._workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads", "2"))
        self.client.wait_for_workers(2, timeout=60)

    def jobs_done(self):
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def kill_a_worker(self):
        """The one that got the parcel first, which is the worst to lose."""
        holder = next(iter(self.client.who_has().values()))[0]
        pid = self.client.run(os.getpid, workers=[holder])[holder]
        self.kill(next(worker for worker in self._workers if worker.pid == pid))

    def kill(self, *chosen):
        for worker in chosen or list(self._workers):
            worker.kill()
            worker.wait()
            self._workers.remove(worker)
        while len(self.client.nthreads()) > len(self._workers):
            time.sleep(0.02)

    def close(self):
        self.kill()
        self.client.close()
        self._scheduler.kill()
        self._scheduler.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as made:
        yield made


@pytest.fixture
def cluster(scheduler):
    scheduler.fill()
    return scheduler


def killing_at(cluster, stage, least):
    def progress(now, done=0, total=0):
        if now.startswith(stage) and least <= done < total and len(cluster.client.nthreads()) == 2:
            cluster.kill_a_worker()

    return progress


def test_a_sweep_is_the_same_everywhere_and_survives_a_killed_worker(demo, cluster, monkeypatch):
    here = demo.tune(*SWEEP).to_json()
    before = cluster.jobs_done()
    assert demo.tune(*SWEEP, scheduler=cluster.address).to_json() == here
    assert all(done > before[worker] + 1 for worker, done in cluster.jobs_done().items())

    assert demo.tune(*SWEEP, scheduler=cluster.address, progress=killing_at(cluster, "Trial", 4)).to_json() == here
    assert len(cluster.client.nthreads()) == 1

    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setattr(trials.Trials, "_estimate", lambda _, count: 10.0 * count)
    processes = set()
    assert demo.tune(*SWEEP, progress=lambda *_: processes.update(active_children())).to_json() == here
    assert len(processes) == 2


def test_events_are_read_the_same_and_only_the_client_keeps_them(demo, empty, cluster, monkeypatch):
    monkeypatch.setattr(extractor, "_SECONDS_A_JOB", 0.005)
    empty.articles.add(demo.articles.select())
    demo.detect("events", "events")
    empty.detect("events", "events", scheduler=cluster.address, progress=killing_at(cluster, "Reading reports", 5))
    assert len(cluster.client.nthreads()) == 1
    assert empty.runs.candidates("events") == demo.runs.candidates("events") != []
    shelves = [sorted(one._store.rows("select * from shelf where key like 'events/%'")) for one in (demo, empty)]
    assert shelves[0] == shelves[1] != []


def test_keyphrases_are_the_same(demo, cluster):
    demo.detect("keyphrases", "here")
    demo.detect("keyphrases", "there", scheduler=cluster.address)
    assert demo.runs.candidates("there") == demo.runs.candidates("here")


def test_workers_parse_with_their_own_models(cluster, pipeline):
    articles = [Article(str(n), f"Flood {n}", f"It rained in Leeds for {n} days. " * 40, lang="en") for n in range(30)]

    def places(context):
        return [[(e.start_char, e.label_) for e in one.text.ents] for one in analyse(articles, context, "entities")]

    models.install("en", source=pipeline)
    with pytest.raises(StoryjudgeError, match="A worker lacks the English"):
        places(Context(workers=Workers(cluster.address)))
    cluster.client.submit(models.install, "en", source=pipeline).result()
    assert places(Context(workers=Workers(cluster.address))) == places(Context())


def test_the_commands_take_a_scheduler(demo, cluster, capsys):
    before = sum(cluster.jobs_done().values())
    with pytest.raises(SystemExit, match="0"):
        main(
            [
                "tune",
                str(demo.path),
                *SWEEP[:2],
                "--vary",
                "breadth=0.2,0.4,0.6",
                "--json",
                "--scheduler",
                cluster.address,
            ]
        )
    assert json.loads(capsys.readouterr().out) == demo.tune(*SWEEP[:2], {"breadth": [0.2, 0.4, 0.6]}).to_json()
    assert sum(cluster.jobs_done().values()) >= before + 3


def test_a_cluster_that_cannot_work_says_why(demo, cluster, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pools, "version", lambda _: "0.0.1")
        with pytest.raises(StoryjudgeError, match=r"needs 0\.0\.1"):
            demo.detect("events", "run", scheduler=cluster.address)
    cluster.kill()
    monkeypatch.setattr(pools, "_SECONDS_WITHOUT_WORKERS", 0.3)
    with pytest.raises(StoryjudgeError, match="has no workers"):
        demo.detect("events", "run", scheduler=cluster.address)
    monkeypatch.setattr(pools, "_CONNECTING_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(StoryjudgeError, match="No Dask scheduler"):
                demo.detect("events", "run", scheduler=address)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(StoryjudgeError, match="`dask` extra"):
        demo.detect("events", "run", scheduler=cluster.address)
