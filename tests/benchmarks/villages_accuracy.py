"""Measures what an added GeoNames file does to `places`.

    OMP_NUM_THREADS=1 python tests/benchmarks/villages_accuracy.py DATA [--only PART]...

DATA is the folder of corpora that docs/training.md describes. Your own added files are neither used nor changed.
"""

import json
import lzma
import random
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from places_accuracy import Scores

from storyjudge_engine.places import added_files, compiling, gazetteer, geonames
from storyjudge_engine.places.habits import HABITS_FILE
from storyjudge_engine.places.resolving import resolve_stories
from storyjudge_engine.places.sources import geonames_text
from storyjudge_engine.places.weights import shipped_weights
from storyjudge_engine.progress import silent
from training.corpora import data_and_parts
from training.fit_places import TrainingSet
from training.place_corpora import read_samples, read_toponyms

COPIES = 15


def line(town):
    cells = [town["geonameid"], town["name"], "", ",".join(town["alternatenames"]), town["latitude"], town["longitude"]]
    cells += ["P", "PPL", town["countrycode"], "", town["admin1code"], "", "", "", 0, "", "", "", ""]
    return "\t".join(map(str, cells)) + "\n"


def measure(data, folder, towns):
    """The file gives no populations, as GeoNames has none for most villages."""
    corpora = [read_toponyms(data / name) for name in ("lgl", "tr-news")]
    corpora += [read_samples(data / name)["random"] for name in ("headlines-india", "aid-workers")]
    (folder / "villages.txt").write_text("".join(map(line, towns)), encoding="utf-8")
    print(geonames.add(folder / "villages.txt").report)
    unguarded = copy(gazetteer.open_gazetteer())
    unguarded.shipped = len(unguarded.places)
    indexes = {"Without it": gazetteer.shipped_gazetteer(), "With it": gazetteer.open_gazetteer()}
    for label, index in (indexes | {"With its places taken as any others": unguarded}).items():
        scores, weights = Scores(index), shipped_weights()
        for corpus in corpora:
            scores.add(corpus, resolve_stories(corpus.stories, index, weights, silent), weights)
        scores.show(label, [TrainingSet(corpus, []) for corpus in corpora])


def words(data, folder):
    """The worst case: every word and name of English news is a village, beside towns of the US, Britain and India."""
    towns = [
        one for one in json.loads(geonames_text("cities15000")).values() if one["countrycode"] in ("US", "GB", "IN")
    ]
    names, draw = list(json.loads(lzma.decompress(HABITS_FILE.read_bytes()))["en"]) * COPIES, random.Random(1)
    made_up = [
        draw.choice(towns) | {"geonameid": 100_000_000 + at, "name": name.title(), "alternatenames": []}
        for at, name in enumerate(names)
    ]
    measure(data, folder, made_up)


def small_towns(data, folder):
    """Real places: the gazetteer is cut down to towns of 15,000 people, and the file has the smaller ones."""
    with patch.object(compiling, "geonames_text", lambda table: geonames_text(table.replace("500", "15000"))):
        cut_down = gazetteer.load_index(folder / "cut down")
    with patch.object(gazetteer, "shipped_gazetteer", lambda *_: cut_down):
        measure(data, folder, json.loads(geonames_text("cities500")).values())


PARTS = {part.__name__: part for part in (words, small_towns)}


if __name__ == "__main__":
    corpora_folder, chosen = data_and_parts(__doc__, PARTS)
    for name in chosen:
        with TemporaryDirectory() as scratch:
            own = dict.fromkeys(("user_data_path", "user_cache_path"), lambda *_, **__: Path(scratch))
            with patch.multiple(added_files, **own):
                PARTS[name](corpora_folder, Path(scratch))
