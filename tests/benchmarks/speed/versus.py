"""Storyjudge beside its peers, as whole commands on the same files, in one run."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from secrets import token_hex
from tempfile import TemporaryDirectory

import orjson
import requests
from features import FEATURES
from growth import fresh_copy
from materials import MATERIALS, PROJECT, prepare, project_command
from measuring import HERE, command, inside, measure, print_heading, print_row, shown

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


def _row(job, ours, peer, theirs):
    print_row(job, shown(ours), peer, shown(theirs), f"{theirs / ours:.1f}")


def compare(data, root, python, label_studio):
    print_heading("Beside the peers", "Job, from the files", "Storyjudge", "Peer", "Its time", "Ratio")
    for name, function, peer in PEERS if python else ():
        feature = FEATURES[name]
        noun, count = MATERIALS[feature.material]
        folder = fresh_copy(data, root, feature, count)
        (folder / PROJECT).unlink()
        steps = [*_IMPORTS.get(feature.material, ["import P articles.jsonl"]), feature.words]
        ours = sum(project_command(step, folder)["seconds"] for step in steps)
        model = [find_model("en").folder] * (function == "spacy_places")
        theirs = measure(python, HERE / "peers.py", function, *model, folder=folder)["seconds"]
        _row(f"{name.partition(',')[0]}, {count:,} {noun}", ours, peer, theirs)
    if label_studio:
        _beside_label_studio(label_studio, prepare(data, root, "articles", 2_000))


def _beside_label_studio(program, material):
    with TemporaryDirectory() as home:
        importing = command("import", f"{home}/{PROJECT}", material / "articles.jsonl")["seconds"]
        visit = inside("window", "search", home)
        _label_studio(program, home, material)  # The first start makes its database.
        theirs = _label_studio(program, home, material)
    _row("start", visit["ready"] - visit["began"], "Label Studio's server, without a browser", theirs[0])
    _row("import, 2,000 full articles", importing, "Label Studio, already running", theirs[1])


def _label_studio(program, home, material):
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
            started = time.perf_counter() - began
            made = client.post(f"{address}/api/projects", json={"title": "News"}).json()["id"]
            tasks = list(map(orjson.loads, (material / "articles.jsonl").read_bytes().splitlines()))
            began = time.perf_counter()
            client.post(f"{address}/api/projects/{made}/import", json=tasks).raise_for_status()
            return started, time.perf_counter() - began
        finally:
            server.kill()
