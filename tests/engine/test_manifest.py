"""The manifest of fitted weights, and the command that writes it."""

import gzip
import json
import sys

import pytest

from storyjudge_engine.learning.weights import WEIGHTS_FOLDER
from storyjudge_resources import FOLDER
from training import __main__ as command
from training import count_news_words, manifest
from training.manifest import MANIFEST_FILE, SOURCES, sha256

MANIFEST = json.loads(MANIFEST_FILE.read_bytes())


def test_every_shipped_weight_is_listed_and_has_a_step_that_makes_it():
    assert MANIFEST.keys() == command.STEPS.keys()
    assert set(WEIGHTS_FOLDER.iterdir()) - {FOLDER / entry["file"] for entry in MANIFEST.values()} == {MANIFEST_FILE}


@pytest.mark.parametrize("name", command.STEPS)
def test_a_shipped_file_is_the_one_that_was_fitted(name):
    entry, step = MANIFEST[name], command.STEPS[name]
    assert sha256(FOLDER / entry["file"]) == entry["sha256"]
    assert entry["fitted_after"] == {other: MANIFEST[other]["sha256"] for other in step.after}
    assert entry["corpora"].keys() == set(step.corpora)
    for corpus, about in entry["corpora"].items():
        assert about.items() > SOURCES[corpus].items()
        assert about["credit"] and about["address"] and about["licence"] and about["sha256"]["articles.jsonl.gz"]


def test_missing_corpora_are_named_before_any_fitting(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["training", str(tmp_path), "--only", "events"])
    with pytest.raises(SystemExit, match="lacks these corpora: allsides-stream, gun-violence, "):
        command.main()


def test_the_command_records_its_corpora_and_says_whether_a_file_changed(tmp_path, monkeypatch, capsys):
    def write_corpora(text):
        row = dict.fromkeys(["title", "published", "source", "url", "lang"]) | {"id": "a", "text": text}
        for corpus in count_news_words.CORPORA:
            (tmp_path / corpus).mkdir(exist_ok=True)
            (tmp_path / corpus / "articles.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))

    file = tmp_path / "frequencies.json.xz"
    monkeypatch.setitem(command.STEPS, "frequencies", command.STEPS["frequencies"]._replace(table=file))
    monkeypatch.setattr(manifest, "FOLDER", tmp_path)
    monkeypatch.setattr(manifest, "MANIFEST_FILE", tmp_path / "manifest.json")
    monkeypatch.setattr(sys, "argv", ["training", str(tmp_path), "--only", "frequencies"])
    for text in ("The river rose.", "The river rose.", "The river fell."):
        write_corpora(text)
        command.main()
    said = [line.partition(",")[0] for line in capsys.readouterr().out.splitlines()]
    assert said == ["frequencies: changed", "frequencies: as before", "frequencies: changed"]
    entry = json.loads((tmp_path / "manifest.json").read_bytes())["frequencies"]
    assert entry["sha256"] == sha256(file)
    assert entry["corpora"]["lgl"]["sha256"] == {"articles.jsonl.gz": sha256(tmp_path / "lgl/articles.jsonl.gz")}
