import csv
import json
import os
import shutil
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from storyjudge import Article, Candidate, Project
from storyjudge.kinds import CLUSTERING
from storyjudge_resources import FOLDER

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Keep the user's data and logs out of the tests."""
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    # One cache for all the tests, so that the gazetteer is compiled only once.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def demo_files():
    return FOLDER / "demo"


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "test.storyjudge", create=True) as project:
        yield project


@pytest.fixture
def stories():
    """Turns "abc de" into two stories."""
    return lambda written: [Candidate(tuple(group)) for group in written.split()]


@pytest.fixture
def project(empty, stories):
    """Articles a to l, and a run of five stories, one of them lone."""
    topics = dict(
        zip("abcdefghijkl", ["flood"] * 3 + ["fire"] * 2 + ["strike"] * 3 + ["vote"] * 3 + ["cup"], strict=True)
    )
    empty.articles.add(
        Article(
            id_,
            f"{topic.capitalize()} report {id_}",
            f"More on the {topic} in Leeds.",
            f"2026-03-{day:02}",
            f"outlet {day % 3}",
            None,
            "en",
        )
        for day, (id_, topic) in enumerate(topics.items(), 1)
    )
    empty.runs.add("run", CLUSTERING, stories("abc de fgh ijk l"), {})
    return empty


@contextmanager
def without_models(folder):
    """For fixtures that are made before `own_folders`. The user's multilingual model would change the stories."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(folder / "home"))
        yield


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    """The demo's stories, without its events, which are slower to make and which few tests need."""
    from storyjudge.demo import add_stories

    folder = tmp_path_factory.mktemp("demo")
    with without_models(folder), Project(folder / "demo.storyjudge", create=True) as project:
        add_stories(project)
    return project.path


@pytest.fixture(scope="session")
def whole_demo_original(tmp_path_factory):
    from storyjudge.demo import make_demo

    with without_models(folder := tmp_path_factory.mktemp("demo")):
        return make_demo(folder / "whole.storyjudge")


@pytest.fixture
def whole_demo(whole_demo_original, tmp_path):
    return Path(shutil.copy(whole_demo_original, tmp_path))


@pytest.fixture
def demo(demo_original, tmp_path):
    with Project(shutil.copy(demo_original, tmp_path)) as project:
        yield project


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, rows of a table, or objects as JSON Lines."""

    def write_file(name, content):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif name.endswith(".jsonl"):
            path.write_text("".join(json.dumps(row) + "\n" for row in content))
        else:
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(content)
        return path

    return write_file


@pytest.fixture
def villages():
    """A GeoNames file: made-up villages in Borno State, a river, and Maiduguri, which the gazetteer has."""
    rows = [(99_000_000, "Kwarzumi", "Kwarzoumi", "P", "PPL")]
    rows += [
        (99_000_001 + n, name, "", "P", "PPL") for n, name in enumerate(["Hope", "Police", "Obama", "Paris", "Fading"])
    ]
    rows += [(99_000_009, "Kwarzumi River", "", "H", "STM"), (2_331_447, "Maiduguri", "", "P", "PPLA")]
    line = "{0}\t{1}\t{1}\t{2}\t11.5\t13.5\t{3}\t{4}\tNG\t\t27\t\t\t\t0\t\t300\tAfrica/Lagos\t2026-01-01\n"
    return "".join(line.format(*row) for row in rows)


@pytest.fixture
def judge():
    """Answers a judge's items. `answers` maps an item's article ids, joined, to a label or to (label, details)."""

    def answer_all(project, task, name, answers=None, otherwise="Yes"):
        session = project.tasks.session(task, name)
        while session.item:
            given = (answers or {}).get("".join(session.item.article_ids), otherwise)
            label, details = given if isinstance(given, tuple) else (given, {})
            if given is None:
                session.skip()
            else:
                session.answer(*filter(None, [label]), **details)

    return answer_all


@pytest.fixture
def groups():
    """The other way from `stories`."""
    return lambda candidates: " ".join(sorted("".join(sorted(found.article_ids)) for found in candidates))


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    """A stand-in for the English pipeline, which knows one entity."""
    import spacy

    from storyjudge_engine.language import models

    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Leeds"}])
    nlp.meta.update(name="core_web_sm", version=f"{models.SERIES}.0")
    folder = tmp_path_factory.mktemp("stick")
    nlp.to_disk(folder / "pipeline")
    return folder


class FeedHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["If-None-Match"]))
        tag = f'"{len(server.titles)}"'
        items = "".join(f"<item><guid>{n}</guid><title>{title}</title></item>" for n, title in enumerate(server.titles))
        bodies = {
            "/news": f"<rss version='2.0'><channel><title>Wire</title>{items}</channel></rss>",
            "/page": "<html>Hello</html>",
        }
        if self.path == "/silent":
            server.closing.wait(5)
            return
        self.send_response(404 if self.path == "/gone" else 304 if self.headers["If-None-Match"] == tag else 200)
        self.send_header("ETag", tag)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(bodies.get(self.path, "x" * 5000).encode())
            for _ in range(100 * (self.path == "/drip")):
                server.closing.wait(0.05)
                self.wfile.write(b"x")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Feeds on loopback: /news works, and /gone, /page, /silent and /drip do not."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), FeedHandler) as made:
        made.requests, made.titles, made.closing = [], ["Flood"], threading.Event()
        made.url = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=[0.01]).start()
        yield made
        made.closing.set()
        made.shutdown()


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time at which they were made, and every process must give a test the same name."""
    return argname if isinstance(val, bytes) else None


# The stand-in model gives the words of a line one meaning.
DICTIONARY = """
volcano volcan вулкана; erupts éruption извержение; island île острове; villagers villageois жители; flee fuient бегут;
bakers boulangers пекари; strike grève бастуют; flour farine муки; price prix цен; whale baleine кит;
rescued sauvée спасён; beach plage пляже; volunteers bénévoles волонтёрами;
earthquake séisme землетрясении; marathon марафон; romancier писатель; library; vendanges; зоопарк
"""


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    """A folder with a tiny made-up BERT, which can be installed as the multilingual model."""
    from hashlib import sha256

    import numpy as np
    from safetensors.numpy import save_file

    from storyjudge_engine.language.models import MULTILINGUAL

    width, random, folder = 128, np.random.default_rng(0), tmp_path / "stick" / "encoder"
    lines = [line.split() for line in DICTIONARY.split(";")]
    vocabulary = {word: number for number, word in enumerate(["?", *(word for line in lines for word in line)])}
    meanings = np.repeat(random.normal(size=(len(lines), width)), list(map(len, lines)), axis=0)
    tensors = {
        "embeddings.word_embeddings.weight": np.vstack([np.zeros(width), meanings]),
        "embeddings.position_embeddings.weight": random.normal(size=(128, width)) / 1000,
        "embeddings.token_type_embeddings.weight": np.zeros((2, width)),
    }
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        tensors |= {f"{name}.LayerNorm.weight": np.ones(width), f"{name}.LayerNorm.bias": np.zeros(width)}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        tensors[f"encoder.layer.0.{name}.weight"] = random.normal(size=(width, width)) / 20
        tensors[f"encoder.layer.0.{name}.bias"] = random.normal(size=width) / 1000
    folder.mkdir(parents=True)
    save_file({name: tensor.astype(np.float32) for name, tensor in tensors.items()}, folder / "model.safetensors")
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 0.01}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["?", 0], "sep": ["?", 0]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    for file in folder.iterdir():
        monkeypatch.setitem(MULTILINGUAL.checksums, file.name, sha256(file.read_bytes()).hexdigest())
    return folder
