import pytest

from storyjudge_engine.errors import Cancelled
from storyjudge_engine.places import compiling
from storyjudge_engine.places.gazetteer import load_index, open_gazetteer


@pytest.fixture
def gazetteer():
    return open_gazetteer()


def test_a_town_has_its_hierarchy(gazetteer):
    (paris,) = gazetteer.search("Paris, Texas")
    assert paris.label == "Paris, Lamar County, Texas, United States"
    assert (paris.level, round(paris.lat), round(paris.lon)) == ("town", 34, -96)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("paris", "Paris", "France"),
        ("paris tx", "Paris", "United States"),
        ("London, Ont", "London", "Canada"),
        ("Amsterd", "Amsterdam", "The Netherlands"),
        ("sao paulo", "São Paulo", "Brazil"),
        ("Saint Louis, Missouri", "St. Louis", "United States"),
        ("W.Va.", "West Virginia", "United States"),
        ("U.S.", "United States", "United States"),
        ("Toscana", "Tuscany", "Italy"),
        ("Белгородской области", "Belgorod Oblast", "Russia"),
        ("Cataluña", "Catalonia", "Spain"),
        ("Guzamala", "Guzamala", "Nigeria"),
        ("سوسة", "Sousse", "Tunisia"),
    ],
)
def test_search_takes_names_as_people_type_them(gazetteer, typed, first, last):
    names = gazetteer.search(typed, 1)[0].names
    assert (names[0], names[-1]) == (first, last)


@pytest.mark.parametrize("typed", ["", " , ", "Paris, Zzyzzx", "qqqq", "a" * 500, "\ud83c"])
def test_search_may_find_nothing(gazetteer, typed):
    assert gazetteer.search(typed) == []


def test_search_gives_distinct_places_up_to_its_limit(gazetteer):
    assert len(set(gazetteer.search("spring", 7))) == 7


def test_largest_towns_come_first(gazetteer):
    towns = gazetteer.largest_towns(20)
    people = [town.population for town in towns]
    assert {town.level for town in towns} == {"town"}
    assert people == sorted(people, reverse=True)
    assert people[-1] > 5_000_000


def test_a_country_across_the_date_line_has_its_point_at_home(gazetteer):
    assert abs(gazetteer.search("Fiji", 1)[0].lon) > 175


def test_a_cancelled_build_leaves_nothing(tmp_path):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        load_index(tmp_path / "cache", cancel)
    assert not list(tmp_path.glob("cache/*"))


def test_the_index_is_built_once_and_again_if_damaged(gazetteer, tmp_path, monkeypatch):
    builds = []

    def small_tables(_):
        builds.append(1)
        return dict.fromkeys(("places", "countries", "codes", "keys", "referents"), gazetteer.places[:9])

    monkeypatch.setattr(compiling, "compile_tables", small_tables)
    load_index(tmp_path / "cache")
    load_index(tmp_path / "cache")
    assert len(builds) == 1
    next(tmp_path.glob("cache/*/keys.npy")).write_bytes(b"half a file")
    assert len(load_index(tmp_path / "cache").places) == 9
    assert len(builds) == 2
