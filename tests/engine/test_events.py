"""The event detector, from articles to templates."""

from datetime import UTC, datetime

import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events import extractor
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

TUESDAY = "2024-03-12"


def article(title, text="", key="a", published=f"{TUESDAY}T08:00", lang="en"):
    time = datetime.fromisoformat(published).replace(tzinfo=UTC).timestamp()
    return Article(key, title, text, published, None, None, lang, time)


def detect(articles, named=None, context=None, **settings):
    named = named or {}
    values = {"stories": "none", **dict.fromkeys(named, "given"), **settings}
    return EVENTS.detect(articles, EVENTS.configure(values), context or Context(named=named))


def event(title, text="", **settings):
    (found,) = detect([article(title, text)], only_current=False, **settings)
    return found


def story(*titles, **settings):
    """One article an hour."""
    articles = [article(title, key=str(hour), published=f"{TUESDAY}T{hour:02}:00") for hour, title in enumerate(titles)]
    (found,) = detect(articles, {"stories": [Candidate(tuple(one.id for one in articles))]}, **settings)
    return found


def lexicon(*rows):
    return {"lexicon": [Candidate((), dict(zip(("lang", "category", "entry"), row, strict=True))) for row in rows]}


@pytest.mark.parametrize("fusion", ["learned", "largest-group"])
@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Gunmen kill at least forty-four at wedding", {"killed": 44, "injured": None}),
        ("GUNMEN KILL AT LEAST FORTY-FOUR AT WEDDING", {"killed": 44}),
        ("A dozen miners were killed and two hundred and five injured in a blast", {"killed": 12, "injured": 205}),
        ("Ten people, including two children, died in the flood", {"killed": 10}),
        ("Two soldiers and a guide were killed in an ambush", {"killed": 3}),
        ("Two guards of the bank's owner were shot dead", {"killed": 2}),
        ("Five shot, one dead outside bar", {"killed": 1, "injured": 4}),
        ("Man, 23, killed in shooting on Highway 61", {"killed": 1}),
        ("Earthquake death toll rises to 1,200", {"killed": 1200}),
        ("No one was injured in the car bomb attack", {"injured": 0, "killed": None}),
        ("Rebels abducted three engineers", {"kidnapped": 3}),
        ("Police arrest seven over bombing", {"arrested": 7}),
        ("Floods displace 1.5 million people", {"displaced": 1_500_000}),
        ("Dozens killed in earthquake", {"killed": None}),
        ("Deadly earthquake shakes the coast", {"killed": None}),
    ],
)
def test_counts(title, expected, fusion):
    fields = event(title, fusion=fusion).fields
    assert {slot: fields[slot] for slot in expected} == expected


@pytest.mark.parametrize(
    "title",
    [
        "Senate killed the bill on Monday",
        "Budget kills 300 jobs",
        "Novelist dies at 91",
        "Striker injured in training",
        "Party wins landslide victory",
        "Actor recovers from heart attack",
        "Review: 'Nine Dead in Lisbon' is a dull thriller",
        "Snakes kill 5,000 people every year",
        "Plan could kill 40 people, critics say",
        "Council opens new library",
    ],
)
def test_no_crisis_gives_no_event(title):
    assert detect([article(title)]) == []


def test_old_totals_are_not_casualties():
    text = "Two people were killed in a shooting on Monday. So far this year, 85 people have been killed in the city."
    assert event("Shooting at market", text).fields["killed"] == 2


def test_reads_further_when_the_lead_gives_no_figure():
    filler = "The road stayed closed for most of the day while officers looked for witnesses. "
    text = f"Police are investigating a shooting at a bar. {filler * 4}Three people were wounded, a spokesman said."
    assert event("Shooting at bar", text).fields["injured"] == 3


def test_names_and_their_evidence():
    text = "🙂 Masked gunmen attacked a police station with grenades on Monday night and killed two officers."
    found = event("", text)
    assert found.fields["perpetrators"] == [["Masked gunmen"]]
    assert "police station" in found.fields["targets"][0]
    assert found.fields["weapons"] == [["grenades"]]
    assert "two officers" in found.fields["victims"][0]
    quotes = {span["slot"]: text[span["start"] : span["end"]] for span in found.details["evidence"]}
    assert quotes["killed"] == "killed two officers"
    assert quotes["date"] == "Monday"
    assert all(0 <= value <= 1 for value in found.details["confidence"].values())
    assert quotes.keys() <= found.details["confidence"].keys()


def test_place_comes_with_its_evidence():
    span = {"article_id": "a", "field": "title", "start": 14, "end": 18}
    found = event("Two killed in Gary, Indiana shooting")
    assert (found.fields["place"][0], round(found.fields["lat"], 1)) == (["Gary"], 41.6)
    assert {**span, "slot": "place"} in found.details["evidence"]


