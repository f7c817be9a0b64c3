import json

import numpy as np
import pytest

from storyjudge_engine.language import models
from storyjudge_engine.places import gazetteer


def english_pipeline(folder):
    folder.mkdir(parents=True)
    (folder / "config.cfg").touch()
    (folder / "meta.json").write_text(json.dumps({"lang": "en", "name": "core_web_sm", "version": "3.8.0"}))
    return folder


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    for module in (models, gazetteer):
        monkeypatch.setattr(module, "BUNDLED", tmp_path / "bundled")
    return tmp_path / "bundled"


def test_a_bundled_model_is_used_where_it_lies(bundled):
    folder = english_pipeline(bundled / "models/en_core_web_sm-3.8")
    assert [model.folder for model in models.installed()] == [folder]
    assert not models.install("en").user_folder.exists()
    assert bundled not in models.find_model("it").folder.parents


def test_installing_never_writes_into_the_bundle(bundled, tmp_path):
    folder = english_pipeline(bundled / "models/en_core_web_sm-3.8")
    model = models.install("en", source=english_pipeline(tmp_path / "stick"))
    assert model.folder == model.user_folder != folder
    assert list(folder.parent.iterdir()) == [folder]


def test_a_bundled_gazetteer_is_not_compiled_again(bundled, monkeypatch):
    (bundled / "gazetteer").mkdir(parents=True)
    for table in ("places", "countries", "codes", "keys", "referents"):
        np.save(bundled / "gazetteer" / table, np.arange(3))
    monkeypatch.setattr(gazetteer, "_opened", {})
    assert len(gazetteer.open_gazetteer().places) == 3
