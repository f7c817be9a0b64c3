"""Storyjudge beside its peers, as whole commands on the same files, in one run, by processor time."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from secrets import token_hex
from tempfile import TemporaryDirectory

import orjson
import psutil
import requests
from features import FEATURES
from growth import fresh_copy
from materials import MATERIALS, PROJECT, prepare, project_command
from measuring import HERE, command, cpu_so_far, measure, print_heading, print_row, spread

from storyjudge_engine.language.models import find_model

PEERS = [
    ("stories, headlines", "tf_idf", "TF-IDF, average linkage"),
    ("stories, headlines", "minilm", "MiniLM, average linkage"),
    ("stories, articles", "tf_idf", "TF-IDF, average linkage"),
    ("stories, articles", "minilm", "MiniLM, average linkage"),
    ("posts", "k_means", "k-means on TF-IDF, told k"),
    ("places", "spacy_places", "spaCy's entities, on two cores"),
    ("keyphrases", "yake", "YAKE"),
    ("agreement", "alpha", "krippendorff: alpha alone, 1,000 resamples"),
    ("gold build", "crowd_kit", "crowd-kit's Dawid-Skene"),
    ("evaluate", "scorch", "scorch: three measures, no intervals"),
]
_IMPORTS = {
    "crowd": ["judgments import P judgments.csv --task crowd"],
    "team": ["gold import P gold.csv --name gold", "runs import P far.csv --name far"],
}


_ROUNDS = 5
_ARTICLES = 3_000


def _row(job, peer, rounds):
    """Each round has our seconds and the peer's, which were measured one after the other."""
    ours, theirs = zip(*rounds, strict=True)
    print_row(job, spread(ours, 2), peer, spread(theirs, 2), spread([their / our for our, their in rounds], 1))


def compare(data, root, pythons, label_studio):
    print_heading("Beside the peers", "Job, from the files", "Our CPU seconds", "Peer", "Its CPU seconds", "Ratio")
    for name, function, peer in PEERS if pythons else ():
        feature = FEATURES[name]
        noun, count = MATERIALS[feature.material]
        count = _ARTICLES if name == "stories, articles" else count
        steps = [*_IMPORTS.get(feature.material, ["import P articles.jsonl"]), feature.words]
        model = [find_model("en").folder] * (function == "spacy_places")
        rounds = []
        for _ in range(_ROUNDS):
            folder = fresh_copy(data, root, feature, count)
            (folder / PROJECT).unlink()
            tries = (measure(python, HERE / "peers.py", function, *model, folder=folder) for python in pythons)
            if not (theirs := next((one for one in tries if "missing" not in one), None)):
                break
            rounds.append((sum(project_command(step, folder)["cpu"] for step in steps), theirs["cpu"]))
        job = f"{name.partition(',')[0]}, {count:,} {noun}"
        if rounds:
            _row(job, peer, rounds)
        else:
            print_row(job, "", peer, "not installed", "")
    if label_studio:
        _beside_label_studio(label_studio, prepare(data, root, "articles", 2_000))


def _beside_label_studio(program, material):
    tasks, rounds = list(map(orjson.loads, (material / "articles.jsonl").read_bytes().splitlines())), []
    with TemporaryDirectory() as home, _label_studio(program, home) as (server, post):
        for number in range(_ROUNDS):
            ours = command("import", f"{home}/{number}-{PROJECT}", material / "articles.jsonl")["cpu"]
            made, before = post("projects", {"title": "News"})["id"], cpu_so_far(server)
            post(f"projects/{made}/import", tasks)
            rounds.append((ours, cpu_so_far(server) - before))
    _row("import, 2,000 full articles", "Label Studio's server, already running", rounds)


@contextmanager
def _label_studio(program, home):
    """Its process, and a function that posts to its API."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    quiet = dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false")
    quiet |= {"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "", "LABEL_STUDIO_BASE_DATA_DIR": home}
    token, client, address = home[-8:], requests.Session(), f"http://127.0.0.1:{port}"
    client.trust_env, client.headers["Authorization"] = False, f"Token {token}"
    words = (
        f"start --no-browser --internal-host 127.0.0.1 --port {port} --username a@example.org --password {token_hex()}"
    )

    def post(path, content):
        reply = client.post(f"{address}/api/{path}", json=content)
        reply.raise_for_status()
        return reply.json()

    began = time.perf_counter()
    with subprocess.Popen(
        [program, *words.split(), f"--user-token={token}", "--enable-legacy-api-token"],
        env=os.environ | quiet,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            while server.poll() is None and time.perf_counter() - began < 600:
                with suppress(requests.ConnectionError):
                    client.get(f"{address}/health")
                    break
                time.sleep(0.05)
            yield psutil.Process(server.pid), post
        finally:
            server.kill()
