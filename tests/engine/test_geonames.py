import zipfile

import pytest

from storyjudge_engine.detectors.places.settings import PLACES
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.places import geonames
from storyjudge_engine.places.added_files import index_folder
from storyjudge_engine.places.gazetteer import open_gazetteer, shipped_gazetteer
from storyjudge_engine.places.sources import fingerprint
from storyjudge_engine.records import Article


def places(text, title=""):
    found = PLACES.detect([Article("a", title, text, source="post.ng", lang="en")])
    return {one.fields["surface"]: one.details["place"] for one in found}


def test_villages_are_found_while_their_file_is_added(write, villages, tmp_path):
    text = "Gunmen killed five people in Kwarzumi, Borno State, on Monday."
    before, key = places(text), fingerprint()
    with zipfile.ZipFile(tmp_path / "NG.zip", "w") as archive:
        archive.writestr("readme.txt", "About this file. " * 999)
        archive.writestr("NG.txt", villages)
    file = geonames.add(tmp_path / "NG.zip")
    assert (file.name, file.places, file.countries, file.left_out) == ("NG", 6, 1, 1)
    assert geonames.added() == [file]
    assert fingerprint() != key
    assert places(text) == before | {"Kwarzumi": ["Kwarzumi", "Borno State", "Nigeria"]}
    assert places("", "Five Killed in Kwarzoumi Village, Borno")["Kwarzoumi"][0] == "Kwarzumi"
    assert open_gazetteer().search("Kwarzumi")[0].lat == 11.5
    assert not shipped_gazetteer().search("Kwarzumi")
    geonames.remove("NG")
    assert (geonames.added(), fingerprint(), places(text)) == ([], key, before)
    assert not index_folder().exists()


def test_villages_named_like_words_people_and_cities_change_nothing(write, villages):
    texts = [
        "Hope is fading in Borno State, where faith in Police is low.",
        "Voters in Borno State put their trust in Obama.",
        "Floods were reported in Paris on Monday.",
    ]
    before = list(map(places, texts))
    geonames.add(write("NG.txt", villages))
    assert list(map(places, texts)) == before


def test_a_file_replaces_its_namesake_and_shares_places_with_another(write, villages):
    geonames.add(write("NG.txt", villages.splitlines()[0]))
    geonames.add(write("NG.txt", "\ufeff" + villages.replace("\n", "\r\n") + "\r\n"))
    geonames.add(write("allCountries.txt", villages))
    assert [(file.name, file.places) for file in geonames.added()] == [("NG", 6), ("allCountries", 6)]
    assert len(open_gazetteer().search("Kwarzumi")) == 1


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("NG.txt", lambda _: "", "is empty"),
        ("NG.txt", lambda text: text[:-30], "line 8: it should have 19 columns"),
        ("NG.txt", lambda text: text.replace("\t", ","), "line 1: it should have 19 columns"),
        ("NG.txt", lambda text: text.replace("11.5", "11,5"), "line 1: '11,5' is no latitude"),
        ("NG.txt", lambda text: text.replace("13.5", "nan"), "'nan' is no longitude"),
        ("NG.txt", lambda text: text.encode("utf-16"), "not text in UTF-8"),
        ("NG.txt", lambda _: "NG\t600001\tAba" + "\t" * 9, "postal codes"),
        ("NG.txt", lambda text: text.splitlines()[-1], "no town, village or district that the gazetteer lacks"),
        ("NG.zip", lambda text: text, "not a whole zip file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(write, villages, name, change, message):
    with pytest.raises(StoryjudgeError, match=message):
        geonames.add(write(name, change(villages)))
    assert geonames.added() == []


def test_what_is_not_there_is_named(tmp_path):
    with pytest.raises(StoryjudgeError, match=r"NG\.zip cannot be read"):
        geonames.add(tmp_path / "NG.zip")
    with pytest.raises(StoryjudgeError, match=r"No GeoNames file is called '\.\.'"):
        geonames.remove("..")


def test_a_cancelled_addition_leaves_nothing(write, villages):
    def cancel(stage, *_):
        if stage.startswith("Saving"):
            raise Cancelled

    with pytest.raises(Cancelled):
        geonames.add(write("NG.txt", villages), cancel)
    assert geonames.added() == []
