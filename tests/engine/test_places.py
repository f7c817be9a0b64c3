import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.places.settings import PLACES
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places import locate, resolving
from storyjudge_engine.places.locate import locate_stories
from storyjudge_engine.records import Article, Candidate


def article(text, id_="a", title="", source=None, lang="en"):
    return Article(id_, title, text, source=source, lang=lang)


def detect(*articles, context=None, **settings):
    found = PLACES.detect(articles, PLACES.configure(settings), context)
    return sorted(found, key=lambda one: (one.article_ids, one.fields["start"]))


def places(text):
    return [(one.fields["surface"], one.details["place"]) for one in detect(article(text))]


def surfaces(text, **settings):
    return [one.fields["surface"] for one in detect(article(text), **settings)]


def where(*articles):
    return locate_stories([articles], Context())[0]


def test_offsets_count_code_points_of_the_text():
    text = "🌊🌊 Floods reached\r\nhomes in São Paulo and in W.Va. on Monday."
    found = detect(article(text, title="Floods in Brazil"))
    assert [text[one.fields["start"] : one.fields["end"]] for one in found] == ["São Paulo", "W.Va."]
    assert all(0 < one.score <= 1 for one in found)


@pytest.mark.parametrize(
    ("text", "within"),
    [
        ("The fair opens in Paris on Monday.", "France"),
        ("The fair opens in Paris, Texas, on Monday.", "Texas"),
        ("PARIS, Ky. (AP) — The fair opens on Monday.", "Kentucky"),
        ("The fair opens in Paris, TN on Monday.", "Tennessee"),
        ("Police in Paris asked the Lamar County sheriff and the Texas governor for help.", "Texas"),
    ],
)
def test_size_decides_unless_the_surroundings_do(text, within):
    assert within in places(text)[0][1]


def test_one_name_can_mean_two_places():
    found = places("She flew from London, Ontario, to London, England, last week.")
    assert [names[-1] for surface, names in found if surface == "London"] == ["Canada", "United Kingdom"]


def test_a_country_that_opens_the_next_phrase_is_no_container():
    assert places("In Moscow, U.S. officials met their Russian hosts.")[0][1][-1] == "Russia"


def test_a_list_of_states_is_not_an_address():
    found = places("Storms were reported in Wyoming, Michigan and Ohio overnight.")
    assert [names for _, names in found] == [[state, "United States"] for state in ("Wyoming", "Michigan", "Ohio")]


def test_a_town_that_its_state_lacks_is_not_sought_abroad():
    assert surfaces("PINETOWN, N.C. — A fire broke out in Pinetown on Monday.") == ["N.C."]


@pytest.mark.parametrize(
    "text",
    [
        "Mary Jackson left early. Jackson, 34, said that Mr. Clinton had agreed.",
        "Police came. Reading is hard. Most of us were ill. Young people left in March.",
        "The crash happened at 1200 Lincoln Avenue before dawn.",
    ],
)
def test_people_streets_and_common_words_are_not_places(text):
    assert surfaces(text) == []


def test_demonyms_can_be_left_out():
    text = "The Russian envoy met officials in the U.S. on Monday."
    assert surfaces(text) == ["Russian", "U.S."]
    assert surfaces(text, demonyms=False) == ["U.S."]


def test_a_storys_articles_vote():
    vague = article("A fire closed a school in Portland on Monday.")
    clear = article("Crews from Westbrook, Maine, and from Biddeford fought the school fire.", "b")
    others = [article(f"The fair opens in {town} today.", town) for town in ("Seattle", "Denver", "Miami", "Dallas")]
    story = Context(named={"stories": [Candidate(("a", "b", "not selected"))]})

    def region(**settings):
        return next(one for one in detect(vague, clear, *others, **settings) if one.article_ids == ("a",)).details[
            "place"
        ][-2]

    assert region() == "Oregon"
    assert region(context=story, stories="run") == "Maine"


def test_an_outlets_usual_region_votes():
    texts = ["in Alexandria", "in Fergus Falls, Minn.,", "in Glenwood, Minnesota,", "in Osakis", "in Sauk Centre"]
    news = [article(f"A fair opens {text} today.", str(n), source="echo.example") for n, text in enumerate(texts)]
    assert "Minnesota" in detect(*news)[0].details["place"]
    assert "Minnesota" not in detect(*news, outlets_vote=False, min_confidence=0)[0].details["place"]


def test_headlines_alone_get_an_explanation():
    with pytest.raises(StoryjudgeError, match="only headlines"):
        detect(article("", title="Floods in Leeds"))


def test_the_scene_beats_the_dateline():
    text = "LIMA (EFE) -- A bomb exploded in Huancayo today. Police in Huancayo said that two people were hurt."
    found = where(article(text))
    assert (found.names[0], found.names[-1]) == ("Huancayo", "Peru")
    assert {text[span["start"] : span["end"]] for span in found.evidence} == {"Huancayo"}


@pytest.mark.parametrize(
    ("lang", "title", "surface", "name"),
    [
        ("en", "Two Dead After Fire In Leeds Warehouse", "Leeds", "Leeds"),
        ("en", "A BOMB EXPLODED NEAR THE BANK IN MEDELLIN, COLOMBIA", "MEDELLIN", "Medellín"),
        ("en", "huge fire in calgary right now", "calgary", "Calgary"),
        ("it", "Incendio in una fabbrica a Firenze, due feriti", "Firenze", "Florence"),
        ("fr", "Londres : deux blessés dans un incendie", "Londres", "London"),
        ("es", "Dos heridos por un incendio en Sevilla", "Sevilla", "Sevilla"),
        ("ru", "В Новосибирске при пожаре погибли двое", "Новосибирске", "Novosibirsk"),
        ("ar", "حريق في مصنع بصفاقس", "صفاقس", "Sfax"),
    ],
)
def test_headlines_locate_a_story(lang, title, surface, name):
    found = where(article("", title=title, lang=lang))
    (span,) = found.evidence
    assert found.names[0] == name
    assert (span["article_id"], span["field"], title[span["start"] : span["end"]]) == ("a", "title", surface)


def test_locations_keep_their_order_across_batches_and_in_the_cache(monkeypatch):
    monkeypatch.setattr(resolving, "_BATCH_CHARACTERS", 1)
    stories = [
        [article("A fire broke out in Oslo.", "a", source="z")],
        [],
        [article("Nothing happened.", "b")],
        [article("A fire broke out in Nairobi.", "c", source="b")],
    ]
    context = Context()
    found = locate_stories(stories, context)
    assert [one and one.names[0] for one in found] == ["Oslo", None, None, "Nairobi"]
    monkeypatch.delattr(locate, "resolve_stories")
    assert locate_stories(stories, context) == found