@pytest.mark.parametrize(
    ("when", "day"),
    [("on Monday night", "2024-03-11"), ("yesterday", "2024-03-11"), ("on March 2", "2024-03-02"), ("", TUESDAY)],
)
def test_date(when, day):
    assert event("Shooting at bar", f"Two men were shot dead outside a bar {when}.").fields["date"] == day


@pytest.mark.parametrize(
    ("title", "name", "family"),
    [
        ("Suicide bomber kills 12 in attack on market", "suicide bombing", "violence"),
        ("Kidnapped sailors: eight hostages were freed", "hostage release", "violence"),
        ("Hurricane leaves three dead as storm moves north", "tropical storm", "natural disaster"),
        ("Bus crash kills 19", "road accident", "man-made disaster"),
        ("Four protesters arrested", "arrest", "other"),
    ],
)
def test_type_prefers_the_specific(title, name, family):
    found = event(title)
    assert (found.fields["type"], found.details["family"]) == (name, family)


def test_a_rising_toll_wins_and_sources_are_listed():
    found = story("Flood kills 12", "12 dead in flood", "Flood leaves 12 dead", "Flood death toll rises to 30")
    assert found.fields["killed"] == 30
    assert found.details["disagreements"] == {
        "killed": [{"value": 12, "article_ids": ["0", "1", "2"]}, {"value": 30, "article_ids": ["3"]}]
    }


def test_largest_group_ignores_an_outlier():
    titles = [f"Blast kills {count}" for count in (44, 45, 44, 8)]
    assert story(*titles, fusion="largest-group").fields["killed"] == 44


def test_stories_are_detected_first_by_default():
    text = "A bus fell into a ravine near Cusco on Monday, killing 19 passengers, Peruvian police said."
    articles = [
        article("Bus crash near Cusco kills 19", text, "a"),
        article("19 dead in Cusco bus crash", text, "b"),
        article("Library opens", "The town has a new library with a garden.", "c"),
    ]
    assert [sorted(found.article_ids) for found in detect(articles, stories="")] == [["a", "b"]]


def test_lexicon_adds_patterns_and_words():
    articles = [article("Three glassblowers met their end in the avalanche of Monday")]
    assert not any(found.fields["killed"] for found in detect(articles, only_current=False))
    added = lexicon(("en", "killed", "{} met their end"), ("English", "worker", "glassblower/+s"))
    assert detect(articles, added)[0].fields["killed"] == 3


@pytest.mark.parametrize(
    "row",
    [
        ("en", "perpetrator", "did the deed"),
        ("en", "killed", "{killed} @nonsense"),
        ("en", "killed", "{slain} fell"),
        ("en", "weapon", "sling(s"),
        ("en", "colour", "red"),
        ("tlh", "weapon", "batleth"),
    ],
)
def test_a_bad_lexicon_entry_is_named(row):
    with pytest.raises(StoryjudgeError) as refusal:
        detect([article("Blast kills 3")], lexicon(row))
    assert repr(row[2]) in str(refusal.value)


def test_languages_without_a_pack_are_reported():
    foreign = [article("地震", key="j1", lang="ja"), article("洪水", key="j2", lang="ja")]
    with pytest.raises(StoryjudgeError, match="2 in ja"):
        detect(foreign)
    context = Context()
    assert len(detect([*foreign, article("Blast kills 3")], context=context)) == 1
    assert "2 in ja" in context.findings["notes"][0]


def test_a_second_run_reads_nothing_again(monkeypatch):
    articles, context = [article("Blast kills 3", "Four more were hurt on Monday.")], Context()
    first = detect(articles, context=context)
    monkeypatch.setattr(extractor, "extract", None)
    assert detect(articles, context=Context(cache=context.cache)) == first


def test_own_types_decide_what_is_an_event():
    examples = {
        "strike": ["Dockers strike over pay", "Nurses go on strike over pay", "Drivers strike for better pay"],
        "recall": ["Maker recalls faulty cars", "Firm recalls faulty kettles", "Shop recalls faulty toys"],
    }
    known = [article(title, key=title) for titles in examples.values() for title in titles]
    gold = [Candidate((title,), {"type": name}) for name, titles in examples.items() for title in titles]
    new = [
        article(title, key=title) for title in ("Pilots strike over pay", "Plant recalls faulty ovens", "Quake kills 9")
    ]
    types = {found.article_ids[0]: found.fields["type"] for found in detect(known + new, {"learn_from": gold})}
    assert [types.get(one.id) for one in new] == ["strike", "recall", None]


def test_a_gold_without_types_is_refused():
    with pytest.raises(StoryjudgeError, match="typed events"):
        detect([article("Blast kills 3")], {"learn_from": [Candidate(("a",))]})


def test_early_reports_of_no_arrests_give_way_to_a_later_arrest():
    early = ["Man killed in shooting, no one has been arrested"] * 4
    assert story(*early).fields["arrested"] == 0
    assert story(*early, "Police arrest two men in deadly shooting").fields["arrested"] == 2
