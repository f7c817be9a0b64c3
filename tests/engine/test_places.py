import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.places.settings import PLACES
from storyjudge_engine.places import locate, resolving
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.locate import best_location, toponyms_by_article
from storyjudge_engine.places.scenes import possible_scenes
from storyjudge_engine.places.weights import shipped_weights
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


def locate_stories(stories, context):
    gazetteer = open_gazetteer()
    named = toponyms_by_article(stories, gazetteer, context)
    toponyms = ([one for article in story for one in named.get(article.id, [])] for story in stories)
    return [best_location(possible_scenes(own, gazetteer), gazetteer, shipped_weights().story) for own in toponyms]


def where(*articles):
    return locate_stories([articles], Context())[0]


def test_offsets_count_code_points_of_the_text():
    text = "🌊🌊 Floods reached\r\nhomes in São Paulo and in W.Va. on Monday."
    found = detect(article(text, title="Floods in Brazil"), headlines="none")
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


@pytest.mark.parametrize(
    ("lang", "title", "level"),
    [
        ("en", "Gunmen kill 12 at a bar in Mexico", "country"),
        ("es", "Incendio deja 12 muertos en México", "country"),
        ("de", "Zwölf Tote bei Erdbeben in Mexiko", "country"),
        ("en", "Gunmen kill 12 in Mexico state", "region"),
        ("en", "Fire in Mexico, Missouri", "town"),
        ("fr", "Un séisme fait deux morts à Mexico", "town"),
    ],
)
def test_a_countrys_plain_name_is_not_its_capital(lang, title, level):
    assert detect(article("", title=title, lang=lang))[0].details["level"] == level


def test_a_story_in_a_country_is_not_located_at_its_capital():
    assert where(article("", title="Students protest in Mexico")).names == ("Mexico",)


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


@pytest.mark.parametrize(
    ("headlines", "marked"),
    [
        ("new", ["title York", "text Leeds"]),
        ("all", ["title Leeds", "title York", "text Leeds"]),
        ("none", ["text Leeds"]),
    ],
)
def test_a_headlines_spans_point_into_the_title(headlines, marked):
    one = article("Rivers burst their banks overnight in Leeds, England.", title="🌊 Floods in Leeds and York")
    spans = [found.fields for found in detect(one, headlines=headlines) if found.fields["surface"] != "England"]
    parts = [span.get("field", "text") for span in spans]
    quoted = [
        f"{part} {getattr(one, part)[span['start'] : span['end']]}" for part, span in zip(parts, spans, strict=True)
    ]
    assert quoted == marked


@pytest.mark.parametrize(
    ("lang", "title", "names"),
    [
        ("en", "Police Fear More Dead After Fire Guts Mobile Home Near Tulsa", ["Tulsa"]),
        ("en", "Two hurt as bus overturns in WI", ["Wisconsin"]),
        ("en", "White House Says Michael Jordan Will Speak", []),
        ("fr", "Haute-Garonne : un mort dans un incendie", ["Upper Garonne"]),
        ("fr", "Deux blessés dans une explosion dans le Var", ["Var"]),
        ("it", "Frontale nel Bresciano, due feriti", ["Provincia di Brescia"]),
        ("it", "La Francia chiude le frontiere", ["France"]),
        ("es", "Mueren tres personas en un incendio en Cataluña", ["Catalonia"]),
        ("es", "Victoria de la oposición: Sánchez pide calma", []),
        ("pt", "Acidente deixa três feridos em MG", ["Minas Gerais"]),
        ("ru", "В Сумской области и в Шебекинском районе произошли взрывы", ["Sumy", "Shebekino"]),
        ("ar", "السجن لرجل قتل جاره بفأس في صفاقس", ["Sfax"]),
        ("ar", "الصادرات لليبيا ترتفع 40 بالمائة في إطار اتفاق مع بلد مجاور", ["Libya"]),
    ],
)
def test_headlines_are_read_in_their_language(lang, title, names):
    assert [one.details["place"][0] for one in detect(article("", title=title, lang=lang))] == names


def test_an_accent_tells_a_name_from_a_grammar_word():
    (found,) = detect(article("", title="Chuva deixa dois mortos no Pará", lang="pt"))
    assert found.fields["surface"] == "Pará"
    assert "Pará" in found.details["place"]


def test_a_post_has_places_in_hashtags_and_not_in_addresses():
    text = "RT @Chicago_Desk: floods in kenya #PrayForSierraLeone https://example.org/Berlin"
    assert surfaces(text) == ["kenya", "SierraLeone"]


@pytest.mark.parametrize(
    ("url", "country"),
    [("https://news.example.com/us/kent-fire", "United States"), ("https://news.example.co.uk/1", "United Kingdom")],
)
def test_the_address_settles_a_headlines_name(url, country):
    (found,) = detect(
        Article("a", "Fire closes school in Kent", source="The News", url=url, lang="en"), min_confidence=0
    )
    assert found.details["place"][-1] == country


def test_an_outlets_signature_is_no_place():
    titles = [f"Prices rise by {n}% - Times of India" for n in range(3)]
    assert detect(*(article("", title, title, "times.example") for title in titles)) == []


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
