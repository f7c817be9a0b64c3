import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from storyjudge_cli.main import main
from storyjudge_engine.contract import Context
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.language import encoding, models
from storyjudge_engine.language.bert import Bert
from storyjudge_engine.language.encoding import encode
from storyjudge_engine.language.models import MULTILINGUAL


@pytest.fixture
def hub(encoder, monkeypatch):
    """Serves the stand-in's folder in the hub's place."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=encoder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_url", lambda _, name, **__: f"http://127.0.0.1:{server.server_port}/{name}"
    )
    yield encoder
    server.shutdown()
    server.server_close()


def leftovers():
    return list(MULTILINGUAL.user_folder.parent.iterdir())


def test_the_model_is_downloaded_and_listed(hub, capsys):
    for command in ("install multilingual", "list"):
        with pytest.raises(SystemExit, match="0"):
            main(["models", *command.split()])
    assert capsys.readouterr().out.splitlines()[-1].split()[-4:] == ["Apache", "2.0", "480", "yes"]
    assert leftovers() == [MULTILINGUAL.folder]


def test_a_copy_is_found_beside_other_models(encoder):
    (other := encoder.with_name("another")).mkdir()
    for name in MULTILINGUAL.checksums:
        (other / name).write_text("{}")
    for source in (encoder.parent, encoder / "model.safetensors"):
        assert models.install("multilingual", source=source).is_installed
    assert (MULTILINGUAL.folder / "config.json").read_text() == (encoder / "config.json").read_text()


@pytest.mark.parametrize("is_download", [True, False])
def test_a_damaged_missing_or_cancelled_model_leaves_nothing(hub, is_download):
    def cancel(stage, done=0, total=0):
        if total:
            raise Cancelled

    install = partial(models.install, "multilingual", source=None if is_download else hub)
    with pytest.raises(Cancelled):
        install(cancel)
    (hub / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(StoryjudgeError, match=r"model\.safetensors is damaged"):
        install()
    (hub / "model.safetensors").unlink()
    with pytest.raises(StoryjudgeError, match=r"could not be downloaded.*404" if is_download else "does not hold"):
        install()
    assert not leftovers()


def test_the_forward_pass_is_that_of_the_paper(encoder):
    tensors, tokens = load_file(encoder / "model.safetensors"), np.array([[1, 4, 0, 9], [7, 7, 2, 30]])

    def linear(name, rows):
        return rows @ tensors[f"encoder.layer.0.{name}.weight"].T + tensors[f"encoder.layer.0.{name}.bias"]

    def norm(rows):
        return (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 0.01)

    for text, found in zip(tokens, Bert(encoder).sentence_vectors(tokens), strict=True):
        x = norm(
            tensors["embeddings.word_embeddings.weight"][text] + tensors["embeddings.position_embeddings.weight"][:4]
        )
        parts = (np.hsplit(linear(f"attention.self.{name}", x), 2) for name in ("query", "key", "value"))
        heads = [softmax(q @ k.T / 8, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        x = norm(x + linear("attention.output.dense", np.hstack(heads)))
        inner = linear("intermediate.dense", x)
        x = norm(x + linear("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2))
        assert found == pytest.approx(x.mean(0), abs=1e-3)


def test_texts_are_encoded_once_whatever_they_hold(encoder, monkeypatch):
    with pytest.raises(models.MissingModel, match="models install multilingual"):
        encode(["Whale rescued"], Context())
    models.install("multilingual", source=encoder)
    texts, context = ["Whale rescued", "Bakers strike", "Кит спасён \ud83c", "", "whale " * 500], Context()
    vectors = encode(texts, context)
    assert vectors[0] @ vectors[2] > 0.9 > 0.5 > vectors[0] @ vectors[1]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert len(encode([], context)) == 0
    monkeypatch.delattr(encoding, "_run_model")
    assert (encode(texts[::-1], context) == vectors[::-1]).all()


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_damage_after_installing_is_named(encoder, name):
    (models.install("multilingual", source=encoder).folder / name).write_text("scratched")
    with pytest.raises(StoryjudgeError, match=r"is damaged\. Delete it"):
        encode(["Whale rescued"], Context())
